"""The state of many tables, and all that changes it. `which` is an array of tables' numbers.

Nothing here checks an action: `VectorTable` does that for users.
"""

from collections.abc import Sequence

import numpy as np

from rules import Game, InputError, Record, Rules, Seat
from rules.actions import ACTIONS
from rules.record import Move
from rules.rng import derive_seed
from rules.tiles import ALL_TILES, KINDS
from seats.learning.encoder import SIZE
from seats.search.compiled import Array, record, records
from seats.search.model import NONE
from seats.search.odds import ODDS
from seats.search.shapes import TABLES
from seats.search.tai import set_house
from seats.vector import batches, bots
from seats.vector.state import LOG, TABLE, table_of, terms_of

_LACKS = {"declaring_ready": False, "min_tai": 0, "flower_wins": "alone"}


def check_playable(rules: Rules) -> None:
    if lacking := [name for name, usual in _LACKS.items() if getattr(rules, name) != usual]:
        raise InputError(f"the vector table cannot play a house with {' or '.join(lacking)}")


class Engine:
    """A table's walls depend only on `seed` and on its own one of `numbers`."""

    def __init__(self, rules: Rules, seed: int, numbers: range) -> None:
        check_playable(rules)
        self.rules, self.terms, self.odds = rules, terms_of(rules), record(ODDS)
        set_house(self.odds, rules)
        self.every = np.arange(len(numbers))
        self.tables, self._logs = records(TABLE, len(numbers)), records(LOG, len(numbers), 2)
        self._random = np.array([derive_seed(seed, "table", n) for n in numbers], np.uint64)
        self._dealt = np.zeros(len(numbers), np.int64)
        """Each table's count of deals."""
        self._starts: Sequence[Game] = ()
        """The positions that replaced the first deals."""
        self._replayed: dict[int, tuple[int, Game, tuple[Move, ...]]] = {}
        """By table: a deal's number, and how far it was last played again."""
        self.deal(self.every)

    @property
    def asked(self) -> Array:
        return self.tables["asked"]

    @property
    def over(self) -> Array:
        return self.tables["over"]

    @property
    def payments(self) -> Array:
        return self.tables["payments"]

    def start_from(self, games: Sequence[Game]) -> None:
        self._starts = games
        for number, game in enumerate(games):
            self.tables[number] = table_of(game)
        batches.list_all_choices(self.terms, self.tables)

    def deal(self, which: Array) -> None:
        state = self.tables, self._logs, self._random, self._dealt
        batches.deal_anew(TABLES, self.terms, *state, which)

    def observe(self, which: Array, seats: Array | None = None) -> tuple[Array, Array, Array]:
        """The observations, masks and chairs of the seats that are asked.

        Once a hand is over, `seats` may name any chair.
        """
        n = len(which)
        seen, masks = np.empty((n, SIZE), np.uint8), np.empty((n, len(ACTIONS)), np.int8)
        seats = np.full(n, NONE) if seats is None else seats.copy()
        batches.observe_all(self.terms, self.tables, which, seen, masks, seats)
        return seen, masks, seats

    def step(self, which: Array, actions: Array) -> Array:
        """Returns whether each is then over. It stays so until `deal`."""
        state, over = (self.tables, self._logs, self._dealt), np.empty(len(which), np.bool_)
        batches.step_all(TABLES, self.odds, self.terms, *state, which, actions, over)
        return over

    def shanten(self, which: Array, seats: Array) -> Array:
        away = np.empty(len(which), np.int64)
        batches.shanten_of_all(TABLES, self.tables, which, seats, away)
        return away

    def wants(self, which: Array) -> Array:
        """[table, seat after the one asked]: the kinds that it wins on, and gains by claiming."""
        kinds = np.empty((len(which), 3, 2), np.int64)
        batches.list_wants(TABLES, self.tables, which, kinds)
        return kinds

    def choices_of(self, bot: int, which: Array) -> Array:
        """What one of `bots.COMPILED` would do."""
        actions, unseen = np.empty(len(which), np.int64), np.empty(KINDS, np.int32)
        bots.choose_all(TABLES, self.terms, self.tables, which, bot, unseen, actions)
        return actions

    def play_out(self, seat: int, first: int) -> Array:
        """The payments of copies of the tables."""
        copies = self.tables.view(np.uint8).copy().view(self.tables.dtype)
        unseen = np.empty(KINDS, np.int32)
        bots.play_out_all(TABLES, self.odds, self.terms, copies, seat, first, unseen)
        return np.array(copies["payments"])

    def seed_of(self, index: int) -> int:
        """Another for each decision of each hand."""
        made = self._logs[index, self._dealt[index] % 2].made
        return derive_seed(int(self._random[index]), int(made))

    def game(self, index: int) -> Game:
        return self._replay(index, self._dealt[index])[0]

    def record(self, index: int) -> Record:
        """Of the deal before this one."""
        if (number := self._dealt[index] - 1) == 0:
            raise InputError(f"table {index} has not finished a hand yet")
        game, moves = self._replay(index, number)
        start = self._starts[index] if number == 1 and self._starts else None
        if start is not None and start != Game.from_setup(game.rules, game.setup):
            raise InputError(f"table {index} began in mid-hand, so that hand has no record")
        return Record(game.rules, game.setup, moves)

    def _replay(self, index: int, number: int) -> tuple[Game, tuple[Move, ...]]:
        log, last = self._logs[index, number % 2], self._replayed.get(index)
        game, moves = last[1:] if last and last[0] == number else (self._start(index, number), ())
        actions = [ACTIONS[action] for action in log["moves"][len(moves) : log["made"]].tolist()]
        while not game.over and len(game.to_act) <= len(actions):
            made = tuple(map(Move, game.to_act, actions))
            game = game.step({move.seat: move.action for move in made})
            moves, actions = moves + made, actions[len(made) :]
        self._replayed[index] = number, game, moves
        return game, moves

    def _start(self, index: int, number: int) -> Game:
        if number == 1 and self._starts:
            return self._starts[index]
        log = self._logs[index, number % 2]
        return Game.deal(
            self.rules, wall=[ALL_TILES[tile] for tile in log.wall[: self.terms.tiles].tolist()],
            dealer=Seat(int(log.dealer)), round_wind=Seat(int(log.round_wind)),
            dice=log.dice.tolist(),
        )  # fmt: skip
