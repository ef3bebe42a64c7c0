"""The model's tai against the scorer. Both leave out the patterns that depend on the moment."""

import random
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import cache

import pytest

from rules import Game, Meld, Rules, Seat, useful_tiles, waits
from rules.scoring.circumstances import WinningHand
from rules.scoring.patterns import CONDITIONS, PATTERNS
from rules.scoring.scorer import best_score, tai_values
from rules.shapes.hand import hand_of
from rules.tiles import FLOWERS, SETS, TILES, starts_run
from seats.search.choices import lines_of
from seats.search.compiled import record
from seats.search.model import DECLARED, MELDED, NONE, model_hand
from seats.search.odds import ODDS
from seats.search.shapes import TABLES, useful_kinds
from seats.search.tai import set_tai, winning_tai
from tests.rules.scoring.hands import winning
from tests.seats.search.positions import turn

VIEW = Game.deal(seed=1).view("E")
OF_THE_MOMENT = {"搶槓", "槓上開花", "海底撈月", "河底撈魚", "天聽", "地聽", "天胡", "地胡", "人胡"}
KNOWN = [pattern.name for pattern in PATTERNS if pattern.name not in OF_THE_MOMENT]
POOLS = [TILES, TILES[:27], TILES[:27], TILES[:9], TILES[18:], TILES[27:], TILES[24:]]


def random_win(rng):
    pool, runs, laid = rng.choice(POOLS), rng.choice([0, 0.6, 1]), rng.choice([0, 0.3, 0.9])
    concealed, melds = [rng.choice(pool)] * 2, []
    for _ in range(SETS):
        low = rng.choice(pool)
        is_run = rng.random() < runs and not low.is_honour
        while is_run and not starts_run(low):
            low = TILES[low - 1]
        tiles = TILES[low : low + 3] if is_run else (low,) * 3
        if rng.random() < laid:
            kind = "chi" if is_run else rng.choice(["pong", "pong", "open_kong", "concealed_kong"])
            melds.append(Meld(kind, (*tiles, low) if "kong" in kind else tuple(tiles)))
        else:
            concealed += tiles
    if max(Counter(concealed + [tile for meld in melds for tile in meld.tiles]).values()) > 4:
        return None
    tile = concealed.pop(rng.randrange(len(concealed)))
    flowers = tuple(rng.sample(FLOWERS, rng.choice([0, 0, 0, 2, 6])))
    winds = Seat(rng.randrange(4)), Seat(rng.randrange(4))
    won = WinningHand(tuple(concealed), tile, tuple(melds), flowers, False, *winds)
    return won._replace(flags=frozenset(rng.choice([(), ("declared_ready",)])))


@cache
def wins():
    rng = random.Random(7)
    return list(filter(None, (random_win(rng) for _ in range(3000))))


def modelled(won, rules):
    odds, hand = record(ODDS), model_hand(hand_of(won.concealed), won.melds)
    hand[MELDED] |= DECLARED * ("declared_ready" in won.flags)
    winds = {"seat_wind": won.seat_wind, "round_wind": won.round_wind}
    set_tai(odds, VIEW._replace(rules=rules, flowers=(won.flowers,), **winds))
    return winning_tai(odds, hand, int(won.tile), useful_kinds(TABLES, hand))


def scores(won, rules):
    return [best_score(won._replace(self_drawn=drawn), rules) for drawn in (False, True)]


def is_clear(won):
    """No wait is lost because the seat holds all four."""
    hand = hand_of(won.concealed)
    return max(hand.counts) < 4 and waits(hand, won.melds) == useful_tiles(hand)


def changed(seed):
    rng = random.Random(seed)
    played = filter(tai_values(Rules()).get, KNOWN)
    return Rules(tai=tuple((name, rng.randrange(1, 20)) for name in played))


TURNED_OFF = ("不求", "花槓", "四暗坎", "五暗坎", "小三元", "大三元", "大四喜", "字一色")


@pytest.mark.parametrize(
    "rules",
    [Rules(), changed(1), Rules(tai=tuple((name, 0) for name in TURNED_OFF)), Rules(cap=4)],
    ids=["usual", "changed", "turned off", "capped"],
)
def test_random_wins_score_as_the_scorer_says(rules):
    met, wrong = set(), 0
    for won in wins():
        scored = scores(won, rules)
        met.update(*(score.tai for score in scored))
        if modelled(won, rules) != tuple(min(score.total, rules.cap) for score in scored):
            assert not is_clear(won), won
            wrong += 1
    assert wrong < 0.03 * len(wins())
    assert met == {name for name in KNOWN if tai_values(rules)[name]}


def random_house(rng):
    """Each change is kept unless it makes the house contradict itself."""
    tai = tuple((name, rng.choice([0, 1, 2, 3, 5, 8])) for name in KNOWN)
    rules = Rules(tai=tai, cap=rng.choice([8, 81]), min_tai=rng.choice([0, 4, 10]))
    for name in KNOWN:
        for column, choices in ("replaces", KNOWN), ("unless", list(CONDITIONS)):
            if rng.random() < 0.4:
                change = {name: rng.sample(choices, rng.randrange(4))}
                with suppress(ValueError):
                    rules = replace(rules, **{column: dict(getattr(rules, column)) | change})
    return rules


def test_random_wins_score_as_the_scorer_says_under_random_houses():
    rng, clear, met = random.Random(3), list(filter(is_clear, wins())), set()
    for _ in range(25):
        rules = random_house(rng)
        for won in rng.sample(clear, 120):
            scored = scores(won, rules)
            met.update(*(score.tai for score in scored))
            due = [NONE if s.total < rules.min_tai else min(s.total, rules.cap) for s in scored]
            assert list(modelled(won, rules)) == due, (won, rules)
    assert met == set(KNOWN)


def test_triplets_of_different_readings_are_not_added_up():
    won = winning("11123444m 777p 123s 78s", "9s")
    assert modelled(won, Rules()) == (1, 3)  # 門清, and 不求; no 三暗坎


def test_a_kong_about_to_be_declared_counts_as_a_concealed_triplet():
    view, odds = turn("1111m 333p 777s 456s 78m NN"), record(ODDS)
    set_tai(odds, view)
    hand = next(line.hand for line in lines_of(view) if line.action == "kong 1m")
    assert winning_tai(odds, hand, 8, useful_kinds(TABLES, hand)) == (3, 5)


def test_eight_flowers_add_to_a_win_where_play_goes_on():
    won = winning("123m 456m 777p 123s 78s NN", "9s")._replace(flowers=FLOWERS)
    assert modelled(won, Rules(flower_wins="play-on")) == (9, 11)  # 八仙過海, 門清, and 不求
