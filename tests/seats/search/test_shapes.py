"""The kernels' shanten against that of `rules`."""

import random

import numpy as np
import pytest

from rules import shanten, useful_tiles
from rules.shapes.hand import hand_of
from rules.tiles import TILES
from seats.search import shapes
from seats.search.shapes import TABLES, as_array

POOLS = TILES, TILES[:9], TILES[7:12] + TILES[25:], TILES[27:]
"""The narrow ones give ready hands, complete hands and four of a kind."""


def hands(size):
    rng = random.Random(size)
    return [hand_of(rng.sample([*pool] * 4, size)) for pool in POOLS for _ in range(60)]


def kinds(mask):
    return {tile for tile in TILES if mask >> tile & 1}


@pytest.mark.parametrize("size", [1, 4, 7, 10, 13, 16])
def test_a_hand_about_to_draw(size):
    for hand in hands(size):
        assert shapes.shanten(TABLES, as_array(hand)) == shanten(hand)
        assert kinds(shapes.useful_kinds(TABLES, as_array(hand))) == set(useful_tiles(hand))


@pytest.mark.parametrize("size", [2, 5, 8, 11, 14, 17])
def test_a_hand_about_to_discard(size):
    for hand in hands(size):
        after = {tile: shanten(hand.minus(tile)) for tile in TILES if tile in hand}
        best = {tile for tile, left in after.items() if left == min(after.values())}
        assert shapes.shanten(TABLES, as_array(hand)) == shanten(hand)
        assert kinds(shapes.spare_kinds(TABLES, as_array(hand))) == best


def test_a_change_gives_the_array_of_the_changed_hand():
    for hand in hands(17):
        array, tile = as_array(hand), max(tile for tile in TILES if tile in hand)
        shapes.change(array, int(tile), -1)
        assert array.tolist() == as_array(hand.minus(tile)).tolist()
        shapes.change(array, int(tile), 1)
        assert array.tolist() == as_array(hand).tolist()


def test_count_among_sums_the_kinds_in_the_mask():
    assert shapes.count_among(1 | 1 << 5 | 1 << 33, np.arange(100, 134)) == 100 + 105 + 133
