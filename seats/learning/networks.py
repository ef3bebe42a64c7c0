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


class Reasons(NamedTuple):
    """What a network makes its advantages from, so that PPO can teach each part by itself.

    A danger is that an other seat can win on the tile, or that it gains by claiming it.
    """

    values: Any
    """[choice]: of the hand that it leaves, in usual wins, if no danger comes true."""
    odds: Any
    """[choice, other seat, danger]: the log odds that it does."""
    costs: Any
    """[choice, other seat, danger]: what is then lost."""


class Outputs(NamedTuple):
    advantages: Any
    """[choice]"""
    worth: Any
    """[observation]"""
    reasons: Reasons | None = None


class Network(NamedTuple):
    shapes: Callable[[], Shapes]
    read: Callable[[Array, Array], Inputs]
    """From observations and their masks."""
    run: Callable[[Weights, Inputs, Dropout], Outputs]
    dropout: float
    """The share of units that training drops."""
    looseness: float = 1.0
    """Multiplies `Policy.spread`, so that a level of `net` is about as careless with each."""


def no_dropout(units: Any) -> Any:
    return units


def relu(units: Any) -> Any:
    """In place."""
    return np.maximum(units, 0, out=units) if isinstance(units, np.ndarray) else units.relu_()


def _chance(odds: Any) -> Any:
    return np.tanh(odds / 2) / 2 + 0.5 if isinstance(odds, np.ndarray) else odds.sigmoid()


def _rows(table: Any, rows: Any) -> Any:
    # PyTorch's plain indexing is slower, and its gradient does not repeat on several threads.
    return table[rows] if isinstance(table, np.ndarray) else table.index_select(0, rows)


def _layer(w: Weights, name: str, inputs: Any) -> Any:
    units = inputs @ w[name]
    units += w[f"{name}_bias"]
    return units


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


def _dense(w: Weights, inputs: Inputs, drop: Dropout) -> Outputs:
    """The reference: three hidden layers, from the observation alone."""
    flat = inputs.kinds.reshape(len(inputs.kinds), -1)
    units = drop(relu(_layer(w, "first", flat) + inputs.facts @ w["facts"]))
    for name in ("second", "third"):
        units = drop(relu(_layer(w, name, units)))
    advantages = _layer(w, "advantage", units)
    return Outputs(advantages[inputs.owner, inputs.action], _layer(w, "worth", units)[:, 0])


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


def _suits(w: Weights, inputs: Inputs, drop: Dropout) -> Outputs:
    """A convolution along each suit, and then a small network for each choice and its outlook."""
    # [kind, observation, channel]: with kinds first, mixing them is one product for a whole batch.
    kinds = relu(_layer(w, "kind", inputs.kinds.swapaxes(0, 1)))
    whole = relu(_layer(w, "facts", inputs.facts))
    for block in range(_BLOCKS):
        of_suits = _mix(w["to_suits"], kinds) @ w[f"suit{block}"]
        mixed = kinds @ w[f"own{block}"]
        mixed += _mix(w["to_lower"], kinds @ w[f"lower{block}"])
        mixed += _mix(w["to_higher"], kinds @ w[f"higher{block}"])
        mixed += _mix(w["from_suits"], of_suits + _layer(w, f"spread{block}", whole))
        kinds = kinds + relu(mixed)
        whole = whole + relu(_layer(w, f"whole{block}", kinds.sum(0) / KINDS))
    of_waits = _rows(_layer(w, "wait", kinds).swapaxes(0, 1).reshape(len(whole), -1), inputs.owner)
    waits = (inputs.useful[:, None] @ of_waits.reshape(-1, KINDS, _WAIT))[:, 0] / 4
    own_tile = _rows(kinds.reshape(-1, _CHANNELS), inputs.tile * len(whole) + inputs.owner)
    choices = (
        _layer(w, "outlook", inputs.outlook)
        + own_tile @ w["tile_to_choice"]
        + _rows(whole @ w["whole_to_choice"], inputs.owner)
        + waits @ w["wait_to_choice"]
    )
    choices = relu(_layer(w, "choice", drop(relu(choices))))
    prospect = (
        _layer(w, "prospect", inputs.outlook[inputs.nearest]) + whole @ w["whole_to_prospect"]
    )
    worth = _layer(w, "worth", relu(prospect))
    return Outputs(_layer(w, "advantage", choices)[:, 0], worth[:, 0])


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

