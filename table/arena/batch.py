"""A share of a run's fixtures, played at one table."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rules import Game
from rules.rng import derive_seed
from table.arena.entrants import Entrant, seat_actors
from table.arena.schedule import deal, fixture
from table.arena.settings import MatchSettings
from table.arena.stored import HandRows, Place, to_rows
from table.wiring import open_table

Deliver = Callable[[list[HandRows]], None]
"""Takes the hands of one finished fixture."""


class Batch(NamedTuple):
    settings: MatchSettings
    entrants: Sequence[Entrant]
    numbers: Sequence[int]
    share: int = 0
    shares: int = 1
    """Of the fixtures in `numbers`, the batch plays those of every so many-th sample."""


async def play_batch(batch: Batch, deliver: Deliver) -> None:
    settings, seed = batch.settings, batch.settings.seed
    assert seed is not None
    actors = seat_actors(batch.entrants, settings)
    dealt: dict[int, Game] = {}
    async with open_table(actors, settings, name=batch.share + 1) as dealer:
        for number in batch.numbers:
            _, sample, players = fixture(number, fair=settings.fair)
            if (sample - 1) % batch.shares != batch.share:
                continue
            # A game is immutable, so one deal serves all four plays of its wall.
            if sample not in dealt:
                dealt = {sample: deal(settings.rules, seed, sample)}
            seeds = [derive_seed(seed, "bot", number, player) for player in players]
            played = await dealer.play_hand(dealt[sample], players, seeds, label=number)
            deliver([to_rows(Place(0, number, sample, players), played)])
