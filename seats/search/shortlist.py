"""A first guess at each line, and the few that are worth sampling."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from seats.search.choices import Line
from seats.search.compiled import Array, Record, kernel
from seats.search.model import (
    EXCHANGE_FIELDS,
    FIELDS,
    MOST_EXCHANGES,
    SOURCE,
    TILE,
    copy,
    exchange,
    exchanges,
    held_kinds,
    neighbours,
    pace,
)
from seats.search.odds import DRAW, ROUNDS
from seats.search.shapes import TABLES, lowest, shanten
from seats.search.values import estimate, set_typical

MOST_LINES = 7
_HOPELESS = 0.65
"""Of the best guess, what a line must reach."""
_ROOM = 0.15
"""What the chance of winning gains, as a share, if every draw would give a tile a partner."""
_A_ROUND = 0.3
"""What it gains, as a share, from being a round sooner."""
_ENDING = 0.15
"""About the chance that a round is the last, which bounds any wait."""


class Shortlist(NamedTuple):
    guesses: Array
    """For every line."""
    places: Array
    """Of the chosen lines among all, the best guess first."""
    hands: Array
    weights: Array
    """[chosen line, 2]: its worth is the sum of these times its values before rounds 0 and 1."""


def shortlist(odds: Record, prospects: Record, lines: Sequence[Line]) -> Shortlist:
    hands = np.array([line.hand for line in lines])
    weights = np.array([(1 - line.wait, line.wait) for line in lines])
    guesses = np.empty(len(lines))
    _guess(TABLES, odds, prospects, hands, weights, guesses, np.empty(ROUNDS + 1, np.float32))
    places = np.argsort(-guesses, kind="stable")[:MOST_LINES]
    places = places[guesses[places] >= _HOPELESS * guesses[places[0]]]
    moves, after = np.empty((MOST_EXCHANGES, EXCHANGE_FIELDS), np.int64), np.empty(FIELDS, np.int64)
    hands, weights = hands[places], weights[places]
    for n, hand in enumerate(hands):
        weights[n] *= 1 + _A_ROUND * _rounds_saved(TABLES, odds, hand, moves, after)
    return Shortlist(guesses, places, hands, weights)


@kernel
def _rounds_saved(t: Record, odds: Record, hand: Array, moves: Array, after: Array) -> float:
    """By the tiles that would quicken the hand without lowering its shanten, if they come first."""
    away = shanten(t, hand)
    speed = pace(t, odds, hand, away == 0) + _ENDING
    saved, chances = 0.0, speed
    for n in range(exchanges(t, odds, hand, True, moves)):
        copy(hand, after)
        exchange(after, moves[n])
        if shanten(t, after) == away:
            tile = moves[n, TILE]
            chance = odds.usually[moves[n, SOURCE], tile] * odds.left[tile, hand[tile]]
            saved += chance * (1 / speed - 1 / (pace(t, odds, after, away == 0) + _ENDING))
            chances += chance
    return saved / chances


@kernel
def _room(odds: Record, hand: Array) -> float:
    """The chance that a draw goes with some tile of the hand."""
    held = held_kinds(hand)
    near, total = held | neighbours(held), 0.0
    while near:
        tile = lowest(near)
        near &= near - 1
        total += odds.usually[DRAW, tile] * odds.left[tile, hand[tile]]
    return total


@kernel
def _guess(
    t: Record,
    odds: Record,
    prospects: Record,
    hands: Array,
    weights: Array,
    guesses: Array,
    values: Array,
) -> None:
    """Samples follow only tiles that lower the shanten, so `weights` gain for room to improve."""
    set_typical(odds, prospects)
    for n in range(len(hands)):
        estimate(t, odds, prospects, hands[n], values)
        scale = (1 + _ROOM * _room(odds, hands[n])) / (1 + _ROOM)
        weights[n, 0] *= scale
        weights[n, 1] *= scale
        guesses[n] = weights[n, 0] * values[0] + weights[n, 1] * values[1]
