"""The critic's network, which runs on numpy's arrays and, to learn, on PyTorch's.

From a position it gives each seat's expected payment, and what each kind of surprise would add to
it. The surprises have a mean of zero, and so has the luck, however poor the network is.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from seats.learning.networks import relu
from seats.vector.critic_inputs import POSITION
from seats.vector.surprises import SURPRISE


def layer_shapes(*hidden: int) -> list[tuple[int, int]]:
    return [*pairwise((POSITION.itemsize // 4, *hidden, 4 * (1 + SURPRISE.itemsize // 4)))]


def appraise(weights: Sequence[Any], positions: Any, surprises: Any) -> tuple[Any, Any]:
    """The value before the draw and the draw's luck, each [row, seat from the one that draws].

    `weights` holds each layer's matrix and then its bias.
    """
    units = positions
    for layer in range(0, len(weights), 2):
        units = (relu(units) if layer else units) @ weights[layer]
        units += weights[layer + 1]
    prices = units[:, 4:].reshape(len(units), 4, -1)
    return units[:, :4], (prices * surprises[:, None]).sum(-1)
