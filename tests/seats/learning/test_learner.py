import numpy as np
import pytest

from seats.learning.networks import FIXED, NETWORKS, no_dropout
from seats.learning.weights import SHIPPED, load
from tests.seats.learning.decisions import encoded, views

pytestmark = pytest.mark.torch


@pytest.fixture(autouse=True)
def torch():
    module = pytest.importorskip("torch", reason="PyTorch is not installed")
    module.manual_seed(1)
    module.set_num_threads(1)
    return module


@pytest.fixture(params=[*NETWORKS, "shipped"])
def learner(request, torch):
    from seats.learning.learner import Learner

    return Learner.of(load(SHIPPED)) if request.param == "shipped" else Learner(request.param)


def test_numpy_and_torch_give_the_same_values(learner):
    observations, masks = encoded(views())
    inputs, model = learner.read(observations, masks), learner.model({})
    of_choices, worth, _ = NETWORKS[model.network].run(model.weights | FIXED, inputs, no_dropout)
    advantages = np.full(masks.shape, -np.inf)
    advantages[masks > 0] = of_choices
    values = worth[:, None] + model.weights["scale"] * (advantages - advantages.max(1)[:, None])

    learner.eval()
    assert of_choices.std() > 1e-3
    np.testing.assert_allclose(learner(inputs)[0].detach(), advantages, rtol=1e-4, atol=1e-4)
    np.testing.assert_allclose(learner.values(inputs).detach(), values, rtol=1e-4, atol=1e-5)


def test_every_weight_gets_a_finite_gradient(learner):
    observations, masks = encoded(views())
    learner.values(learner.read(observations, masks))[masks > 0].square().sum().backward()
    for name, weight in learner.named_parameters():
        assert weight.grad.isfinite().all(), name
        # One bias added to all advantages changes no value.
        assert weight.grad.any() or name == "advantage_bias", name


def test_an_observation_is_valued_alike_in_any_batch(learner):
    together = learner.eval().values(learner.read(*encoded(views()))).detach()
    for place in range(0, len(views()), 9):
        alone = learner.values(learner.read(*encoded([views()[place]]))).detach()
        np.testing.assert_allclose(alone[0], together[place], rtol=1e-4, atol=1e-5)


def test_dropout_acts_in_training_only(torch):
    from seats.learning.learner import Learner

    learner = Learner("dense")
    inputs = learner.read(*encoded(views()))
    assert not torch.equal(learner.train().values(inputs), learner.values(inputs))
    assert torch.equal(learner.eval().values(inputs), learner.values(inputs))


def test_a_gpu_is_taken_if_there_is_one(torch, monkeypatch):
    from seats.learning.learner import best_device

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    assert (best_device().type, best_device("cpu").type) == ("cuda", "cpu")
