"""The shanten tables of `rules`, for kernels.

A hand is the start of an integer array: 34 counts, each suit's number, and the number of tiles.
A set of kinds is a bit mask. `TABLES` is passed in, as numba cannot cache so large a constant.
"""

import numpy as np

from rules import Hand
from rules.shapes import tables
from rules.tiles import COPIES, DRAGONS, KINDS, RANKS
from seats.search.compiled import Array, Record, kernel, large_kernel, record

NUMBERS = KINDS
SIZE = NUMBERS + 4
HAND_FIELDS = SIZE + 1
FIRST_HONOUR, FIRST_DRAGON = 3 * RANKS, int(DRAGONS[0])

_PLACE_VALUE = np.array(tables.PLACE_VALUE)
_PROFILES = len(tables.MERGED)
# The first 36 powers of two leave different remainders by 37.
_BIT_AT = np.zeros(37, np.int8)
_BIT_AT[[(1 << tile) % 37 for tile in range(KINDS)]] = range(KINDS)
_MEMO_BITS = 16
SUIT_MASK = (1 << RANKS) - 1
_USEFUL, _SPARE = 0, RANKS

TABLES = record(
    np.dtype(
        [
            # One word holds both question and answer, so threads can share it without a lock.
            ("memo", "i8", 1 << _MEMO_BITS),
            ("merged", "u2", (_PROFILES, _PROFILES)),
            ("shanten", "i1", (len(tables.SHANTEN), _PROFILES)),
            ("profile", "u1", len(tables.SUIT + tables.HONOUR)),
        ],
        align=True,
    )
)
TABLES.merged, TABLES.shanten = tables.MERGED, tables.SHANTEN
TABLES.profile = np.frombuffer(tables.SUIT + tables.HONOUR, np.uint8)
_HONOUR_AT = len(tables.SUIT)


def as_array(hand: Hand) -> Array:
    return np.array([*hand.counts, *hand.key], np.int64)


@kernel
def change(hand: Array, tile: int, by: int) -> None:
    hand[tile] += by
    hand[NUMBERS + tile // RANKS] += by * _PLACE_VALUE[tile]
    hand[SIZE] += by


@kernel
def _profile(t: Record, suit: int, number: int) -> int:
    return int(t.profile[number + _HONOUR_AT * (suit == 3)])


@kernel
def shanten(t: Record, hand: Array) -> int:
    one = t.merged[_profile(t, 0, hand[NUMBERS]), _profile(t, 1, hand[NUMBERS + 1])]
    other = t.merged[_profile(t, 2, hand[NUMBERS + 2]), _profile(t, 3, hand[NUMBERS + 3])]
    return int(t.shanten[hand[SIZE], t.merged[one, other]])


@large_kernel
def _work_out(t: Record, hand: Array, suit: int, rest: int) -> int:
    """A suit's useful and spare ranks, given the profile of the other three."""
    number, shanten_of, with_rest = hand[NUMBERS + suit], t.shanten[hand[SIZE]], t.merged[rest]
    now, ranks = shanten_of[with_rest[_profile(t, suit, number)]], 0
    for rank in range(min(RANKS, KINDS - suit * RANKS)):
        held, step = hand[suit * RANKS + rank], _PLACE_VALUE[suit * RANKS + rank]
        if held < COPIES and shanten_of[with_rest[_profile(t, suit, number + step)]] < now:
            ranks |= 1 << _USEFUL + rank
        if held and shanten_of[with_rest[_profile(t, suit, number - step)]] <= max(now, 0):
            ranks |= 1 << _SPARE + rank
    return ranks


@kernel
def _ranks(t: Record, hand: Array, suit: int, rest: int) -> int:
    number = int(hand[NUMBERS + suit]) + _HONOUR_AT * (suit == 3)
    question = (number * _PROFILES + int(rest)) * 8 + int(hand[SIZE]) // 3 + 1
    slot = (question ^ question >> 21) % (1 << 31) * 0x61C88647 >> 16 & (1 << _MEMO_BITS) - 1
    word = int(t.memo[slot])
    if word >> 2 * RANKS != question:
        word = t.memo[slot] = question << 2 * RANKS | _work_out(t, hand, suit, rest)
    return word


@large_kernel
def _kinds(t: Record, hand: Array, which: int) -> int:
    m, p = _profile(t, 0, hand[NUMBERS]), _profile(t, 1, hand[NUMBERS + 1])
    s, z = _profile(t, 2, hand[NUMBERS + 2]), _profile(t, 3, hand[NUMBERS + 3])
    with_mp, with_sz = t.merged[t.merged[m, p]], t.merged[t.merged[s, z]]
    return (
        (_ranks(t, hand, 0, with_sz[p]) >> which & SUIT_MASK)
        | (_ranks(t, hand, 1, with_sz[m]) >> which & SUIT_MASK) << RANKS
        | (_ranks(t, hand, 2, with_mp[z]) >> which & SUIT_MASK) << 2 * RANKS
        | (_ranks(t, hand, 3, with_mp[s]) >> which & SUIT_MASK) << 3 * RANKS
    )


@kernel
def useful_kinds(t: Record, hand: Array) -> int:
    """Those that lower the shanten of a hand that is about to draw."""
    return _kinds(t, hand, _USEFUL)


@kernel
def spare_kinds(t: Record, hand: Array) -> int:
    """Those of which one can go without raising the shanten. A complete hand is left ready."""
    return _kinds(t, hand, _SPARE)


@kernel
def count_among(kinds: int, counts: Array) -> int:
    total = 0
    for tile in range(KINDS):
        total += (kinds >> tile & 1) * counts[tile]
    return total


@kernel
def count_of(kinds: int) -> int:
    count = 0
    while kinds:
        count, kinds = count + 1, kinds & kinds - 1
    return count


@kernel
def lowest(kinds: int) -> int:
    """The first kind of a set that is not empty."""
    return int(_BIT_AT[(kinds & -kinds) % 37])
