"""`expectimax` and `champion`, which search the same way."""

import math
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import pytest

from rules import Game, Rules, Seat, Tile
from rules.positions import Position
from seats import make_bot
from seats.search.budget import Budget
from seats.search.stakes import odds_in_points
from tests.rules.stacking import drift, live_tiles, play, stack
from tests.seats.search.positions import holding, turn, views

KINDS = "expectimax", "champion"
READY = "123p 456p 789p 123s 99s 67m"
OPEN_QUESTION = "2356m 889m 13468p 24579s"
FIVE_MELDS = ["123m", "456m", "pong 7p", "pong C", "789s"]
bot_of = cache(make_bot)


def weigh(kind, view, nodes=2000):
    return bot_of(kind).weigh(view, Budget(1_000_000, nodes=nodes))


def best(kind, view, nodes=2000):
    return next(iter(weigh(kind, view, nodes)))


def on_discard(tile, south, rules="taiwan"):
    return play(stack(rules, E=tile, S=south), f"E discard {tile}").view("S")


@pytest.mark.parametrize("nodes", [0, 1, 5000])
@pytest.mark.parametrize("kind", KINDS)
def test_plain_choices_on_any_budget(kind, nodes):
    assert best(kind, turn(f"{READY} 5m"), nodes) == "win"
    assert best(kind, on_discard("5m", READY), nodes) == "win"
    assert best(kind, turn("123p 456p 789p 123s 99s 134m"), nodes) == "discard 1m"
    assert best(kind, on_discard("C", "123p 456p 789p 99s 67m CC N"), nodes) == "pong"
    assert best(kind, on_discard("5m", "123p 789p 123s EE 78s 456m"), nodes) == "pass"
    assert best(kind, turn("CCCC 123p 456p 99s 34m 67s N"), nodes) == "kong C"


@pytest.mark.parametrize("kind", KINDS)
def test_neither_hidden_tiles_nor_earlier_searches_change_the_values(kind):
    one = stack(E=OPEN_QUESTION, S=READY, draws="5m")
    other = stack(E=OPEN_QUESTION, W="EEE SSS WWW", draws="C")
    first = weigh(kind, one.view("E"))
    weigh(kind, Game.deal(seed=1).view("E"))
    assert weigh(kind, other.view("E")) == first


@pytest.mark.parametrize("kind", KINDS)
def test_threads_come_to_the_values_of_one(kind):
    view, bot = turn("123p 456p 789p 99s 344m 677s"), make_bot(kind, threads=2)
    with ThreadPoolExecutor(1) as pool:
        values = bot.weigh(view, budget := Budget(100_000, nodes=10**9, threads=2, pool=pool))
    assert budget.spent > 200
    assert values == weigh(kind, view, 10**9)


def odd_views():
    yield turn(OPEN_QUESTION, live=0)
    yield turn(f"{READY} 5m", live=0)
    yield turn(holding(OPEN_QUESTION, dead_hand=True))
    yield turn(holding(f"{READY} 5m", missed_win=True))
    yield turn("1111m 2222m 3333m EEEE S")
    yield turn("147m 147p 147s ESWNCFB B")
    yield turn(holding("7p N", FIVE_MELDS))
    yield turn(holding("NN", FIVE_MELDS))
    yield turn(OPEN_QUESTION)._replace(streak=1000)
    for rules in Rules(base=0), Rules(per_tai=0), Rules(base=0, per_tai=0), Rules(cap=0):
        yield turn("123p 456p 789p 99s 344m 677s", rules)
    yield stack(E=f"{READY} 5m").view("E")
    yield play(stack(E="N", S=READY, draws="f1", replacements="5m"), "E discard N").view("S")
    last = drift(stack(S=READY, last="5m"), live_tiles(0))
    yield from map(last.view, last.to_act)
    game = stack(E="5m", S="55m N", W=READY, draws="? ? ? 5m")
    game = play(game, "E discard 5m", "S pong", "S discard N")
    game = drift(game, lambda game: "kong 5m" in game.view("S").legal)
    yield game.view("S")
    yield play(game, "S kong 5m").view("W")


