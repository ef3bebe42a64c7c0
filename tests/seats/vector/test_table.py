"""The vector table, held to `Game`."""

import os
import subprocess
import sys
from collections import Counter
from random import Random

import numpy as np
import pytest
from scipy.stats import chisquare

from rules import Action, Hand, IllegalActionError, InputError, Rules, Seat, Tile, waits
from rules.actions import ACTIONS
from rules.scoring.checks import PATTERN_OF
from rules.scoring.patterns import PATTERNS
from rules.scoring.scorer import best_score
from seats.environments import VectorTable
from seats.search.compiled import record
from seats.search.model import model_hand
from seats.search.odds import ODDS
from seats.search.shapes import TABLES
from seats.search.tai import exact_tai, rows_named, set_house, set_seat
from seats.vector.play import deal
from seats.vector.state import TABLE, terms_of
from tests.rules.playing import played
from tests.rules.scoring.random_wins import as_hand, random_win
from tests.rules.stacking import drift, live_tiles, play, stack
from tests.seats.vector.beside import play_beside, playable_house

pytestmark = pytest.mark.slow  # the first of them compiles the kernels

READY = "123m 456m 789m 123p 99s 45s"


def eager(view, rng):
    return ("win" in view.legal and view.legal[0]) or view.default_action()


@pytest.mark.parametrize("rules", ["taiwan", "olympiad"])
def test_every_observation_mask_and_payment_is_that_of_the_game(rules):
    met = play_beside(VectorTable(16, rules, seed=1), 400, Random(1))
    assert {"chi", "pong", "open_kong", "added_kong", "concealed_kong", "0 wins", "自摸"} <= {*met}


def test_so_they_are_under_random_houses_and_from_any_position():
    rng = Random(2)
    for seed in range(25):
        games, _ = played(playable_house(rng), seed)
        starts = rng.sample(games[:-1], min(len(games) - 1, 8))
        assert play_beside(VectorTable.from_games(starts, seed), 10, rng)["hands"] >= 10


def test_after_a_start_on_a_kong_its_replacement_can_be_discarded():
    game = stack(E="8888s", replacements="C")
    assert "discard C" not in game.view("E").legal
    moves = iter([Action("kong 8s")])
    table = VectorTable.from_games([game])
    assert play_beside(table, 1, None, lambda view, rng: next(moves, view.default_action()))[
        "hands"
    ]


