"""The value of a model hand before each round, from the values of what it can become."""

import numpy as np

from rules.tiles import KINDS
from seats.search.compiled import Array, Record, kernel
from seats.search.likely_tai import chance_of_enough, likely_tai
from seats.search.model import DECLARED, EVERY_KIND, MELDED, NONE, WANTED, pace
from seats.search.odds import ANY_TILE, DRAW, IDLE_CARE, MOST_SHANTEN, PONG, ROUNDS, TAI_SPAN
from seats.search.shapes import lowest, shanten, useful_kinds
from seats.search.tai import winning_tai

_MOST = 4 * KINDS
PROSPECTS = np.dtype(
    [
        # [drawn or claimed, round, n]: the nth way forward, and the value just after it.
        ("chance", "f4", (2, ROUNDS, _MOST)),
        ("value", "f4", (2, ROUNDS, _MOST)),
        ("count", "i8", 2),
        ("if_declared", "f4", ROUNDS + 1),
    ],
    align=True,
)

_ORDINARY_DRAWS, _ORDINARY_DISCARDS = 0.055, 0.048
"""The chances that one draw, and one discard, completes an ordinary ready hand."""
_ORDINARY_PACE = np.array([0, 0.29, 0.46, 0.62, *[0.75] * (MOST_SHANTEN - 4)])
_ORDINARY_TAI = 0.5
_LEVELLING = 0.2
_FLUSH_PACE = 0.7
_ZERO, _ONE = np.float32(0), np.float32(1)


@kernel
def clear(prospects: Record) -> None:
    prospects.count[0] = prospects.count[1] = 0


@kernel
def open_way(odds: Record, prospects: Record, source: int, tile: int, share: float) -> None:
    """Add this share of the chance that a tile comes. `offer` then says what it can lead to."""
    side = min(source, PONG)
    n = prospects.count[side]
    prospects.count[side] += 1
    for turn in range(ROUNDS):
        prospects.chance[side, turn, n] = odds.comes[source, tile, turn] * share
        prospects.value[side, turn, n] = -np.inf


@kernel
def offer(
    odds: Record, prospects: Record, source: int, thrown: int, values: Array, shift: Array
) -> None:
    """The way last opened can lead, by this discard, to a hand of these values plus `shift`."""
    side = min(source, PONG)
    n = prospects.count[side] - 1
    for turn in range(ROUNDS):
        after = values[turn + 1] + shift[turn + 1]
        value = after * (_ONE - odds.risk[thrown, turn]) - odds.cost[thrown, turn]
        prospects.value[side, turn, n] = max(prospects.value[side, turn, n], value)


@kernel
def add_wins(t: Record, odds: Record, prospects: Record, hand: Array) -> None:
    """For a ready hand. A win with too few tai is no way forward."""
    waits = rest = useful_kinds(t, hand)
    counts_tai = odds.per_tai[0] or odds.least_tai
    while rest:
        tile = lowest(rest)
        rest &= rest - 1
        tai = winning_tai(odds, hand, tile, waits) if counts_tai else (0, 0)
        for source in (DRAW, PONG):
            is_drawn = int(source == DRAW)
            if tai[is_drawn] == NONE:
                continue
            open_way(odds, prospects, source, tile, odds.left[tile, hand[tile]])
            gain = odds.per_win[is_drawn] + odds.per_tai[is_drawn] * tai[is_drawn]
            gain -= odds.per_excess[is_drawn] * max(tai[is_drawn] - odds.room, 0)
            for turn in range(ROUNDS):
                prospects.value[source, turn, prospects.count[source] - 1] = gain


@kernel
def _expected_gain(
    prospects: Record, side: int, turn: int, otherwise: np.float32
) -> tuple[np.float32, np.float32]:
    """From the ways that are better than `otherwise`, and the sum of their chances."""
    gain = taken = _ZERO
    for n in range(prospects.count[side]):
        better = max(prospects.value[side, turn, n] - otherwise, _ZERO)
        gain += prospects.chance[side, turn, n] * better
        taken += prospects.chance[side, turn, n] if better > 0 else _ZERO
    return gain, taken


@kernel
def claimed_share(suiting: np.float32, lasts: np.float32) -> np.float32:
    """Of the `suiting` discards that a round brings on average, the share that is claimed.

    Only the first of the three is, and it comes mid-round, when the hand may be over.
    """
    return (_ONE + lasts) / (np.float32(2) + suiting * np.float32(0.8))