@pytest.mark.parametrize("kind", KINDS)
def test_odd_positions_and_whole_hands_get_a_value_for_every_legal_action(kind):
    odd = list(odd_views())
    assert odd[-1].offer.robbing
    for view in (*odd, *views("taiwan", [1]), *views("olympiad", [2])):
        values = weigh(kind, view, 500)
        assert sorted(values) == sorted(view.legal)
        assert all(map(math.isfinite, values.values()))
        if "win" in view.legal and view.rules.missed_win_bars:
            assert next(iter(values)) == "win"


THREATS = {
    "E": holding("", ["pong C", "pong F", "234m"], "N 9s 1p W 8s 2p 5s 5p"),
    "W": holding("", ["678p", "pong 2s", "789m"], "B 1m 9p E 8m 3s 5s"),
    "N": holding("", ["pong 1s", "345p", "678s"], "S 9m 1p B 2m 7p 5s"),
}


def test_champion_folds_a_hopeless_hand_with_the_tile_that_all_have_thrown():
    view = turn("1467m 2469p 345s 79s ESWN", live=12, **THREATS)
    values = weigh("champion", view)
    assert all(value < 0 for value in values.values())
    assert next(iter(values)) in ("discard 5s", "discard E", "discard S", "discard W", "discard N")
    assert values["discard 5s"] > max(values["discard 4m"], values["discard 6m"])
    by_speed = weigh("expectimax", view._replace(live=40))
    assert by_speed["discard 5s"] < by_speed["discard 9p"]


def test_champion_values_a_dragon_pair_above_a_wind_that_scores_nothing():
    view = turn("123p 456p 789s 34m 67m CC NN", "olympiad")
    values = weigh("champion", view, 20_000)
    assert values["discard N"] > values["discard C"] + view.rules.per_tai / 20


def test_dealing_in_costs_more_when_the_threat_is_the_dealer_on_a_streak():
    view = turn(OPEN_QUESTION, E=THREATS["E"])
    west, east, streak = (
        odds_in_points(view._replace(**change)).cost[:, 0]
        for change in ({"dealer": view.seat.after(1)}, {}, {"streak": 3})
    )
    assert west.sum() < east.sum() < streak.sum()


@pytest.mark.parametrize("seat", [Seat.E, Seat.S])
def test_champion_prices_a_self_drawn_win_as_the_table_pays_it(seat):
    own = holding("123p 456p 789p 99p 67m 5m", ["pong C"])
    game = Position(Rules(base=300, per_tai=70), seat, {seat: own}).in_mid_hand()
    paid = game.step({seat: "win"}).result.payments[seat]
    assert weigh("champion", game.view(seat))["win"] == pytest.approx(paid)


def with_opinion(monkeypatch, view, points, **more):
    bot = bot_of("champion")
    monkeypatch.setattr(bot, "opinion", lambda view: points)
    return bot.weigh(view, Budget(1_000_000, nodes=0), **more)


def test_champion_takes_the_mean_of_the_search_and_the_network(monkeypatch):
    view = turn(OPEN_QUESTION)
    searched = with_opinion(monkeypatch, view, {})
    first, second, *_ = searched
    opinion = dict.fromkeys(view.legal, -1000.0) | {second: 0.0}
    values = with_opinion(monkeypatch, view, opinion)
    assert next(iter(values.items())) == (second, pytest.approx(searched[second]))
    gap = values[second] - values[first]
    assert gap == pytest.approx((searched[second] - searched[first] + 1000) / 2)
    assert with_opinion(monkeypatch, view, opinion, every_action=True) == searched


def test_the_network_can_talk_champion_into_waiting_for_a_self_draw(monkeypatch):
    seats = {Seat.E: holding("5m"), Seat.S: holding(READY, discards="B")}
    game = Position(Rules.preset("olympiad"), Seat.E, seats, [Tile("5m")], live=8).in_mid_hand()
    view = game.step({"E": "discard 5m"}).view("S")
    for liked in "win", "pass":
        opinion = dict.fromkeys(view.legal, -9000.0) | {liked: 0.0}
        assert next(iter(with_opinion(monkeypatch, view, opinion))) == liked


def test_champion_does_not_ask_the_network_about_what_it_cannot_see():
    opinion, view = bot_of("champion").opinion, turn(OPEN_QUESTION, Rules(declaring_ready=True))
    assert opinion(view).keys() == set(view.legal)
    assert not opinion(view._replace(declared=(False, False, True, False)))
    assert not opinion(turn(OPEN_QUESTION, Rules(min_tai=1)))
