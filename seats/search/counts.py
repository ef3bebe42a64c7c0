"""A count from 0 to 7 for each kind, as three sets of kinds: its ones, twos and fours.

Summing over a set of kinds then takes three instructions, where an array takes a loop.
"""

import numpy as np

from rules.tiles import COPIES, KINDS
from seats.search.compiled import Array, kernel, large_kernel
from seats.search.shapes import count_of

Counts = tuple[int, int, int]
LOG_OF = np.log1p(np.arange(COPIES * KINDS + 1))
"""[number of tiles]: the log of one more."""


@large_kernel
def counts_in(array: Array) -> Counts:
    ones = twos = fours = 0
    for tile in range(KINDS):
        count = int(array[tile])
        ones |= (count & 1) << tile
        twos |= (count >> 1 & 1) << tile
        fours |= (count >> 2 & 1) << tile
    return ones, twos, fours


@kernel
def among(kinds: int, counts: Counts) -> int:
    ones, twos, fours = counts
    return count_of(kinds & ones) + 2 * count_of(kinds & twos) + 4 * count_of(kinds & fours)


@kernel
def one_more(counts: Counts, tile: int) -> Counts:
    ones, twos, fours = counts
    return ones ^ 1 << tile, twos ^ ones & 1 << tile, fours ^ ones & twos & 1 << tile


@kernel
def one_less(counts: Counts, tile: int) -> Counts:
    ones, twos, fours = counts
    return ones ^ 1 << tile, twos ^ ~ones & 1 << tile, fours ^ ~ones & ~twos & 1 << tile
