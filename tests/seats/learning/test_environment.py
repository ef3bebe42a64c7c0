import random
import subprocess
import sys

import numpy as np
import pytest
from pettingzoo.utils.wrappers import OrderEnforcingWrapper, TerminateIllegalWrapper

from rules import IllegalActionError, Rules, Seat
from seats.environments import ACTIONS, TableEnv, action_mask, encode
from tests.rules.stacking import stack

PRESETS = pytest.mark.parametrize("rules", ["taiwan", "olympiad"])
READY = "123m 456m 789m 99s 46p EEE"


def started(game, **options):
    env = TableEnv(game.rules, **options)
    env.reset(options={"setup": game.setup})
    return env


def make(env, *actions):
    for action in actions:
        env.step(ACTIONS.index(action))
    return env


def known_to(env, seat):
    agent = f"player_{Seat(seat).value}"
    arrays = [array.tobytes() for array in env.observe(agent).values()]
    selected, env.agent_selection = env.agent_selection, agent
    rewards = env.rewards[agent], env.last(observe=False)[1]
    env.agent_selection = selected
    return arrays, rewards, env.terminations[agent], env.truncations[agent], dict(env.infos[agent])


def play_out(env, rng):
    seen, rewards = [], {}
    for agent in env.agent_iter():
        observation, rewards[agent], over, _, _ = env.last()
        if not over:
            seen.append((agent, *(array.tobytes() for array in observation.values())))
        env.step(None if over else rng.choice(observation["action_mask"].nonzero()[0].tolist()))
    return seen, rewards


@PRESETS
# It gives this advice to every environment that has its mask in the observation.
@pytest.mark.filterwarnings("ignore:Observation space for each agent probably")
@pytest.mark.filterwarnings("ignore:Observation is not a NumPy array")
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")  # once the hand is over
@pytest.mark.filterwarnings("ignore::DeprecationWarning:pettingzoo")
def test_pettingzoo_s_own_tests_pass(rules):
    from pettingzoo.test import api_test, render_test, seed_test

    api_test(TableEnv(rules), num_cycles=200)
    seed_test(lambda: TableEnv(rules))
    render_test(lambda render_mode: TableEnv(rules, render_mode))


@PRESETS
def test_each_observation_is_the_encoded_view_of_the_record_s_replay(rules):
    env = TableEnv(rules)
    for seed in range(6):
        env.reset(seed)
        seen, rewards = play_out(env, random.Random(seed))
        games = [step.game for step in env.record.steps()]
        views = [game.view(seat) for game in games for seat in game.to_act]
        assert seen == [
            (f"player_{view.seat.value}", encode(view).tobytes(), action_mask(view).tobytes())
            for view in views
        ]
        assert list(rewards.values()) == list(games[-1].result.payments)


def test_a_seed_fixes_the_hands_that_follow_and_seeds_vary_the_dealer_and_wind():
    def first_observations(seed, count):
        env = TableEnv()
        env.reset(seed)
        for _ in range(count):
            yield env.agent_selection, env.last()[0]["observation"].tobytes()
            env.reset()

    hands = list(first_observations(7, 100))
    assert hands[:3] == list(first_observations(np.int64(7), 3)) != list(first_observations(8, 3))
    assert len(set(hands)) == 100
    assert len({(dealer, seen[546]) for dealer, seen in hands}) == 16


def test_points_are_the_reward():
    game = stack("olympiad", E="5p", W=READY)
    env = make(started(game, render_mode="ansi"), "discard 5p")
    assert "is offered 5p by E\nChoices: win, pass" in env.render()
    with pytest.raises(ValueError, match="not over"):
        env.record  # noqa: B018
    make(env, "win")
    paid = game.step({"E": "discard 5p"}).step({"W": "win"}).result.payments.W
    assert paid >= 1000
    assert list(env.rewards.values()) == [-paid, 0, paid, 0]
    assert "W wins" in env.render()
    assert list(play_out(env, None)[1].values()) == [-paid, 0, paid, 0]


def test_no_agent_learns_an_answer_before_the_window_closes():
    game = stack(E="5p", S="34p", W="55p", N=READY)
    told = []
    for answers in (("pass", "pass"), ("chi 34p", "pass"), ("pass", "pong"), ("chi 34p", "pong")):
        env = make(started(game), "discard 5p")
        moments = []
        for answer in (*answers, "win"):
            make(env, answer)
            moments.append([known_to(env, seat) for seat in Seat])
        told.append(moments[:2])
        assert env.rewards["player_3"] > 0
    assert all(moments == told[0] for moments in told)


