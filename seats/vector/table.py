"""The vector table as its users see it."""

from collections.abc import Iterable
from itertools import islice
from secrets import randbits
from typing import Any, Self, final

import numpy as np

from rules import Action, Game, IllegalActionError, InputError, Record, Rules, Seat, View
from rules.actions import ACTIONS
from rules.options import as_rules
from rules.rng import derive_seed
from seats.search.compiled import Array
from seats.search.model import NONE
from seats.vector.batches import first_illegal
from seats.vector.engine import Engine

_MOST_TABLES = 1 << 20


@final
class VectorTable:
    """Many tables that each take one decision at a step, in compiled code.

    Other threads run meanwhile, so give each thread a `VectorTable` of its own.

    >>> table = VectorTable(8, rules="taiwan", seed=1)
    >>> observations, masks, seats = table.observe()
    >>> payments, over = table.step(masks.argmax(axis=1))
    >>> observations.shape, masks.shape, payments.shape
    ((8, 584), (8, 116), (8, 4))
    """

    def __init__(self, n: int, rules: Rules | str = "taiwan", seed: int | None = None) -> None:
        check_count("tables", n)
        if not isinstance(seed, int | np.integer | None):
            raise InputError(f"a seed is a whole number, not {seed!r}")
        self.rules = as_rules(rules)
        self._engine = Engine(self.rules, randbits(128) if seed is None else int(seed), range(n))

    @classmethod
    def from_games(cls, games: Iterable[Game], seed: int | None = None) -> Self:
        """A table at each of these positions. Its later hands are dealt from `seed`."""
        if not isinstance(games, Iterable):
            raise InputError("give a list of games, as in from_games([game])")
        starts = [*islice(games, _MOST_TABLES + 1)]
        check_count("games", len(starts))
        for number, game in enumerate(starts):
            if not isinstance(game, Game) or game.over or game.rules != starts[0].rules:
                raise InputError(f"game {number} is not a Game in play under the first one's rules")
        table = cls(len(starts), starts[0].rules, seed)
        table._engine.start_from(starts)
        return table

    def __len__(self) -> int:
        return len(self._engine.every)

    def observe(self) -> tuple[Array, Array, Array]:
        """For the seat that each table asks: its observation, its mask, and its number."""
        return self._engine.observe(self._engine.every)

    def step(self, actions: Any) -> tuple[Array, Array]:
        """Make one move at each table. Returns the payments by seat, and which hands ended.

        Those tables are dealt anew. An illegal action raises, and no table changes.
        """
        engine, numbers = self._engine, action_numbers(actions, len(self))
        if (index := first_illegal(engine.tables, numbers)) != NONE:
            seat = Seat(int(engine.asked[index]))
            raise IllegalActionError(f"table {index}: {seat} may not {ACTIONS[numbers[index]]}")
        over, payments = engine.step(engine.every, numbers), np.zeros((len(self), 4), np.int64)
        ended = over.nonzero()[0]
        payments[ended] = engine.payments[ended]
        engine.deal(ended)
        return payments, over

    def play_out(self) -> Array:
        """The payments if four `efficient` finished each hand. No table changes."""
        return self._engine.play_out(NONE, NONE)

    @classmethod
    def values(cls, view: View, samples: int = 100, seed: int = 0) -> dict[Action, float]:
        """The seat's mean payment after each of its choices, best first.

        Every choice is played out on the same `samples` deals of the hidden tiles.

        >>> view = Game.deal(seed=7).view("E")
        >>> VectorTable.values(view, samples=20).keys() == set(view.legal)
        True
        """
        check_count("samples", samples)
        games = (Game.from_view(view, derive_seed(seed, n)) for n in range(samples))
        engine = cls.from_games(games, seed)._engine
        means = {
            action: float(engine.play_out(int(view.seat), action.number)[:, view.seat].mean())
            for action in view.legal
        }
        return dict(sorted(means.items(), key=lambda item: -item[1]))

    def game(self, index: int) -> Game:
        """The position at one table. Answers that a claim window has so far are left out."""
        return self._engine.game(self._index(index))

    def record(self, index: int) -> Record:
        """The last hand that one table finished."""
        return self._engine.record(self._index(index))

    def _index(self, index: int) -> int:
        if not (isinstance(index, int | np.integer) and -len(self) <= index < len(self)):
            raise InputError(f"the tables are numbered from 0 to {len(self) - 1}, not {index!r}")
        return int(index) % len(self)


def action_numbers(actions: Any, count: int) -> Array:
    try:
        given = np.asarray(actions)
    except ValueError:
        raise InputError(f"give {count} action numbers, not lists of unequal length") from None
    if given.shape != (count,) or given.dtype.kind not in "iu":
        found = f"{given.dtype} of shape {given.shape}"
        raise InputError(f"give {count} action numbers, one for each table, not {found}")
    if not 0 <= given.min() <= given.max() < len(ACTIONS):
        index = ((given < 0) | (given >= len(ACTIONS))).argmax()
        raise InputError(f"table {index}: {given[index]} is not from 0 to {len(ACTIONS) - 1}")
    return given.astype(np.int64)


def check_count(what: str, count: object) -> None:
    if not (isinstance(count, int | np.integer) and 1 <= count <= _MOST_TABLES):
        raise InputError(f"the number of {what} must be from 1 to {_MOST_TABLES:,}, not {count!r}")
