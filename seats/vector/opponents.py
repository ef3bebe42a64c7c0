"""A learner's opponents at the vector table.

A seating is an array [table, chair] of places in the list of players, or `LEARNER`.
"""

from collections.abc import Callable, Sequence

import numpy as np

from rules import Seat
from seats.bots.net import Net
from seats.learning.opponent import Opponent
from seats.search.compiled import Array
from seats.spec import check_built_in, make_bot
from seats.vector.bots import COMPILED
from seats.vector.engine import Engine

LEARNER = -1
Choose = Callable[[Array, Array], Array]
"""From observations and their masks to the number of an action for each."""


class Opponents:
    """A player is a built-in bot's spec, or a `Choose`.

    `efficient`, `greedy` and a plain `net` decide for many tables at once. Any other bot is shown
    one `Game` at a time, as a built-in needs only its view.
    """

    def __init__(self, players: Sequence[str | Choose]) -> None:
        made = {player: _made(player) for player in dict.fromkeys(players)}
        self._players = [*dict.fromkeys(made.values())]
        self.places = np.array([self._players.index(made[player]) for player in players], np.int64)
        """Of each player as it was given. Equal ones share a place."""

    def place_of(self, compiled: int) -> int | None:
        return self._players.index(compiled) if compiled in self._players else None

    def choose(self, engine: Engine, seating: Array, which: Array) -> Array:
        """An action for each of these tables, or `LEARNER` where the learner is asked."""
        asked, actions = seating[which, engine.asked[which]], np.full(len(which), LEARNER)
        for place, player in enumerate(self._players):
            if not (rows := np.flatnonzero(asked == place)).size:
                continue
            if isinstance(player, int):
                actions[rows] = engine.choices_of(player, which[rows])
            elif isinstance(player, Opponent):
                actions[rows] = [_ask(player, engine, n) for n in which[rows].tolist()]
            else:
                actions[rows] = player(*engine.observe(which[rows])[:2])
        return actions

    def step(self, engine: Engine, seating: Array, which: Array, actions: Array) -> Array:
        """Returns those of the tables that go on."""
        over = engine.step(which, actions)
        for place, player in enumerate(self._players):
            if isinstance(player, Opponent):
                for row, chair in np.argwhere(seating[which[over]] == place).tolist():
                    game = engine.game(which[over][row])
                    player.sit(game, Seat(chair), 0)
                    player.hear(game)
        going: Array = which[~over]
        return going

    def play(
        self,
        engine: Engine,
        seating: Array,
        learner: Callable[[Array], Array],
        watch: Callable[[Array, Array], None] = lambda which, actions: None,
    ) -> None:
        """Finish each table's hand.

        `learner` gives the actions for some tables, and `watch` sees each step before it is made.
        """
        which = engine.every[~engine.over]
        while which.size:
            actions = self.choose(engine, seating, which)
            if (own := actions == LEARNER).any():
                actions[own] = learner(which[own])
            watch(which, actions)
            which = self.step(engine, seating, which, actions)


def _made(player: str | Choose) -> int | Opponent | Choose:
    if not isinstance(player, str):
        return player
    if (name := check_built_in(player)[0]) in COMPILED:
        return COMPILED.index(name)
    bot = make_bot(player)
    return bot.policy.best_actions if isinstance(bot, Net) and bot.plays_its_best else Opponent(bot)


def _ask(opponent: Opponent, engine: Engine, index: int) -> int:
    game = engine.game(index)
    # 48 bits, as in a match.
    opponent.sit(game, Seat(int(engine.asked[index])), engine.seed_of(index) >> 16)
    return opponent.choose(game).number
