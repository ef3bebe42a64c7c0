"""The shanten tables of `rules`, for kernels.

A hand is the start of an integer array: 34 counts, each suit's number, and the number of tiles.
A set of kinds is a bit mask. `TABLES` is passed in, as numba cannot cache so large a constant.
"""

import numpy as np

from rules import Hand
from rules.shapes import tables
from rules.tiles import COPIES, KINDS, RANKS
from seats.search.compiled import Array, kernel

NUMBERS = KINDS
SIZE = NUMBERS + 4
HAND_FIELDS = SIZE + 1
FIRST_HONOUR = 3 * RANKS

_PLACE_VALUE = np.array(tables.PLACE_VALUE)
_PROFILES = len(tables.MERGED)
# The first 36 powers of two leave different remainders by 37.
_BIT_AT = np.zeros(37, np.int8)
_BIT_AT[[(1 << tile) % 37 for tile in range(KINDS)]] = range(KINDS)
_HONOUR_AT = len(tables.SUIT)
_MERGED_AT = _HONOUR_AT + len(tables.HONOUR)
_SHANTEN_AT = _MERGED_AT + _PROFILES**2

TABLES = np.concatenate(
    [np.frombuffer(tables.SUIT + tables.HONOUR, np.uint8), *tables.MERGED, *tables.SHANTEN],
    dtype=np.int16,
    casting="unsafe",
)


def as_array(hand: Hand) -> Array:
    return np.array([*hand.counts, *hand.key], np.int64)


@kernel
def change(hand: Array, tile: int, by: int) -> None:
    hand[tile] += by
    hand[NUMBERS + tile // RANKS] += by * _PLACE_VALUE[tile]
    hand[SIZE] += by


@kernel
def _profile(t: Array, suit: int, number: int) -> int:
    return int(t[number + _HONOUR_AT * (suit == 3)])


@kernel
def _merged(t: Array, one: int, other: int) -> int:
    return int(t[_MERGED_AT + one * _PROFILES + other])


@kernel
def _without_suit(t: Array, hand: Array, suit: int) -> int:
    a, b, c = (suit + 1) % 4, (suit + 2) % 4, (suit + 3) % 4
    two = _merged(t, _profile(t, a, hand[NUMBERS + a]), _profile(t, b, hand[NUMBERS + b]))
    return _merged(t, two, _profile(t, c, hand[NUMBERS + c]))


@kernel
def shanten(t: Array, hand: Array) -> int:
    whole = _merged(t, _without_suit(t, hand, 0), _profile(t, 0, hand[NUMBERS]))
    return int(t[_SHANTEN_AT + hand[SIZE] * _PROFILES + whole])


@kernel
def _kinds_reaching(t: Array, hand: Array, by: int, most: int) -> int:
    """The kinds of which one more, or one fewer, leaves a shanten of at most `most`."""
    kinds, row = 0, _SHANTEN_AT + hand[SIZE] * _PROFILES
    for suit in range(4):
        rest, number = _without_suit(t, hand, suit), hand[NUMBERS + suit]
        for tile in range(suit * RANKS, min(suit * RANKS + RANKS, KINDS)):
            if 0 <= hand[tile] + by <= COPIES:
                own = _profile(t, suit, number + by * _PLACE_VALUE[tile])
                kinds |= int(t[row + _merged(t, rest, own)] <= most) << tile
    return kinds


@kernel
def useful_kinds(t: Array, hand: Array) -> int:
    """Those that lower the shanten of a hand that is about to draw."""
    return _kinds_reaching(t, hand, 1, shanten(t, hand) - 1)


@kernel
def spare_kinds(t: Array, hand: Array) -> int:
    """Those of which one can go without raising the shanten. A complete hand is left ready."""
    return _kinds_reaching(t, hand, -1, max(shanten(t, hand), 0))


@kernel
def count_among(kinds: int, counts: Array) -> int:
    total = 0
    for tile in range(KINDS):
        total += (kinds >> tile & 1) * counts[tile]
    return total


@kernel
def lowest(kinds: int) -> int:
    """The first kind of a set that is not empty."""
    return int(_BIT_AT[(kinds & -kinds) % 37])
