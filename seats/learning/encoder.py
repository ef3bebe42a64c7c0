"""A view as numbers. docs/environments.md lays them out; any change needs a new `VERSION`.

Seats are counted from the viewer: itself, the next, the one across, the previous.
Rules with 報聽 add to the end of an observation and of a mask. A network reads what comes before.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rules import Action, Meld, Rules, Tile, View
from rules.actions import ACTIONS, NUMBERED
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
_PONGS = SEAT_FACTS.index("pongs")
_FACT_OF_MELD = {kind: SEAT_FACTS.index(f"{kind}s") for kind in ("chi", "concealed_kong")}
_BYTE, _FLAG = np.dtype(np.uint8), np.dtype(np.int8)
_NO_ACTIONS = bytearray(len(ACTIONS)), bytearray(len(NUMBERED))
_joined, _new_array = bytearray().join, np.ndarray


def actions_under(rules: Rules) -> tuple[Action, ...]:
    return NUMBERED if rules.declaring_ready else ACTIONS


def size_under(rules: Rules) -> int:
    return SIZE + 4 * rules.declaring_ready


def for_network(observation: Array, mask: Array) -> tuple[Array, Array]:
    """A network chooses the discard, and `or_declared` whether it declares 報聽."""
    return observation[..., :SIZE], mask[..., : len(ACTIONS)]


def encode(view: View) -> Array:
    """A view as an observation: an array of `SIZE` bytes, of type uint8.

    Under rules with 報聽, four more bytes say who has declared it.

    >>> observation = encode(Game.deal(seed=7).view("E"))
    >>> observation.shape, int(observation[:34].sum())  # the first plane counts the hand
    ((584,), 17)
    """
    return HandEncoder(view).encode(view)


def action_mask(view: View) -> Array:
    """An int8 array with a 1 for each of `ACTIONS` that is legal, and a 0 for the others.

    Under rules with 報聽, the 34 declarations follow.

    >>> view = Game.deal(seed=7).view("E")
    >>> {ACTIONS[number] for number in action_mask(view).nonzero()[0]} == set(view.legal)
    True
    """
    mask = _NO_ACTIONS[view.rules.declaring_ready].copy()
    for action in view.legal:
        mask[action.number] = 1
    return _new_array(len(mask), _FLAG, mask)


class HandEncoder:
    """Encodes the views of one hand, in any order, working out only what changed since the last."""

    def __init__(self, view: View) -> None:
        rules = view.rules
        # As `OWN_FACTS`, with 0 for what changes.
        self._own_facts = bytearray((
            0, 0, view.round_wind, 0, min(view.streak, MOST), 0, 0, 0,
            rules.flowers, rules.missed_win_bars, rules.swapping_barred, rules.robbing_kong,
        ))  # fmt: skip
        self._places = [Place((view.seat_wind + seat - view.seat) % 4) for seat in range(4)]
        planes = [place.planes for place in self._places] * 2
        facts = [place.facts for place in self._places] * 2
        self._parts: list[list[bytes | bytearray]] = [
            [_NOTHING, *planes[n : n + 4], self._own_facts, *facts[n : n + 4]] for n in range(4)
        ]
        """For each viewer, the pieces of its observation. The buffers are shared."""
        self._melds: object = None
        self._flowers: object = None
        self._dead_hands: object = None

    def encode(self, view: View) -> Array:
        (
            seat, _, hand, drawn, offer, melds, discards, flowers, dead_hands,
            live, missed_win, missed_pongs, wind, _, dealer, _, _, rules, _, declared,
        ) = view  # fmt: skip
        east, south, west, north = places = self._places
        if melds is not self._melds:
            self._melds = melds
            for number, place in enumerate(places):
                if melds[number] is not place.melds:
                    place.set_melds(melds[number])
        if flowers is not self._flowers:
            self._flowers = flowers
            for number, place in enumerate(places):
                if flowers[number] is not place.flowers:
                    place.set_flowers(flowers[number])
        if dead_hands is not self._dead_hands:
            self._dead_hands = dead_hands
            east.facts[6], south.facts[6], west.facts[6], north.facts[6] = dead_hands
        # Nearly every view has a new discard, so this loop is written out.
        of_east, of_south, of_west, of_north = discards
        if of_east is not east.discards:
            east.set_discards(of_east)
        if of_south is not south.discards:
            south.set_discards(of_south)
        if of_west is not west.discards:
            west.set_discards(of_west)
        if of_north is not north.discards:
            north.set_discards(of_north)

        parts, facts = self._parts[seat], self._own_facts
        missed = _counts(missed_pongs) if missed_pongs else _NOTHING
        facts[0], facts[1], facts[3], facts[7] = live, wind, (dealer - seat) % 4, missed_win
        if offer:
            offered, facts[5], facts[6] = _ONLY[offer.tile], (offer.seat - seat) % 4, offer.robbing
        else:
            offered, facts[5], facts[6] = _NOTHING, 0, 0
        parts[0] = hand.counts + _ONLY[drawn] + offered + missed
        observation = _joined(parts)
        if rules.declaring_ready:
            observation += bytes(declared[seat:] + declared[:seat])
        return _new_array(len(observation), _BYTE, observation)


class Place:
    """What lies before one seat, and the same as `SEAT_PLANES` and `SEAT_FACTS`."""

    __slots__ = ("discards", "facts", "flowers", "melds", "planes", "wind")

    def __init__(self, wind: int) -> None:
        self.wind = wind
        self.discards: tuple[Tile, ...] = ()
        self.flowers: tuple[Tile, ...] = ()
        self.melds: tuple[Meld, ...] = ()
        self.planes, self.facts = bytearray(len(SEAT_PLANES) * KINDS), bytearray(len(SEAT_FACTS))

    def set_discards(self, discards: tuple[Tile, ...]) -> None:
        planes, count = self.planes, len(self.discards)
        if discards[:count] != self.discards:
            planes[: 2 * KINDS], count = _NOTHING * 2, 0
        for tile in discards[count:]:
            count += 1
            planes[tile] += 1
            planes[KINDS + tile] = count
        self.discards, self.facts[0] = discards, count

    def set_melds(self, melds: tuple[Meld, ...]) -> None:
        planes, facts, count = self.planes, self.facts, len(self.melds)
        if melds[:count] != self.melds:
            planes[2 * KINDS :], facts[1:4], count = _NOTHING, bytes(3), 0
        for meld in melds[count:]:
            facts[_FACT_OF_MELD.get(meld.kind, _PONGS)] += 1
            for tile in meld.tiles:
                planes[2 * KINDS + tile] += 1
        self.melds = melds

    def set_flowers(self, flowers: tuple[Tile, ...]) -> None:
        own = (SEASONS[self.wind] in flowers) + (PLANTS[self.wind] in flowers)
        self.flowers, self.facts[4], self.facts[5] = flowers, len(flowers), own


def _counts(tiles: tuple[Tile, ...]) -> bytes:
    counts = bytearray(KINDS)
    for tile in tiles:
        counts[tile] += 1
    return bytes(counts)
