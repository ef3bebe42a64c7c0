"""How near each legal action leaves the hand: a fixed first layer, for a whole batch at once."""

import numpy as np

from rules.actions import ACTIONS
from rules.shapes import tables
from rules.tiles import COPIES, KINDS, RANKS, TILES
from seats.learning.encoder import Array

_KINDS_OF_ACTION = ("discard", "kong", "chi", "pong", "win", "pass")
_DISCARD, _KONG, _CHI, _PONG, _WIN, _PASS = range(len(_KINDS_OF_ACTION))
_KIND = np.array([_KINDS_OF_ACTION.index(action.kind) for action in ACTIONS])
_NAMED = np.array([[tile in action.tiles for tile in TILES] for action in ACTIONS], np.int64)

_SUIT = np.array([tile.suit for tile in TILES])
_STEP = np.array(tables.PLACE_VALUE)
_TO_NUMBERS = _STEP[:, None] * (_SUIT[:, None] == np.arange(4))
_START = np.array([0, 0, 0, len(tables.SUIT)])
_PROFILE = np.frombuffer(tables.SUIT + tables.HONOUR, np.uint8)
_MERGED, _SHANTEN = np.array(tables.MERGED, np.int16), np.array(tables.SHANTEN, np.int8)
_RANK = np.array([-RANKS if tile.is_honour else tile.rank for tile in TILES])
_STARTS_RUN = (_RANK[:-2] > 0) & (_RANK[:-2] <= RANKS - 2)
_FURTHEST = 5


def outlooks(
    hands: Array, offers: Array, unseen: Array, bars_swaps: Array, owner: Array, action: Array
) -> tuple[Array, Array, Array, Array]:
    """The fields `tile`, `outlook`, `useful` and `nearest` of `Inputs`."""
    kind, named, offer, unseen = _KIND[action], _NAMED[action], offers[owner], unseen[owner]
    hand = hands[owner].astype(np.int64)
    hand -= named * np.where((kind == _KONG)[:, None], hand, 1)
    hand -= 2 * offer * (kind == _PONG)[:, None]
    # After a claim or a self-drawn win there is a tile too many, and the best discard counts.
    if (over := np.flatnonzero(hand.sum(1) % 3 == 2)).size:
        barred = (offer[over] | _ends_run(named[over] > 0)) * bars_swaps[owner[over], None]
        hand[over] = _after_best_discard(hand[over], barred, unseen[over])
    away, useful = _shanten_and_useful(hand)
    copies = useful * unseen
    total = copies.sum(1)

    starts = np.flatnonzero(np.diff(owner, prepend=-1))
    group = np.cumsum(np.diff(owner, prepend=-1) > 0) - 1
    behind = away - np.minimum.reduceat(away, starts)[group]
    widest = np.maximum.reduceat(total * (behind == 0), starts)[group]
    measures = [
        total / 30,
        np.log1p(total) / 3,
        np.log((total + 1) / (widest + 1)) * (behind == 0) * 2,
        (total == widest) & (behind == 0),
        (copies * (hand >= 2)).sum(1) / 6,
        (copies * _ends_run(hand > 0)).sum(1) / 15,
        (hand == 2).sum(1) / 3,
        (hand >= 3).sum(1) / 2,
    ]
    outlook = [
        kind[:, None] == np.arange(len(_KINDS_OF_ACTION)),
        np.minimum(away, _FURTHEST)[:, None] == np.arange(_FURTHEST + 1),
        behind[:, None] > np.arange(2),
        np.stack(measures, 1),
    ]
    tile = np.where(offer.any(1), offer.argmax(1), named.argmax(1))
    nearest = np.lexsort((-total, away, kind != _WIN, owner))[starts]
    return (
        tile,
        np.concatenate(outlook, 1, dtype=np.float32),
        (copies / COPIES).astype(np.float32),
        nearest,
    )


def _shanten_and_useful(hands: Array) -> tuple[Array, Array]:
    numbers, size = hands @ _TO_NUMBERS + _START, hands.sum(1)
    own = _PROFILE[numbers]
    rest = _MERGED[_MERGED[own[:, [1, 2, 3, 0]], own[:, [2, 3, 0, 1]]], own[:, [3, 0, 1, 2]]]
    away = _SHANTEN[size, _MERGED[rest[:, 0], own[:, 0]]]
    drawn = _PROFILE[numbers[:, _SUIT] + _STEP * (hands < COPIES)]
    return away, _SHANTEN[size[:, None], _MERGED[rest[:, _SUIT], drawn]] < away[:, None]


def _after_best_discard(hands: Array, barred: Array, unseen: Array) -> Array:
    which, tile = np.nonzero(hands)
    after = hands[which] - np.eye(KINDS, dtype=np.int64)[tile]
    away, useful = _shanten_and_useful(after)
    order = np.lexsort((-(useful * unseen[which]).sum(1), away, barred[which, tile], which))
    best: Array = after[order[np.flatnonzero(np.diff(which, prepend=-1))]]
    return best


def _ends_run(held: Array) -> Array:
    low, middle, high = held[:, :-2], held[:, 1:-1], held[:, 2:]
    ends = np.zeros_like(held)
    ends[:, :-2] |= middle & high & _STARTS_RUN
    ends[:, 1:-1] |= low & high & _STARTS_RUN
    ends[:, 2:] |= low & middle & _STARTS_RUN
    return ends
