"""The discards of `efficient` and `greedy`, for kernels. `held` is the counts of `hand`."""

from seats.search.compiled import Array, Record, kernel, large_kernel
from seats.search.counts import Counts, among, one_less
from seats.search.model import HONOURS, NONE, TERMINALS, neighbours
from seats.search.shapes import change, lowest, spare_kinds, useful_kinds

_WIDTH_BITS = 16
"""A merit is the unseen useful tiles above so many bits, and the tie breaks below."""


@kernel
def nearest_discards(t: Record, hand: Array, held: Counts, barred: int) -> int:
    """Those that leave the least shanten."""
    return spare_kinds(t, hand) & ~barred or (held[0] | held[1] | held[2]) & ~barred


@kernel
def outermost(kinds: int) -> int:
    """The honours among them, or else the terminals, or else all. `greedy` throws the first."""
    return kinds & HONOURS or kinds & TERMINALS or kinds


@kernel
def lone_kinds(held: Counts) -> int:
    return held[0] & ~held[1] & ~neighbours(held[0] | held[1] | held[2])


@kernel
def partners(tile: int, unseen: Counts) -> int:
    """The tiles that go with it. Those that make a pair or a two-sided wait count twice."""
    near = neighbours(1 << tile) | 1 << tile
    return among(near, unseen) + among(near & 7 << tile >> 1, unseen)


@large_kernel
def widest(t: Record, hand: Array, held: Counts, unseen: Counts, kinds: int) -> tuple[int, int]:
    """The one of these that `efficient` throws, and its merit."""
    best, most = NONE, -1
    while kinds:
        tile, kinds = lowest(kinds), kinds & kinds - 1
        change(hand, tile, -1)
        merit = merit_of(t, hand, one_less(held, tile), unseen) + 255 - partners(tile, unseen)
        change(hand, tile, 1)
        if merit > most:
            best, most = tile, merit
    return best, most


@kernel
def merit_of(t: Record, hand: Array, held: Counts, unseen: Counts) -> int:
    """Of a hand that is about to draw. Ties go to tiles that it could pong."""
    useful = useful_kinds(t, hand)
    return among(useful, unseen) << _WIDTH_BITS | among(useful & (held[1] | held[2]), unseen) << 8
