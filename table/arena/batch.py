"""A share of a run's fixtures, played at one table."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rules import FullGame
from table.arena.entrants import Entrant
from table.arena.schedule import ENDLESS_STREAK, Fixture, bot_seed, deal, fixture, seat_full_game
from table.arena.seating import Folders, seat_actors
from table.arena.settings import MatchSettings
from table.arena.stored import HandRows, Place, to_rows
from table.dealer import Dealer
from table.wiring import open_table

Deliver = Callable[[HandRows, bool], None]
"""Takes each hand as it ends, and whether it was the last of its fixture."""


class Batch(NamedTuple):
    settings: MatchSettings
    entrants: Sequence[Entrant]
    numbers: Sequence[int]
    table: int = 1
    folders: Folders = Folders()


async def play_batch(batch: Batch, deliver: Deliver) -> None:
    settings = batch.settings
    play = _play_game if settings.games else _play_hand
    actors = seat_actors(batch.entrants, settings, folders=batch.folders, table=batch.table)
    controls = [entrant.time_control(settings) for entrant in batch.entrants]
    async with open_table(actors, settings, controls=controls, name=batch.table) as dealer:
        for number in batch.numbers:
            await play(dealer, settings, fixture(number, fair=settings.fair), deliver)


async def _play_hand(
    dealer: Dealer, settings: MatchSettings, due: Fixture, deliver: Deliver
) -> None:
    assert settings.seed is not None
    number, sample, players = due
    seeds = [bot_seed(settings.seed, number, player) for player in players]
    game = deal(settings.rules, settings.seed, sample)
    played = await dealer.play_hand(game, players, seeds, label=number)
    deliver(to_rows(Place(0, number, sample, players), played), True)


async def _play_game(
    dealer: Dealer, settings: MatchSettings, due: Fixture, deliver: Deliver
) -> None:
    assert settings.seed is not None
    game, players = seat_full_game(settings.rules, settings.seed, due)
    while not _has_ended(game):
        number = game.hands_played + 1
        seeds = [bot_seed(settings.seed, due.number, number, p) for p in players]
        label = f"{due.number}.{number}"
        played = await dealer.play_hand(game.deal(), players, seeds, game.scores, label)
        game = game.after(played.result)
        deliver(to_rows(Place(due.number, number, due.sample, players), played), _has_ended(game))


def _has_ended(game: FullGame) -> bool:
    return game.over or game.streak >= ENDLESS_STREAK