@pytest.mark.parametrize("watcher", ["E", "W", "N"])
def test_no_agent_learns_who_else_is_asked(watcher):
    hands = {
        "E": "111m 999m 111s 888s CCC F 5p",
        "W": "222m 888m 222s 777s BBB F",
        "N": "333m 777m 333s 666s NN 55p",
    }

    def told(**others):
        """Each thing that the watcher could know, in order, until it is South's turn."""
        env = started(stack("olympiad", draws="S", **hands | others))
        known = [known_to(env, watcher)]
        make(env, "discard 5p")
        for passes in range(4):
            if (now := known_to(env, watcher)) != known[-1]:
                known.append(now)
            if not env.last()[0]["action_mask"][ACTIONS.index("pass")]:
                return known, passes
            make(env, "pass")
        raise AssertionError("the window never closed")

    south = "444m 666m 444s 555s WW "
    tables = [{"S": south + "19p"}, {"S": south + "46p"}]
    if watcher != "N":
        tables += [table | {"N": "333m 777m 333s 666s NN 19p"} for table in tables]
    results = [told(**table) for table in tables]
    assert len({passes for _, passes in results}) > 1
    assert all(known == results[0][0] for known, _ in results)


def test_a_hand_won_in_the_deal_takes_one_pass():
    env = started(stack(W="f1 f2 f3 f4 f5 f6 f7 f8"))
    assert not any(env.terminations.values())
    assert env.last()[0]["action_mask"].nonzero()[0].tolist() == [ACTIONS.index("pass")]
    make(env, "pass")
    assert env.rewards["player_2"] > 0
    assert env.record.moves == ()


def test_a_bad_action_is_refused_and_changes_nothing():
    env = started(stack(E="5p"))
    before = known_to(env, "E")
    with pytest.raises(IllegalActionError, match=r"player_0 may not pong \(113\): its choices"):
        make(env, "pong")
    for number in (-1, 116, 1.0, None, "pong", np.zeros(2)):
        with pytest.raises(ValueError, match="is not an action: give a number, 0 to 115"):
            env.step(number)
    assert known_to(env, "E") == before


def test_the_classic_wrappers_end_the_hand_instead():
    env = OrderEnforcingWrapper(TerminateIllegalWrapper(TableEnv(), illegal_reward=-1))
    env.reset(seed=1)
    offender = env.agent_selection
    make(env, "pong")
    assert play_out(env, None)[1] == dict.fromkeys(env.possible_agents, 0) | {offender: -1}


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda: TableEnv().step(0), "call reset"),
        (lambda: TableEnv().last(), "call reset"),
        (lambda: TableEnv("riichi"), "not a preset"),
        (lambda: TableEnv(render_mode="video"), "not a render mode"),
        (lambda: TableEnv().reset(options={"setup": 3}), "setup of a Game"),
        (lambda: started(stack()).render(), "render_mode="),
    ],
)
def test_misuse_is_named(misuse, message):
    with pytest.raises(ValueError, match=message):
        misuse()


def test_the_import_is_light_and_a_missing_extra_is_named():
    script = """
import sys
sys.modules["pettingzoo"] = None
try:
    import seats.environments
except ImportError as error:
    print(error)
del sys.modules["pettingzoo"]
import seats.environments
seats.environments.OneSeatEnv().reset()
print(sorted({"torch", "numba"} & set(sys.modules)), *seats.environments.__all__)
"""
    lines = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    assert "tai16[train]: pip install 'gymnasium" in lines[0]
    names = "ACTIONS ENCODER_VERSION OneSeatEnv OneSeatVectorEnv TableEnv VectorTable"
    names += " action_mask encode"
    assert lines[1:] == [f"[] {names}"]


def test_declaring_ready_adds_to_the_end_of_the_actions_and_the_observation():
    plain, env = TableEnv(), TableEnv(Rules(declaring_ready=True))
    ready = "123p 456p 789p 123s 99s 67m"
    options = {"setup": stack(E=f"{ready} N").setup}
    plain.reset(options=options)
    env.reset(options=options)
    before, seen = plain.last()[0], env.last()[0]
    assert env.observation_space("player_0").contains(seen)
    assert seen["observation"].tolist() == [*before["observation"], 0, 0, 0, 0]
    assert seen["action_mask"].nonzero()[0].tolist() == [*before["action_mask"].nonzero()[0], 146]
    assert (env.action_space("player_0").n, env.actions[146]) == (150, "ready N")
    with pytest.raises(ValueError, match="0 to 115"):
        plain.step(146)
    env.step(146)
    assert env.agent_selection == "player_1"
    assert env.last()[0]["observation"][584:].tolist() == [0, 0, 0, 1]
