import pickle
import subprocess
import sys
from collections import Counter
from functools import cache

import numpy as np
import pytest

from rules import Game, Seat
from rules.actions import PASS, WIN
from seats import make_bot
from seats.learning.encoder import ACTION_NUMBER
from seats.learning.weights import load, save
from seats.messages import HandEnd, HandStart, Request
from seats.spec import check_built_in
from table import run_match
from tests.rules.stacking import play, stack
from tests.seats.learning.untrained import untrained

READY = "123m 456m 789p 46p 555s EE"


def asked(view):
    return Request(1, (), view, 3, 0, 0, 0)


def offered_a_win():
    return play(stack(E="5p", S=READY), "E discard 5p")


@cache
def some_views():
    bot, views = make_bot("efficient"), []
    for seed in range(3):
        game = Game.deal("olympiad", seed)
        while not game.over:
            views += (now := [game.view(seat) for seat in game.to_act])
            game = game.step({view.seat: bot.act(asked(view)) for view in now})
    return views


def choices(bot):
    return [bot.act(asked(view)) for view in some_views()]


def fond_of_passing(path):
    """Whatever it sees, a pass has an advantage of 1 and a worth of 250 points."""
    model = untrained("dense")
    for weight in model.weights.values():
        weight[:] = 0
    model.weights["advantage_bias"][ACTION_NUMBER[PASS]] = 1
    model.weights["worth_bias"][0], model.weights["scale"][0] = 0.25, 0.5
    save(model._replace(notes={"trainer": "dqn"}), path)
    return path


@pytest.mark.parametrize("rules", ["taiwan", "olympiad"])
def test_it_plays_both_presets_without_a_fault(rules):
    bots = ["net", "net:level=1,temperament=bold", "net:temperament=cautious", "random"]
    players = run_match(bots, rules=rules, hands=4, seed=1, jobs=1).players
    assert not any(player.illegal or player.crashes for player in players)
    assert sum(player.wins for player in players[:3]) >= 2


@pytest.mark.slow
def test_it_needs_no_torch():
    code = "import sys, seats; seats.make_bot('net'); assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.slow
def test_a_copy_in_another_process_has_its_kernel_before_it_is_asked():
    code = "import pickle, sys; pickle.load(sys.stdin.buffer); assert 'numba' in sys.modules"
    subprocess.run([sys.executable, "-c", code], input=pickle.dumps(make_bot("net")), check=True)


def test_even_a_win_is_the_networks_choice(tmp_path):
    view = offered_a_win().view("S")
    assert make_bot("net").act(asked(view)) is WIN
    bot = make_bot("net", weights=fond_of_passing(tmp_path / "shy"))
    assert bot.act(asked(view)) is PASS
    unit, values, chances = bot.policy.explain(view)
    assert unit == "points"
    assert list(values.items()) == [(PASS, 250), *((a, -250) for a in sorted_claims(view))]
    assert chances[PASS] == pytest.approx(np.e / (np.e + 3))


def sorted_claims(view):
    return sorted(view.legal[:-1], key=ACTION_NUMBER.get)


def test_lower_levels_stray_further_from_the_best_move():
    best = choices(make_bot("net"))
    kept = [np.equal(choices(make_bot("net", level=level)), best).mean() for level in (1, 3, 5)]
    assert 0.2 < kept[0] < kept[1] < kept[2] == 1


def test_no_lots_are_drawn_over_a_win_that_the_network_rates_best(tmp_path):
    model = load(fond_of_passing(path := tmp_path / "keen"))
    model.weights["advantage_bias"][ACTION_NUMBER[WIN]] = 1 + 1e-7 * 2
    save(model, path)
    bot, request = make_bot("net:level=1", weights=path), asked(offered_a_win().view("S"))
    assert {bot.act(request) for _ in range(40)} == {WIN}


def test_the_lots_follow_the_hands_seed():
    bot, game = make_bot("net:level=1"), Game.deal(seed=1)

    def drawn(seed):
        bot.on_hand_start(HandStart.of(game, Seat.E, seed))
        return [bot.act(asked(view)) for view in some_views()[:30]]

    assert drawn(1) == drawn(1) != drawn(2)


def test_a_level_does_not_depend_on_the_scale_of_the_advantages(tmp_path):
    save(model := untrained(), steep := tmp_path / "steep")
    for name in "advantage", "advantage_bias":
        model.weights[name] = model.weights[name] / 16
    save(model, path := tmp_path / "flat")
    assert choices(make_bot("net:level=2", weights=path)) == choices(
        make_bot("net:level=2", weights=steep)
    )


def test_the_bold_claim_more_and_the_cautious_throw_what_has_been_thrown():
    claims, followed = Counter(), Counter()
    for name in "bold", None, "cautious":
        for view, action in zip(
            some_views(), choices(make_bot("net", temperament=name)), strict=True
        ):
            claims[name] += bool(view.offer) and action is not PASS
            followed[name] += action.kind == "discard" and action.tile in sum(view.discards, ())
    assert claims["bold"] > claims[None] > claims["cautious"]
    assert followed["cautious"] > followed[None]


def test_the_moody_turn_bold_on_winning_and_cautious_on_dealing_in():
    over = play(offered_a_win(), "S win")
    for seat, like in (Seat.S, "bold"), (Seat.E, "cautious"):
        bot = make_bot("net:temperament=moody")
        for _ in range(3):
            bot.on_hand_start(HandStart.of(over, seat, 0))
            bot.on_hand_end(HandEnd((), over.result, ()))
        assert choices(bot) == choices(make_bot("net", temperament=like))


def test_a_file_is_read_once_until_it_changes(tmp_path):
    save(untrained(), path := tmp_path / "mine")
    policy = make_bot("net", weights=path).policy
    assert make_bot("net:level=1", weights=path).policy is policy
    assert make_bot("net", weights=fond_of_passing(path)).policy is not policy


@pytest.mark.parametrize(
    ("typed", "path"),
    [
        ("weights=a.safetensors,level=2", "a.safetensors"),
        ("Level = 2； Weights = 'my net' ", "my net"),
        ("weights=lr=1,seed=2/a,b.safetensors;level=2", "lr=1,seed=2/a,b.safetensors"),
        ("weights=（新）,舊，level=2", "（新）,舊"),
        (r"level=2,weights=models\a.safetensors,", "models/a.safetensors"),
        ("level=2,weights=~/a", "/home/me/a"),
    ],
)
def test_paths_as_people_type_them(monkeypatch, typed, path):
    monkeypatch.setenv("HOME", "/home/me")
    options = check_built_in(f"net:{typed}")[1]
    assert (options["weights"], int(options["level"])) == (path, 2)


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ("level=6", "level should be 1, 2, 3, 4 or 5, not '6'"),
        ("temperament=", "bold, cautious or moody"),
        ("lang=fr", "en or zh"),
        ("weights=", "should name a file"),
        ("weights=a,weights=b", "set twice"),
        ("weights=gone.safetensors", "gone.safetensors: No such file"),
    ],
)
def test_wrong_options(options, why):
    with pytest.raises(ValueError, match=why):
        make_bot(f"net:{options}")
