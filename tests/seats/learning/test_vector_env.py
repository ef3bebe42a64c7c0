"""`OneSeatVectorEnv` gives what `OneSeatEnv` gives on the same walls."""

import gymnasium
import numpy as np
import pytest

from rules import InputError, Rules
from rules.actions import PASS
from seats.environments import OneSeatEnv, OneSeatVectorEnv
from seats.vector.engine import Engine

pytestmark = pytest.mark.slow  # the first of them compiles the kernels

BOTS = ["efficient", "greedy", "leftmost"]


@pytest.mark.parametrize("rules", ["taiwan", "olympiad"])
def test_each_step_is_that_of_a_single_environment(rules, monkeypatch):
    setups, deal = {}, Engine.deal

    def noted(engine, which):
        deal(engine, which)
        setups.update({n: engine.game(n).setup for n in which.tolist()})

    monkeypatch.setattr(Engine, "deal", noted)
    envs = gymnasium.make_vec(
        "seats.environments:tai16/OneSeatVector-v1", 6, bots=BOTS, rules=rules, seat="W"
    )
    singles, rng = [OneSeatEnv(BOTS, rules, "W") for _ in range(6)], np.random.default_rng(1)
    observations, info = envs.reset(seed=1)
    for n, env in enumerate(singles):
        assert (env.reset(options={"setup": setups[n]})[0] == observations[n]).all()
    over, paid, illegal = np.zeros(6, bool), [], 0
    for _ in range(150):
        masks = info["action_mask"]
        actions = ((masks | (rng.random((6, 1)) < 0.1)) * rng.random(masks.shape)).argmax(1)
        was_over = over
        observations, rewards, over, cut, info = envs.step(actions)
        assert observations in envs.observation_space
        assert not cut.any()
        for n, env in enumerate(singles):
            if was_over[n]:
                seen, own = env.reset(options={"setup": setups[n]})
                due = seen, 0, False, False, own | {"illegal": False}
            else:
                due = env.step(actions[n])
                due[-1]["action_mask"][PASS.number] |= due[2]
            own = {key: info[key][n] for key in ("action_mask", "illegal")}
            np.testing.assert_equal((observations[n], rewards[n], over[n], False, own), due)
        paid += rewards[over].tolist()
        illegal += info["illegal"].sum()
    assert len(set(paid)) > 4
    assert illegal > 10


def test_a_seed_repeats_and_gymnasium_s_wrappers_count_the_hands():
    def play(seed):
        envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(OneSeatVectorEnv(32))
        _, info = envs.reset(seed=seed)
        for _ in range(30):
            assert (envs.unwrapped.action_masks() == info["action_mask"]).all()
            *_, info = envs.step(info["action_mask"].argmax(1))
        return list(envs.return_queue)

    assert play(1) == play(1) != play(2)
    assert len(play(1)) >= 32


@pytest.mark.parametrize(
    ("make", "why"),
    [
        (lambda: OneSeatVectorEnv(0), "number of environments"),
        (lambda: OneSeatVectorEnv(2, ["greedy"]), "list of three"),
        (lambda: OneSeatVectorEnv(2, "gredy"), "not a kind of bot"),
        (lambda: OneSeatVectorEnv(2, rules=Rules(min_tai=1)), "min_tai"),
        (lambda: OneSeatVectorEnv(2, render_mode="human"), "draws nothing"),
        (lambda: OneSeatVectorEnv(2).reset(seed=[1, 2]), "one whole number"),
        (lambda: OneSeatVectorEnv(2).step([0, 0]), "call reset"),
        (lambda: OneSeatVectorEnv(2).reset(options={"setup": None}), "deals every hand itself"),
    ],
)
def test_bad_input_is_refused(make, why):
    with pytest.raises(InputError, match=why):
        make()
