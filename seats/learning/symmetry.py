"""The same decision with its suits exchanged and its ranks mirrored, as more to learn from."""

from itertools import permutations

import numpy as np

from rules.actions import ACTIONS
from rules.tiles import KINDS, RANKS, TILES
from seats.learning.encoder import PLANES, SIZE, Array

_SUITS = np.arange(3 * RANKS).reshape(3, RANKS)
# [symmetry, kind]: what the kind turns into.
_KINDS = np.array(
    [
        [*_SUITS[list(order), ::direction].flat, *range(_SUITS.size, KINDS)]
        for order in permutations(range(3))
        for direction in (1, -1)
    ]
)
_NUMBER = {(action.kind, frozenset(action.tiles)): n for n, action in enumerate(ACTIONS)}
_ACTIONS = np.array(
    [
        [
            _NUMBER[action.kind, frozenset(TILES[kinds[t]] for t in action.tiles)]
            for action in ACTIONS
        ]
        for kinds in _KINDS
    ]
)
_ACTION_FROM = _ACTIONS.argsort(1)
_BYTE_FROM = np.array(
    [
        [*(np.arange(PLANES)[:, None] * KINDS + source).flat, *range(PLANES * KINDS, SIZE)]
        for source in _KINDS.argsort(1)
    ]
)


def augment(
    observations: Array, masks: Array, actions: Array, rng: np.random.Generator
) -> tuple[Array, Array, Array]:
    """New arrays, each row under one of the 12 symmetries, drawn at random."""
    symmetry = rng.integers(len(_KINDS), size=len(actions))
    return (
        np.take_along_axis(observations, _BYTE_FROM[symmetry], 1),
        np.take_along_axis(masks, _ACTION_FROM[symmetry], 1),
        _ACTIONS[symmetry, actions],
    )
