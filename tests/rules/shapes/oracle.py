"""Shapes by brute force, straight from the definitions. Tiles are the numbers 0 to 33."""

from collections import Counter
from functools import cache
from itertools import combinations_with_replacement, product

SETS = [(n,) * 3 for n in range(34)] + [(n, n + 1, n + 2) for n in range(27) if n % 9 < 7]


def readings(tiles):
    """Every choice of sets and a pair that is exactly these tiles."""
    found, held = set(), Counter(tiles)

    def search(left, sets, candidates):
        if left.total() == 2:
            if len(left) == 1:
                found.add((tuple(sorted(sets)), min(left)))
            return
        for place, one in enumerate(candidates):
            if Counter(one) <= left:
                search(left - Counter(one), [*sets, one], candidates[place:])

    search(held, [], [one for one in SETS if all(held[n] >= one.count(n) for n in one)])
    return found


def _bits(counts):
    """One bit for each copy of each rank, so that set difference counts missing tiles."""
    return sum(((1 << count) - 1) << 4 * rank for rank, count in enumerate(counts))


@cache
def _shapes(ranks, sets, pairs):
    kinds = [one for one in SETS if one[-1] < ranks and (ranks == 9 or one[0] == one[1])]
    shapes = set()
    for chosen in combinations_with_replacement(kinds, sets):
        tiles = sum(chosen, ())
        counts = [tiles.count(rank) for rank in range(ranks)]
        if max(counts) <= 4:
            bits = _bits(counts)
            with_pair = (bits | 3 << 4 * rank + n for rank, n in enumerate(counts) if n <= 2)
            shapes.update(with_pair if pairs else [bits])
    return list(shapes)


@cache
def _missing(held, limits, sets, pairs):
    lacking, impossible = ~_bits(held), ~_bits(limits)
    shapes = _shapes(len(held), sets, pairs)
    return min([(s & lacking).bit_count() for s in shapes if not s & impossible], default=99)


def shanten(tiles, melded=()):
    """One less than the fewest tiles lacking for any complete hand that could exist."""
    suits = [range(start, min(start + 9, 34)) for start in (0, 9, 18, 27)]
    held = [tuple(tiles.count(n) for n in suit) for suit in suits]
    limits = [tuple(4 - melded.count(n) for n in suit) for suit in suits]
    sets = len(tiles) // 3
    return -1 + min(
        sum(_missing(held[n], limits[n], share[n], n == paired) for n in range(4))
        for share in product(range(sets + 1), repeat=4)
        if sum(share) == sets
        for paired in range(4)
    )


def useful_tiles(tiles, melded=()):
    now = shanten(tiles, melded)
    possible = [n for n in range(34) if tiles.count(n) + melded.count(n) < 4]
    return tuple(n for n in possible if shanten([*tiles, n], melded) < now)
