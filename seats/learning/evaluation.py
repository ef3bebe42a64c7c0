"""How a network's best moves fare on walls that are the same in every training."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rules import Rules
from rules.rng import derive_seed
from seats.search.compiled import Array
from seats.vector.engine import Engine
from seats.vector.opponents import LEARNER, Choose, Opponents

_AT_ONCE = 2048


class Outcomes(NamedTuple):
    """For each hand."""

    points: Array
    won: Array
    dealt_in: Array
    shanten: Array
    """At the end, and -1 after a win."""


Play = Callable[[Engine, Array, Callable[[Array], Array]], Array]
"""Finishes the hands of these tables and this seating, and returns the points to count."""


def one_against_three(opponents: Opponents, count: int, rng: np.random.Generator) -> Array:
    """A seating with the learner in the first chair, and the three in any order."""
    others = rng.permuted(np.tile(opponents.places, (count, 1)), axis=1)
    return np.column_stack([np.full(count, LEARNER), others])


def evaluate(
    choose: Choose, rules: Rules, opponents: Opponents, walls: int, play: Play
) -> Outcomes:
    seed, parts = derive_seed(0, "evaluation"), []
    rng = np.random.default_rng(seed)
    for start in range(0, walls, _AT_ONCE):
        engine = Engine(rules, seed, range(start, min(start + _AT_ONCE, walls)))
        seating = one_against_three(opponents, len(engine.every), rng)
        points = play(engine, seating, _learner(engine, choose))[:, 0]
        won, payers = engine.tables["winners"] & 1 > 0, engine.tables["payers"]
        away = engine.shanten(engine.every, np.zeros_like(engine.every))
        parts.append((points, won, payers == 1, np.where(won, -1, away)))
    return Outcomes(*map(np.concatenate, zip(*parts, strict=True)))


def _learner(engine: Engine, choose: Choose) -> Callable[[Array], Array]:
    return lambda which: choose(*engine.observe(which)[:2])
