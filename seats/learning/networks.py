"""The networks, each written once: they run on numpy's arrays to play, and on PyTorch's to learn.

A network gives an advantage for each choice, and a worth for each observation. A choice's value
is that worth plus how far its advantage falls short of the best; a softmax over the advantages
of the legal actions gives the move probabilities.
"""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from rules.actions import ACTIONS, PASS
from rules.tiles import KINDS, TILES
from seats.learning.encoder import ACTION_NUMBER, SIZE, Array
from seats.learning.inputs import Inputs, inputs_of

Weights = Mapping[str, Any]
Shapes = dict[str, tuple[int, ...]]
Dropout = Callable[[Any], Any]


class Network(NamedTuple):
    shapes: Callable[[], Shapes]
    run: Callable[[Weights, Inputs, Dropout], tuple[Any, Any]]
    dropout: float
    """The share of units that training drops."""


def no_dropout(units: Any) -> Any:
    return units


def _relu(units: Any) -> Any:
    return np.maximum(units, 0) if isinstance(units, np.ndarray) else units.relu()


def _rows(table: Any, rows: Any) -> Any:
    # PyTorch's plain indexing is slower, and its gradient does not repeat on several threads.
    return table[rows] if isinstance(table, np.ndarray) else table.index_select(0, rows)


def _layer(w: Weights, name: str, inputs: Any) -> Any:
    return inputs @ w[name] + w[f"{name}_bias"]


def _with_biases(layers: Shapes) -> Shapes:
    return layers | {f"{name}_bias": shape[1:] for name, shape in layers.items()}


@cache
def _widths() -> tuple[int, int, int]:
    """Of the inputs for a kind, an observation and a choice."""
    observation, mask = np.zeros((1, SIZE), np.uint8), np.zeros((1, len(ACTIONS)), np.int8)
    observation[0, 0] = mask[0, ACTION_NUMBER[PASS]] = 1
    inputs = inputs_of(observation, mask)
    return inputs.kinds.shape[-1], inputs.facts.shape[-1], inputs.outlook.shape[-1]


_HIDDEN = 120


def _dense_shapes() -> Shapes:
    of_kind, of_facts, _ = _widths()
    layers: Shapes = {
        "first": (KINDS * of_kind, _HIDDEN),
        "second": (_HIDDEN, _HIDDEN),
        "third": (_HIDDEN, _HIDDEN),
        "advantage": (_HIDDEN, len(ACTIONS)),
        "worth": (_HIDDEN, 1),
    }
    return _with_biases(layers) | {"facts": (of_facts, _HIDDEN)}


def _dense(w: Weights, inputs: Inputs, drop: Dropout) -> tuple[Any, Any]:
    """The reference: three hidden layers, from the observation alone."""
    flat = inputs.kinds.reshape(len(inputs.kinds), -1)
    units = drop(_relu(_layer(w, "first", flat) + inputs.facts @ w["facts"]))
    for name in ("second", "third"):
        units = drop(_relu(_layer(w, name, units)))
    advantages = _layer(w, "advantage", units)
    return advantages[inputs.owner, inputs.action], _layer(w, "worth", units)[:, 0]


_CHANNELS, _WHOLE, _CHOICE, _WAIT, _BLOCKS = 32, 64, 64, 8, 2


def _suits_shapes() -> Shapes:
    of_kind, of_facts, of_choice = _widths()
    layers: Shapes = {
        "kind": (of_kind, _CHANNELS),
        "facts": (of_facts, _WHOLE),
        "wait": (_CHANNELS, _WAIT),
        "outlook": (of_choice, _CHOICE),
        "choice": (_CHOICE, _CHOICE),
        "advantage": (_CHOICE, 1),
        "prospect": (of_choice, _WHOLE),
        "worth": (_WHOLE, 1),
    }
    links: Shapes = {
        "tile_to_choice": (_CHANNELS, _CHOICE),
        "whole_to_choice": (_WHOLE, _CHOICE),
        "wait_to_choice": (_WAIT, _CHOICE),
        "whole_to_prospect": (_WHOLE, _WHOLE),
    }
    for block in range(_BLOCKS):
        layers |= {f"spread{block}": (_WHOLE, _CHANNELS), f"whole{block}": (_CHANNELS, _WHOLE)}
        for side in ("own", "lower", "higher", "suit"):
            links[f"{side}{block}"] = (_CHANNELS, _CHANNELS)
    return _with_biases(layers) | links


def _suits(w: Weights, inputs: Inputs, drop: Dropout) -> tuple[Any, Any]:
    """A convolution along each suit, and then a small network for each choice and its outlook."""
    # [kind, observation, channel]: with kinds first, mixing them is one product for a whole batch.
    kinds = _relu(_layer(w, "kind", inputs.kinds.swapaxes(0, 1)))
    whole = _relu(_layer(w, "facts", inputs.facts))
    for block in range(_BLOCKS):
        of_suits = _mix(w["to_suits"], kinds) @ w[f"suit{block}"]
        mixed = kinds @ w[f"own{block}"]
        mixed += _mix(w["to_lower"], kinds @ w[f"lower{block}"])
        mixed += _mix(w["to_higher"], kinds @ w[f"higher{block}"])
        mixed += _mix(w["from_suits"], of_suits + _layer(w, f"spread{block}", whole))
        kinds = kinds + _relu(mixed)
        whole = whole + _relu(_layer(w, f"whole{block}", kinds.sum(0) / KINDS))
    of_waits = _rows(_layer(w, "wait", kinds).swapaxes(0, 1).reshape(len(whole), -1), inputs.owner)
    waits = (inputs.useful[:, None] @ of_waits.reshape(-1, KINDS, _WAIT))[:, 0] / 4
    own_tile = _rows(kinds.reshape(-1, _CHANNELS), inputs.tile * len(whole) + inputs.owner)
    choices = (
        _layer(w, "outlook", inputs.outlook)
        + own_tile @ w["tile_to_choice"]
        + _rows(whole @ w["whole_to_choice"], inputs.owner)
        + waits @ w["wait_to_choice"]
    )
    choices = _relu(_layer(w, "choice", drop(_relu(choices))))
    prospect = (
        _layer(w, "prospect", inputs.outlook[inputs.nearest]) + whole @ w["whole_to_prospect"]
    )
    return _layer(w, "advantage", choices)[:, 0], _layer(w, "worth", _relu(prospect))[:, 0]


def _mix(matrix: Any, kinds: Any) -> Any:
    return (matrix @ kinds.reshape(len(kinds), -1)).reshape(len(matrix), -1, _CHANNELS)


def _neighbours(step: int) -> Array:
    return np.array(
        [[not a.is_honour and a.suit == b.suit and b == a + step for b in TILES] for a in TILES]
    )


_IN_SUIT = np.array([[tile.suit == suit for tile in TILES] for suit in range(4)])
FIXED = {
    "to_lower": _neighbours(-1).astype(np.float32),
    "to_higher": _neighbours(1).astype(np.float32),
    "to_suits": (_IN_SUIT / 9).astype(np.float32),
    "from_suits": _IN_SUIT.T.astype(np.float32),
}
"""How the kinds lie beside each other. `run` needs these among its weights."""

NETWORKS = {
    "dense": Network(_dense_shapes, _dense, 0.1),
    "suits": Network(_suits_shapes, _suits, 0.0),
}
