"""The learner's decisions in PPO: drawing its moves, and keeping them to learn from."""

from typing import NamedTuple

import numpy as np

from rules.tiles import KINDS
from seats.learning.inputs import Inputs
from seats.learning.q_values import POINTS
from seats.search.compiled import Array
from seats.vector.engine import Engine

_UNLIKELY = 0.002
"""Discards with less chance are not kept. Most are such, and they would teach next to nothing."""


class Decisions(NamedTuple):
    inputs: Inputs
    logs: Array
    """[choice]: the log of its chance when it was made."""
    taken: Array
    """[choice]"""
    dangers: Array
    """[choice, other seat, danger]: whether it would have come true."""
    step: Array
    """[decision]: its row in the critic's `Steps`."""
    place: Array
    """[decision]: the seat, counted from the one whose turn it is."""
    unit: Array
    """[decision]: a usual win, in `POINTS`."""

    def of(self, decisions: Array, choices: Array) -> "Decisions":
        by_choice = (part[choices] for part in (self.logs, self.taken, self.dangers))
        by_decision = (part[decisions] for part in (self.step, self.place, self.unit))
        return Decisions(self.inputs.of(decisions, choices), *by_choice, *by_decision)


def decide(
    engine: Engine, which: Array, inputs: Inputs, advantages: Array, rng: np.random.Generator
) -> tuple[Array, Decisions]:
    """Draw each table's action from the softmax. A decision's `step` is its table for now."""
    owner = inputs.owner
    starts = np.flatnonzero(np.diff(owner, prepend=-1))
    logs = advantages - np.maximum.reduceat(advantages, starts)[owner]
    logs -= np.log(np.add.reduceat(np.exp(logs), starts))[owner]
    bounds, ends = np.exp(logs).cumsum(dtype=float), np.append(starts[1:], len(owner)) - 1
    drawn = np.searchsorted(bounds, bounds[ends] - rng.random(len(which))).clip(starts, ends)

    taken = np.zeros(len(owner), bool)
    taken[drawn] = True
    is_kept = taken | (logs > np.log(_UNLIKELY)) | (inputs.action >= KINDS)
    is_kept[inputs.nearest] = True
    kept = np.flatnonzero(is_kept)
    tiles = inputs.tile[kept, None, None]
    return inputs.action[drawn], Decisions(
        inputs.of(np.arange(len(which)), kept),
        logs[kept],
        taken[kept],
        (engine.wants(which)[owner[kept]] >> tiles.clip(0) & 1 > 0) & (tiles >= 0),
        which,
        (engine.asked[which] - engine.tables["turn"][which]) % 4,
        np.full(len(which), engine.terms.usual_win / POINTS, np.float32),
    )


def in_batches(parts: list[Decisions], size: int, rng: np.random.Generator) -> list[Decisions]:
    """Each decision once, with about `size` in a batch."""
    made = _joined(parts)
    count = len(made.step) // size + 1
    lots = rng.permutation(len(made.step)) % count
    by_choice = lots[made.inputs.owner]
    return [
        made.of(np.flatnonzero(lots == n), np.flatnonzero(by_choice == n)) for n in range(count)
    ]


def _joined(parts: list[Decisions]) -> Decisions:
    inputs, decisions, choices = [], 0, 0
    for part in (part.inputs for part in parts):
        inputs.append(part._replace(owner=part.owner + decisions, nearest=part.nearest + choices))
        decisions, choices = decisions + len(part.facts), choices + len(part.owner)
    _, *rest = zip(*parts, strict=True)
    whole = Inputs(*map(np.concatenate, zip(*inputs, strict=True)))
    return Decisions(whole, *map(np.concatenate, rest))