@kernel
def back_up(odds: Record, prospects: Record, values: Array, is_declared: bool) -> None:
    """Fill `values`, from the last round to the first. 報聽 leaves no way to defend."""
    later = values[ROUNDS] = _ZERO
    for turn in range(ROUNDS - 1, -1, -1):
        if odds.draws[turn]:
            risk, cost = odds.risk[ANY_TILE, turn], odds.cost[ANY_TILE, turn]
            if is_declared:
                idle = later - (later * risk + cost) / np.float32(IDLE_CARE)
            else:
                idle = max(later * (_ONE - risk) - cost, odds.fold[turn])
            later = idle + _expected_gain(prospects, DRAW, turn, idle)[0]
        if odds.turns[turn]:
            gain, taken = _expected_gain(prospects, PONG, turn, later)
            once = claimed_share(taken, odds.lasts[turn])
            later = odds.lasts[turn] * later - odds.toll[turn] + gain * once
        values[turn] = later


@kernel
def _one_way(
    odds: Record, prospects: Record, speed: float, few: Array, many: Array, tai: float
) -> None:
    """All the ways forward as one, which leads to an ordinary hand with so many tai."""
    chance, share = 1.05 * speed / (1 + 0.3 * speed + 0.1 * speed**2), tai / TAI_SPAN
    prospects.count[DRAW], prospects.count[PONG] = 1, 0
    for turn in range(ROUNDS):
        value = few[turn + 1] + share * (many[turn + 1] - few[turn + 1])
        value = value * (1 - odds.risk[ANY_TILE, turn]) - odds.cost[ANY_TILE, turn]
        prospects.chance[DRAW, turn, 0], prospects.value[DRAW, turn, 0] = min(chance, 1), value


@kernel
def set_typical(odds: Record, prospects: Record) -> None:
    """Once the rest of `odds` is filled in, and before any `estimate`."""
    for is_flush in range(2):
        slower = _FLUSH_PACE if is_flush else 1.0
        for many in range(2):
            tai, typical = many * TAI_SPAN + _ORDINARY_TAI, odds.typical[is_flush]
            prospects.count[DRAW] = prospects.count[PONG] = 1
            for turn in range(ROUNDS):
                prospects.chance[DRAW, turn, 0] = _ORDINARY_DRAWS * slower
                prospects.chance[PONG, turn, 0] = _ORDINARY_DISCARDS * slower * odds.turns[turn]
                prospects.value[DRAW, turn, 0] = odds.per_win[1] + odds.per_tai[1] * (tai + 1)
                prospects.value[PONG, turn, 0] = odds.per_win[0] + odds.per_tai[0] * tai
            back_up(odds, prospects, typical[0, many], False)
            for away in range(1, MOST_SHANTEN):
                nearer = typical[away - 1, many]
                _one_way(odds, prospects, _ORDINARY_PACE[away] * slower, nearer, nearer, 0.0)
                back_up(odds, prospects, typical[away, many], False)


@kernel
def estimate(t: Record, odds: Record, prospects: Record, hand: Array, values: Array) -> None:
    """Without looking ahead: a ready hand stays as it is, and another becomes an ordinary one."""
    away = shanten(t, hand)
    if away == 0:
        clear(prospects)
        add_wins(t, odds, prospects, hand)
    else:
        nearer = odds.typical[int(hand[WANTED] != EVERY_KIND), away - 1]
        tai = likely_tai(odds, hand, away) if odds.per_tai[0] else 0.0
        speed = pace(t, odds, hand, False)
        if away > 1:  # a quick step now says little about the slow ones that must follow
            speed += _LEVELLING * (_ORDINARY_PACE[away] - speed)
        _one_way(odds, prospects, speed, nearer[0], nearer[1], tai)
        if odds.least_tai:
            enough = chance_of_enough(odds, hand, away)
            for turn in range(ROUNDS):
                beyond_folding = max(prospects.value[DRAW, turn, 0] - odds.fold[turn], _ZERO)
                prospects.value[DRAW, turn, 0] -= (1 - enough) * beyond_folding
    back_up(odds, prospects, values, hand[MELDED] & DECLARED != 0)


@kernel
def weigh_declaring(t: Record, odds: Record, prospects: Record, hand: Array, values: Array) -> None:
    """Raise the `values` of a ready hand to those of 報聽 with the discard that led to it."""
    hand[MELDED] |= DECLARED
    clear(prospects)
    add_wins(t, odds, prospects, hand)
    back_up(odds, prospects, prospects.if_declared, True)
    hand[MELDED] &= ~DECLARED
    for turn in range(ROUNDS):
        values[turn] = max(values[turn], prospects.if_declared[turn])