_READER, _TABLE, _FIRST, _SECOND = 24, 32, 64, 32
_RARE, _RISK_SCALE = 3.5, 10
"""They bring a danger's log odds near 0, and its chance near 1."""
_CORRECTING, _TIE_BREAK = 3, 2e-4
SHARPNESS = 70
"""In `features`, the advantage of a choice that is better by one usual win."""


def _features_shapes() -> Shapes:
    from seats.learning.features import AFTER, CHOICE, OTHER_SEAT, SIGNS, WHOLE

    layouts = AFTER, CHOICE, OTHER_SEAT, SIGNS, WHOLE
    of_hand, of_choice, of_seat, signs, facts = (layout.itemsize // 4 for layout in layouts)
    layers: Shapes = {
        "seat": (of_seat, _READER),
        "reading": (_READER, 2 * signs),
        "price": (_READER, 2),
        "facts": (facts, _TABLE),
        "hand": (of_hand, _FIRST),
        "prospect": (_FIRST, _SECOND),
        "value": (_SECOND, 1),
        "outlook": (of_choice, _FIRST),
        "choice": (_FIRST, _SECOND),
        "advantage": (_SECOND, 1),
        "worth": (1, 1),
    }
    return _with_biases(layers) | {
        "outlook_to_odds": (of_choice - of_hand, 6),
        "seats_to_whole": (3 * _READER, _TABLE),
        "whole_to_hand": (_TABLE, _FIRST),
        "whole_to_choice": (_TABLE, _FIRST),
        "risk_to_choice": (6, _FIRST),
    }


def _features(w: Weights, inputs: Inputs, drop: Dropout) -> Outputs:
    """A choice is worth the hand that it leaves less its tile's dangers, and then a correction."""
    count, owner, outlook = len(inputs.facts), inputs.owner, inputs.outlook
    of_seats = inputs.facts[:, -3 * len(w["seat"]) :].reshape(3 * count, -1)
    seats = relu(_layer(w, "seat", of_seats))
    whole = relu(_layer(w, "facts", inputs.facts) + seats.reshape(count, -1) @ w["seats_to_whole"])

    of_tile, of_hand = outlook[:, : -len(w["hand"])], outlook[:, -len(w["hand"]) :]
    units = _layer(w, "hand", of_hand)
    units += _rows(whole @ w["whole_to_hand"], owner)
    values = _layer(w, "value", relu(_layer(w, "prospect", relu(units))))[:, 0]

    # Each seat's play so far decides how much each sign of its weighs.
    weights = _rows(_layer(w, "reading", seats).reshape(count, 3, 2, -1), owner)
    signs = of_tile[:, -3 * weights.shape[-1] :].reshape(len(owner), 3, 1, -1)
    odds = (weights * signs).sum(-1) + (of_tile @ w["outlook_to_odds"]).reshape(-1, 3, 2) - _RARE
    # The first sign is 0 if nothing is thrown.
    risks = (_chance(odds) * signs[..., 0]).reshape(-1, 6)
    costs = _rows(_layer(w, "price", seats).reshape(count, 3, 2), owner)
    costs[..., 0] += 1 + values[:, None]
    expected = values - (risks * costs.reshape(-1, 6)).sum(-1)

    units = _layer(w, "outlook", outlook)
    units += _rows(whole @ w["whole_to_choice"], owner)
    units += risks @ (_RISK_SCALE * w["risk_to_choice"])
    correction = _layer(w, "advantage", relu(_layer(w, "choice", drop(relu(units)))))[:, 0]
    worth = _layer(w, "worth", _rows(expected, inputs.nearest)[:, None])[:, 0]
    advantages = SHARPNESS * expected + _CORRECTING * correction
    # Equal choices go by their order, and not by how the sums of each happened to be rounded.
    advantages -= _TIE_BREAK * inputs.action
    return Outputs(advantages, worth, Reasons(values, odds, costs))


def _features_of(observations: Array, masks: Array) -> Inputs:
    """Only this network waits for numba."""
    from seats.learning.features import features_of

    return features_of(observations, masks)


NETWORKS = {
    "dense": Network(_dense_shapes, inputs_of, _dense, 0.1),
    "suits": Network(_suits_shapes, inputs_of, _suits, 0.0),
    "features": Network(_features_shapes, _features_of, _features, 0.0, looseness=2.0),
}
