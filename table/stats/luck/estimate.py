"""The luck of each seat in one recorded hand."""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from threadpoolctl import ThreadpoolController

from rules import Game, Rules
from rules.tiles import KINDS
from seats.learning.critic import appraise
from seats.search.compiled import Array, Record, as_matrix, record, records
from seats.search.odds import ODDS
from seats.search.shapes import TABLES
from seats.search.tai import set_house
from seats.vector.bots import EFFICIENT
from seats.vector.critic_inputs import POSITION
from seats.vector.guesses import NOTES
from seats.vector.state import table_of, terms_of
from seats.vector.surprises import SURPRISE
from table.stats.luck import chances
from table.stats.luck.chances import DRAW, ROTATIONS

WEIGHTS = Path(__file__).with_name("value.npz")
_BLAS = ThreadpoolController().select(user_api="blas")
_PLAIN = {"draw": DRAW, "replacement": DRAW, "discard": chances.DISCARD}
_MELDS = {
    "chi": (1, [chances.CHI]),
    "pong": (1, [chances.PONG]),
    "open_kong": (1, [chances.PONG, chances.OPEN_KONG]),
    "added_kong": (0, [chances.OPEN_KONG]),
    "concealed_kong": (0, [chances.HIDDEN_KONG]),
}
"""How many of the event's tiles are claimed ones, which come first, and what is then laid."""
_terms_of = lru_cache(maxsize=32)(terms_of)


def luck(positions: Sequence[Game]) -> list[float]:
    """Points by `Seat`, from every position of a hand in order. Each has a mean of zero."""
    dealt = positions[0]
    if dealt.over:
        return [0.0] * 4
    changes = np.array(_changes(positions[1:]), np.int64).reshape(-1, 3)
    kinds, seats, tiles = changes.T
    turns = np.append([dealt.setup.dealer] * ROTATIONS, seats[(kinds == DRAW) & (tiles < KINDS)])
    rows = records(POSITION, len(turns)), records(SURPRISE, len(turns))
    terms, styles, misses = _terms_of(dealt.rules), np.full(4, EFFICIENT), np.zeros((4, 4), int)
    state = table_of(dealt), record(NOTES), changes, styles, misses
    chances.list_chances(TABLES, _odds(dealt.rules), terms, *state, *rows)
    # On a busy machine, BLAS's threads make products this small five times slower.
    with _BLAS.limit(limits=1):
        values, lucks = appraise(_weights(), *map(as_matrix, rows))
    # The rotations that were not dealt had no draw, and give their rows to the luck of the deal.
    lucks[: ROTATIONS - 1] = (values[ROTATIONS - 1] - values[: ROTATIONS - 1]) / ROTATIONS
    by_seat = np.bincount(((turns[:, None] + np.arange(4)) % 4).ravel(), lucks.ravel())
    return [float(units * terms.usual_win) for units in by_seat]


def _odds(rules: Rules) -> Record:
    """A new one for each hand, as the kernels write in it."""
    odds = record(ODDS)
    set_house(odds, rules)
    return odds


@cache
def _weights() -> list[Array]:
    with np.load(WEIGHTS) as file:
        return [file[name].astype(np.float32) for name in file.files]


def _changes(positions: Sequence[Game]) -> list[int]:
    """One after another, each as its kind, seat and tile."""
    changes: list[int] = []
    for game in positions:
        for kind, seat, tiles, _ in game.events:
            if kind in _PLAIN:
                changes += _PLAIN[kind], seat, tiles[0]
            elif kind == "ready":
                changes += chances.DECLARE, seat, 0
            elif kind in _MELDS:
                first, made = _MELDS[kind]
                changes += (part for tile in tiles[first:] for part in (chances.GIVE, seat, tile))
                changes += (part for change in made for part in (change, seat, tiles[0]))
    return changes
