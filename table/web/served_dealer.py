"""The dealer, with what a shared loop and guests who remember ask of it."""

import secrets
from collections.abc import Sequence

import trio

from rules import Game, Record
from table.arena.records.stored import to_rows
from table.arena.schedule import fixture
from table.arena.venues.batch import Batch
from table.dealer import Dealer, Occasion
from table.desk import Desk
from table.logs import TableLog
from table.timeline import PlayedHand
from table.web.audience import game_and_number
from table.web.scorer import Scorer

_QUICK_STEP = 0.005
_PAUSE = 0.001


class ServedDealer(Dealer):
    def __init__(
        self,
        desk: Desk,
        batch: Batch,
        scorer: Scorer,
        turnstile: trio.Lock,
        *,
        has_guests: bool,
        is_resumed: bool,
    ) -> None:
        super().__init__(desk, batch.settings.window, TableLog(batch.settings, batch.table))
        self._batch, self._scorer, self._turnstile = batch, scorer, turnstile
        self._has_guests, self._is_resumed = has_guests, is_resumed
        self._label: int | str | None = None
        self._players: Sequence[int] = ()
        self._pauses = False

    async def start(self, game: Game, occasion: Occasion) -> None:
        await self._scorer.flush()
        # A guest cannot be restarted as a program is, so a wall that it has seen is put aside.
        was_seen = self._label is None and self._is_resumed
        if was_seen and self._has_guests and not self._batch.settings.fair:
            game = _reshuffled(game)
        self._label, self._players = occasion.label, occasion.players
        await super().start(game, occasion)

    async def play_step(self) -> None:
        """Tables that never wait for a seat queue here, between requests, and share one pace."""
        if self._pauses:
            async with self._turnstile:
                await trio.sleep(_PAUSE)
        began = trio.current_time()
        await super().play_step()
        self._pauses = trio.current_time() - began < _QUICK_STEP

    async def finish(self) -> PlayedHand:
        """A guest may linger over the result, so the hand is stored before anyone hears of it."""
        if not self._has_guests:
            return await super().finish()
        game, early = self.game, self.desk.close_hand()
        record = Record(game.rules, game.setup, tuple(self._moves))
        full_game, number = game_and_number(self._label or 0)
        sample = fixture(full_game or number, fair=self._batch.settings.fair).sample
        place = self._batch.place(full_game, number, sample, self._players)
        self._scorer.deliver(to_rows(place, PlayedHand(record, game.result, early)), not full_game)
        await self._scorer.flush()
        played = await super().finish()
        late = played.timeline
        whole = early._replace(
            strays=early.strays + late.strays,
            faults=early.faults + late.faults,
            talk=early.talk + late.talk,
        )
        return played._replace(timeline=whole)


def _reshuffled(game: Game) -> Game:
    setup = game.setup
    return Game.deal(
        game.rules, secrets.randbits(128),
        dealer=setup.dealer, round_wind=setup.round_wind, streak=setup.streak,
    )  # fmt: skip
