"""A view as numbers. docs/learning.md lays them out; any change to them needs a new `VERSION`.

Seats are counted from the viewer: itself, the next, the one across, the previous.
"""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rules import Meld, Tile, View
from rules.actions import ACTIONS
from rules.tiles import KINDS, PLANTS, SEASONS, TILES

Array = NDArray[Any]

VERSION = 1

# An observation is planes with a byte for each kind of tile, and then facts of a byte each.
OWN_PLANES = ("hand", "drawn", "offer", "missed_pongs")
SEAT_PLANES = ("discards", "last_discarded", "melded")
OWN_FACTS = (
    "live", "seat_wind", "round_wind", "dealer", "streak", "offered_by", "robbing", "missed_win",
    "has_flowers", "missed_win_bars", "swapping_barred", "robbing_kong",
)  # fmt: skip
SEAT_FACTS = ("discards", "chis", "pongs", "concealed_kongs", "flowers", "own_flowers", "dead_hand")

PLANES = len(OWN_PLANES) + 4 * len(SEAT_PLANES)
FACTS = len(OWN_FACTS) + 4 * len(SEAT_FACTS)
SIZE = PLANES * KINDS + FACTS
MOST = 255

ACTION_NUMBER = {action: number for number, action in enumerate(ACTIONS)}

_NOTHING = bytes(KINDS)
_ONLY = {tile: bytes(kind == tile for kind in TILES) for tile in TILES} | {None: _NOTHING}
_FROM = [[(seat + step) % 4 for step in range(4)] for seat in range(4)]


def encode(view: View) -> Array:
    """`SIZE` bytes, of type uint8."""
    seat, offer, rules, wind = view.seat, view.offer, view.rules, view.seat_wind
    missed = view.missed_pongs
    planes = [
        view.hand.counts,
        _ONLY[view.drawn],
        _ONLY[offer.tile] if offer else _NOTHING,
        _counts(missed) if missed else _NOTHING,
    ]
    facts = [
        bytes((
            view.live, wind, view.round_wind, (view.dealer - seat) % 4, min(view.streak, MOST),
            (offer.seat - seat) % 4 if offer else 0, offer.robbing if offer else 0, view.missed_win,
            rules.flowers, rules.missed_win_bars, rules.swapping_barred, rules.robbing_kong,
        ))
    ]  # fmt: skip
    discards, melds, flowers, dead_hands = view.discards, view.melds, view.flowers, view.dead_hands
    for other in _FROM[seat]:
        own_planes, own_facts = _on_the_table(
            discards[other],
            melds[other],
            flowers[other],
            (wind + other - seat) % 4,
            dead_hands[other],
        )
        planes.append(own_planes)
        facts.append(own_facts)
    return np.frombuffer(bytearray().join(planes + facts), np.uint8)


def action_mask(view: View) -> Array:
    """1 for each legal one of `ACTIONS`, of type int8."""
    mask = bytearray(len(ACTIONS))
    for action in view.legal:
        mask[ACTION_NUMBER[action]] = 1
    return np.frombuffer(mask, np.int8)


# From one decision to the next, only one seat's part changes.
@lru_cache(maxsize=1024)
def _on_the_table(
    discards: tuple[Tile, ...],
    melds: tuple[Meld, ...],
    flowers: tuple[Tile, ...],
    wind: int,
    dead: bool,
) -> tuple[bytes, bytes]:
    thrown, last = bytearray(KINDS), bytearray(KINDS)
    for place, tile in enumerate(discards, 1):
        thrown[tile] += 1
        last[tile] = place
    melded, kinds = _melded(melds)
    own_flowers = (SEASONS[wind] in flowers) + (PLANTS[wind] in flowers)
    return b"".join((thrown, last, melded)), bytes(
        (len(discards), *kinds, len(flowers), own_flowers, dead)
    )


@lru_cache(maxsize=1024)
def _melded(melds: tuple[Meld, ...]) -> tuple[bytes, tuple[int, int, int]]:
    kinds = [meld.kind for meld in melds]
    chis, concealed = kinds.count("chi"), kinds.count("concealed_kong")
    tiles = tuple(tile for meld in melds for tile in meld.tiles)
    return _counts(tiles), (chis, len(kinds) - chis - concealed, concealed)


def _counts(tiles: tuple[Tile, ...]) -> bytes:
    counts = bytearray(KINDS)
    for tile in tiles:
        counts[tile] += 1
    return bytes(counts)
