"""Concealed tiles, kept in the form that the shanten tables take."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import FrozenInstanceError
from itertools import chain, compress, repeat

from rules.notation.tiles import Tiles, format_tiles, parse_tiles
from rules.shapes.tables import PLACE_VALUE
from rules.tiles import COPIES, HAND_SIZE, KINDS, TILES, Tile

_SUIT_OF = tuple(tile.suit for tile in TILES)


class Hand:
    """Up to 17 concealed tiles, such as ``Hand("123m 55p EEE")``. Immutable; iterates in order."""

    __slots__ = ("counts", "key")

    counts: bytes
    """How many of each kind, indexed by `Tile`."""
    key: tuple[int, ...]
    """Each suit's number in the shanten tables, then the number of tiles. Internal."""

    def __new__(cls, tiles: Tiles = ()) -> Hand:
        return tiles if isinstance(tiles, Hand) else hand_of(parse_tiles(tiles))

    def plus(self, tile: Tile) -> Hand:
        """This hand with one more tile."""
        counts, key = bytearray(self.counts), [*self.key]
        if tile >= KINDS or counts[tile] == COPIES or key[4] > HAND_SIZE:
            raise ValueError(f"{self} has no room for {tile}")
        counts[tile] += 1
        key[_SUIT_OF[tile]] += PLACE_VALUE[tile]
        key[4] += 1
        return _make(counts, key)

    def minus(self, *tiles: Tile) -> Hand:
        """This hand without some of its tiles."""
        counts, key = bytearray(self.counts), [*self.key]
        for tile in tiles:
            if tile >= KINDS or not counts[tile]:
                raise ValueError(f"{self} has no {tile} to give")
            counts[tile] -= 1
            key[_SUIT_OF[tile]] -= PLACE_VALUE[tile]
            key[4] -= 1
        return _make(counts, key)

    def kinds(self) -> tuple[Tile, ...]:
        """One of each kind held."""
        return tuple(compress(TILES, self.counts))

    def __iter__(self) -> Iterator[Tile]:
        return chain.from_iterable(map(repeat, TILES, self.counts))

    def __len__(self) -> int:
        return self.key[4]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Hand) and self.counts == other.counts

    def __hash__(self) -> int:
        return hash(self.counts)

    def __setattr__(self, name: str, value: object) -> None:
        raise FrozenInstanceError("a Hand cannot be changed")

    def __reduce__(self) -> tuple[type[Hand], tuple[str]]:
        return Hand, (str(self),)

    def __str__(self) -> str:
        return format_tiles(self)

    def __repr__(self) -> str:
        return f"Hand({str(self)!r})"


_blank = object.__new__
_set_counts, _set_key = Hand.__dict__["counts"].__set__, Hand.__dict__["key"].__set__


def _make(counts: bytearray, key: list[int]) -> Hand:
    hand = _blank(Hand)
    _set_counts(hand, b"" + counts)  # half the time of bytes(counts)
    _set_key(hand, tuple(key))
    return hand


def hand_of(tiles: tuple[Tile, ...] | list[Tile]) -> Hand:
    """`Hand(tiles)` for tiles that need no parsing."""
    if len(tiles) > HAND_SIZE + 1:
        raise ValueError(f"{len(tiles)} tiles are too many: a hand has at most {HAND_SIZE + 1}")
    counts, key = bytearray(KINDS), [0, 0, 0, 0, len(tiles)]
    for tile in tiles:
        if tile >= KINDS:
            raise ValueError(f"{tile} is a flower, which never stays in a hand")
        counts[tile] += 1
        key[_SUIT_OF[tile]] += PLACE_VALUE[tile]
    if max(counts) > COPIES:
        raise ValueError(f"a fifth copy of {TILES[counts.index(max(counts))]}: there are only four")
    return _make(counts, key)
