"""PPO's returns: the critic's luck has no bias, and knows nothing of the wall's order."""

import numpy as np
import pytest

from rules import Rules
from seats.vector.bots import EFFICIENT
from seats.vector.engine import Engine
from seats.vector.opponents import Opponents

pytestmark = pytest.mark.torch


@pytest.fixture
def watch():
    torch = pytest.importorskip("torch", reason="PyTorch is not installed")
    from seats.learning.returns import Critic, Watcher

    torch.manual_seed(1)
    critic = Critic([8], torch.device("cpu"))
    critic.weights[-1].data.normal_()
    return lambda engine: Watcher(critic, engine, np.full((len(engine.every), 4), EFFICIENT))


def played(watch, hands):
    engine = Engine(Rules(), 1, range(hands))
    watcher = watch(engine)
    Opponents(["efficient"]).play(engine, np.zeros((hands, 4), int), None, watcher.see)
    return engine, watcher


def test_each_kind_of_surprise_has_a_mean_of_zero(watch):
    surprises = played(watch, 1500)[1].steps(1).surprises.astype(float)
    spreads = np.sqrt((surprises**2).sum(0))
    assert (spreads > 0).mean() > 0.95
    assert (np.abs(surprises.sum(0)) <= 4 * spreads).all()


def test_with_a_trace_of_1_a_return_is_the_payment_less_all_later_luck(watch):
    engine, watcher = played(watch, 1)
    steps, dealer = watcher.steps(1), engine.game(0).setup.dealer
    first_luck = watch(fresh := Engine(Rules(), 1, range(1)))
    first_luck.see(fresh.every, None)
    due = np.roll((engine.payments - watcher.luck + first_luck.luck)[0], -dealer) / 2000
    assert np.abs(watcher.luck).min() > 100
    np.testing.assert_allclose(steps.returns[0], due, atol=1e-3)
    np.testing.assert_allclose(watcher.steps(0.5).outcomes, steps.returns, atol=1e-3)


def test_the_order_of_the_wall_changes_nothing_that_the_critic_sees(watch):
    engine = Engine(Rules.preset("olympiad"), 2, range(20))
    for _ in range(25):
        going = engine.every[~engine.over]
        engine.step(going, engine.choices_of(EFFICIENT, going))
    seen = []
    for _ in range(2):
        (watcher := watch(engine)).see(engine.every[~engine.over], None)
        seen.append(watcher.steps(1))
        engine.tables["wall"] = engine.tables["wall"][:, ::-1]
    np.testing.assert_equal(*seen)