RARE = {
    "天胡": lambda: stack(E=f"{READY} 3s"),
    "地胡": lambda: stack(S=READY, draws="3s"),
    "人胡": lambda: stack(E="3s", W=READY),
    "天聽": lambda: stack(S=READY, draws="? ? ? ? 3s"),
    "地聽": lambda: play(stack(E="C", S="123m 456m 789m 123p 99s 4s F", draws="5s ? ? ? 3s"),
                       "E discard C", "S discard F"),
    "槓上開花": lambda: stack(S=READY, draws="f1", replacements="3s"),
    "海底撈月": lambda: drift(stack(N=READY, last="3s"), live_tiles(3)),
    "河底撈魚": lambda: drift(stack(W=READY, last="3s"), live_tiles(3)),
    "七搶一": lambda: stack(E="f1 f2 f3 f4 f5 f6 f7", draws="f8", replacements="? " * 7),
    "八仙過海": lambda: stack(S="f1 f2 f3 f4 f5 f6 f7", draws="f8", replacements="? " * 7),
    "字一色": lambda: stack(E="EEE SSS WWW NNN CCC FF"),
    "3 wins": lambda: stack(
        Rules(winners="three"), E="3s", S="123m 456m 789m 123p CC 45s",
        W="123m 456m 789m 123p FF 45s", N="123m 456m 789m 123p BB 45s",
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", RARE)
def test_a_rare_win_pays_what_the_game_pays(name):
    assert name in play_beside(VectorTable.from_games([RARE[name]()]), 1, None, eager)


@pytest.mark.parametrize("seed", [367, 546])
def test_a_robbed_kong_pays_what_the_game_pays(seed):
    games, steps = played("taiwan", seed)
    moves = iter([*steps[-2].values(), *steps[-1].values()])
    table = VectorTable.from_games([games[-3]])
    assert "搶槓" in play_beside(table, 1, None, lambda view, rng: next(moves))


def test_the_compiled_scorer_agrees_on_hands_with_many_readings():
    rng, odds, met = Random(5), record(ODDS), set()
    for rules in Rules(), *(playable_house(rng) for _ in range(15)):
        set_house(odds, rules)
        for _ in range(400):
            won = as_hand(random_win(rng))
            before, due = Hand(won.concealed), best_score(won, rules)
            flowers = sum(1 << flower - Tile("f1") for flower in won.flowers)
            set_seat(odds, flowers, int(won.seat_wind), int(won.round_wind))
            hand, is_single = (
                model_hand(before.plus(won.tile), won.melds),
                len(waits(before, won.melds)) == 1,
            )
            rows = rows_named(*map(PATTERN_OF.get, won.flags))
            tai = exact_tai(odds, hand, int(won.tile), is_single, rows)[won.self_drawn]
            assert tai == due.total, (won, rules)
            met.update(due.tai)
    assert met == {pattern.name for pattern in PATTERNS}


@pytest.mark.parametrize(("chair", "due"), [("E", 7500), ("S", 7000)])
def test_eight_flowers_in_a_stacked_deal_are_paid_by_all(chair, due):
    setup = stack(**{chair: "f1 f2 f3 f4 f5 f6 f7 f8"}, replacements="? " * 8).setup
    table = record(TABLE)
    table.wall = setup.wall
    deal(TABLES, terms_of(Rules()), table, sum(setup.dice))
    # 配牌花胡 is 12 tai, and East, the dealer, pays or is paid one more.
    assert (table.over, table.payments[Seat.N], sum(table.payments)) == (True, -due, 0)


def test_a_hand_that_is_won_as_it_is_dealt_takes_one_pass():
    table = VectorTable(53, seed=233)  # its last table's first deal is a flower win
    assert table.game(52).over
    assert play_beside(table, 1, Random(1))["1 wins"] == 1


def test_a_finished_hand_is_a_record_that_pays_the_same():
    table, rng, checked = VectorTable(8, seed=3), Random(3), 0
    with pytest.raises(InputError, match="not finished a hand"):
        table.record(0)
    while checked < 20:
        masks = table.observe()[1]
        payments, over = table.step([rng.choice(mask.nonzero()[0]) for mask in masks])
        for n in over.nonzero()[0]:
            assert table.record(n).replay().result.payments == tuple(payments[n])
            checked += 1


def test_only_a_start_from_the_deal_leaves_a_record():
    dealt = stack(E="3s", W=READY)
    table = VectorTable.from_games([dealt, play(dealt, "E discard 3s")])
    table.step([ACTIONS.index("discard 3s"), ACTIONS.index("win")])
    with pytest.raises(InputError, match="mid-hand"):
        table.record(1)
    table.step([ACTIONS.index("win"), table.observe()[1][1].argmax()])
    assert table.record(0).replay() == play(dealt, "E discard 3s", "W win")


def test_a_seat_in_a_window_sees_nothing_of_an_earlier_answer():
    game = play(stack(E="5m", S="46m", W="55m"), "E discard 5m")
    table = VectorTable.from_games([game, game])
    table.step([ACTIONS.index("chi 46m"), ACTIONS.index("pass")])
    for first, second in table.observe():
        assert np.array_equal(first, second)


def test_an_action_is_taken_exactly_if_the_mask_has_it_and_a_refusal_changes_nothing():
    for game in played("taiwan", 367)[0][:-1:3]:
        table = VectorTable.from_games([game, game])
        before = table.observe()
        legal = int(before[1][0].argmax())
        for number in (before[1][1] == 0).nonzero()[0]:
            with pytest.raises(IllegalActionError, match=f"table 1: . may not {ACTIONS[number]}"):
                table.step([legal, number])
        assert all(map(np.array_equal, before, table.observe()))


@pytest.mark.parametrize(
    ("make", "why"),
    [
        (lambda: VectorTable(0), "number of tables"),
        (lambda: VectorTable(1, seed="1"), "a seed"),
        (
            lambda: VectorTable(1, Rules(declaring_ready=True, min_tai=1)),
            "declaring_ready or min_tai",
        ),
        (lambda: VectorTable(1, Rules(flower_wins="play-on")), "flower_wins"),
        (lambda: VectorTable(2).step([0]), "give 2 action numbers"),
        (lambda: VectorTable(1).step([0.5]), "float64"),
        (lambda: VectorTable(1).step([-1]), "table 0: -1 is not"),
        (lambda: VectorTable(2).game(2), "numbered from 0 to 1"),
        (lambda: VectorTable(2).step([0, [1]]), "unequal length"),
        (lambda: VectorTable.from_games(stack()), "a list of games"),
        (lambda: VectorTable.from_games([]), "number of games"),
        (lambda: VectorTable.from_games([stack(), stack("olympiad")]), "game 1"),
    ],
)
def test_bad_input_is_refused(make, why):
    with pytest.raises(InputError, match=why):
        make()


def test_a_seed_fixes_each_tables_walls_and_the_shuffle_is_even():
    table = VectorTable(1500, "olympiad", seed=4)
    setups = [table.game(n).setup for n in range(len(table))]
    assert VectorTable(3, "olympiad", seed=4).game(2).setup == setups[2]
    for values in (
        *([setup.wall[place] for setup in setups] for place in (0, 70, 135)),
        [(setup.dealer, setup.round_wind) for setup in setups],
        [setup.dice[:2] for setup in setups],
    ):
        counts = Counter(values)
        assert len(counts) in (16, 34, 36)
        assert chisquare([*counts.values()]).pvalue > 0.001


def test_the_values_of_choices_come_from_the_view_and_change_no_table():
    game = play(stack("olympiad", E="3s", W=READY), "E discard 3s")
    values = VectorTable.values(game.view("W"), samples=50)
    # 人胡 and the dealer's tai, unless South, which is nearer, is dealt a win too.
    assert next(iter(values.items())) == ("win", 1000 + 500 * (16 + 2 + 1))
    assert 0 < values["pass"] < values["win"]
    table = VectorTable(200, seed=5)
    before, payments = table.observe(), table.play_out()
    assert all(map(np.array_equal, before, table.observe()))
    assert not payments.sum(axis=1).any()
    assert payments.any(axis=1).mean() > 0.8


def test_no_kernel_reads_outside_an_array():
    """Compiled code checks no index."""
    code = "from tests.seats.vector.beside import *; main(2); VectorTable(2).play_out()"
    environment = {**os.environ, "NUMBA_DISABLE_JIT": "1"}
    subprocess.run([sys.executable, "-W", "error", "-c", code], env=environment, check=True)
