"""A batch of observations, scaled and laid out for a network. Nothing here is learned."""

from typing import Any, NamedTuple

import numpy as np

from rules.tiles import COPIES, DRAGONS, KINDS, PLACE_IN_SUIT, TILES, WINDS
from seats.learning.encoder import OWN_FACTS, OWN_PLANES, PLANES, SEAT_FACTS, SEAT_PLANES, Array
from seats.learning.outlook import outlooks

_OWN = len(OWN_PLANES)
_PLACE = np.eye(6)[list(PLACE_IN_SUIT)]
_IS_DRAGON = np.array([tile in DRAGONS for tile in TILES])
_WIND = np.array([tile - WINDS[0] if tile in WINDS else -1 for tile in TILES])
_FADING = (0.7 ** np.arange(256)).astype(np.float32)
_SEAT_SCALE = np.array([10, 3, 3, 2, 4, 2, 1])


class Inputs(NamedTuple):
    """numpy's arrays or, in training, PyTorch's. A choice is a legal action of one observation."""

    kinds: Any
    """[observation, kind, input]"""
    facts: Any
    """[observation, input]"""
    owner: Any
    """[choice]: its observation. Choices are in the order of `mask.nonzero()`."""
    action: Any
    """[choice]: its place in `ACTIONS`."""
    tile: Any
    """[choice]: the kind that it is about."""
    outlook: Any
    """[choice, input]: what it is, and how near it leaves the hand."""
    useful: Any
    """[choice, kind]: the unseen copies of the kinds that would then bring the hand nearer."""
    nearest: Any
    """[observation]: a win, or else its choice that leaves the hand nearest and widest."""

    def of(self, observations: Array, choices: Array) -> "Inputs":
        """Only these, in numpy. The choices must follow their observations, with each `nearest`."""
        row, place = np.empty(len(self.facts), np.int64), np.empty(len(self.owner), np.int64)
        row[observations], place[choices] = np.arange(len(observations)), np.arange(len(choices))
        by_choice = ("action", "tile", "outlook", "useful")
        return Inputs(
            kinds=self.kinds.take(observations, 0),
            facts=self.facts.take(observations, 0),
            owner=row[self.owner[choices]],
            nearest=place[self.nearest[observations]],
            **{name: getattr(self, name).take(choices, 0) for name in by_choice},
        )


def inputs_of(observations: Array, masks: Array) -> Inputs:
    count = len(observations)
    planes = observations[:, : PLANES * KINDS].reshape(count, PLANES, KINDS)
    facts = observations[:, PLANES * KINDS :]
    own = dict(zip(OWN_FACTS, facts.T, strict=False))
    of_seats = facts[:, len(OWN_FACTS) :].reshape(count, 4, len(SEAT_FACTS))
    hand, offer = planes[:, 0], planes[:, 2]
    by_seat = planes[:, _OWN:].reshape(count, 4, len(SEAT_PLANES), KINDS)
    thrown, last, melded = by_seat.transpose(2, 0, 1, 3)
    seen = hand + thrown.sum(1) + melded.sum(1) + offer * own["robbing"][:, None]
    unseen = np.maximum(COPIES - seen.astype(np.int64), 0)

    lately = _FADING[of_seats[..., :1] - last] * (last > 0)
    tai = _IS_DRAGON * 1.0 + sum(
        own[wind][:, None] == _WIND for wind in ("seat_wind", "round_wind")
    )
    kinds = [
        hand[:, None] > np.arange(COPIES)[:, None],
        planes[:, 1:_OWN],
        thrown / 2,
        lately,
        melded / 2,
        np.stack([unseen / COPIES, unseen == 0, tai], 1),
        np.broadcast_to(_PLACE.T, (count, *_PLACE.T.shape)),
    ]
    melds = of_seats[..., 1] + of_seats[..., 2]
    general = [
        np.stack([own["live"] / 60, np.minimum(own["live"], 12) / 12], 1),
        np.minimum(own["streak"], 8)[:, None] / 4,
        own["dealer"][:, None] == np.arange(4),
        own["offered_by"][:, None] == np.arange(4),
        facts[:, OWN_FACTS.index("robbing") : len(OWN_FACTS)],
        (of_seats / _SEAT_SCALE).reshape(count, -1),
        melds == 0,
    ]
    owner, action = masks.nonzero()
    return Inputs(
        np.concatenate(kinds, 1, dtype=np.float32).transpose(0, 2, 1),
        np.concatenate(general, 1, dtype=np.float32),
        owner,
        action,
        *outlooks(hand, offer, unseen, own["swapping_barred"], owner, action),
    )
