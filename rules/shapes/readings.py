"""Every way to read concealed tiles as sets and a pair."""

from collections.abc import Iterator
from typing import NamedTuple

from rules.shapes.hand import Hand
from rules.tiles import TILES, Tile, starts_run

Set = tuple[Tile, ...]


class Reading(NamedTuple):
    sets: tuple[Set, ...]
    pair: Tile


def readings(hand: Hand) -> list[Reading]:
    """Each distinct reading once; none if the hand is not complete."""
    return [
        Reading(sets, pair)
        for pair in hand.kinds()
        if hand.counts[pair] >= 2
        for sets in _as_sets(list(hand.minus(pair, pair)))
    ]


def _as_sets(tiles: list[Tile]) -> Iterator[tuple[Set, ...]]:
    if not tiles:
        yield ()
        return
    # The lowest kind goes into at most one triplet, and every other copy begins a run.
    lowest = tiles[0]
    copies = tiles.count(lowest)
    for triplets in range(copies // 3 + 1):
        runs = copies - 3 * triplets
        if runs and not starts_run(lowest):
            continue
        sets = ((lowest,) * 3,) * triplets + (TILES[lowest : lowest + 3],) * runs
        rest = tiles[copies:]
        followers = TILES[lowest + 1 : lowest + 3]
        if all(rest.count(tile) >= runs for tile in followers):
            for tile in followers * runs:
                rest.remove(tile)
            yield from (sets + more for more in _as_sets(rest))
