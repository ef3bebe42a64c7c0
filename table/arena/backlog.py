"""What a run has yet to play, worked out from its stored hands alone."""

from array import array
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from rules import FullGame
from rules.chairs import SEATS
from table.arena.records.runfile import RunFile
from table.arena.schedule import fixture, has_ended, seat_full_game


class Backlog(NamedTuple):
    gaps: Sequence[int]
    """Fixtures that were overtaken by those of another table."""
    rest: range
    begun: dict[int, FullGame]
    """Where each half-played game stands."""

    @property
    def size(self) -> int:
        return len(self.gaps) + len(self.rest)


def fixtures_of(run: RunFile, match: int) -> range:
    each = run.settings.fixtures
    return range((match - 1) * each + 1, match * each + 1)


def backlog(run: RunFile, numbers: range) -> Backlog:
    """Those of the fixtures `numbers` that are not finished."""
    begun: dict[int, FullGame] = {}
    finished = _games(run, numbers, begun) if run.settings.games else _hands(run, numbers)
    gaps, reached = array("q"), 0
    for number in finished:
        if number in numbers:
            place = numbers.index(number)
            gaps.extend(numbers[reached:place])
            reached = place + 1
    return Backlog(gaps, numbers[reached:], begun)


def fixtures_in_all(run: RunFile) -> int:
    return run.settings.fixtures * len(run.matches)


def fixtures_left(run: RunFile) -> int:
    return backlog(run, range(1, fixtures_in_all(run) + 1)).size


def _hands(run: RunFile, numbers: range) -> Iterator[int]:
    sql = "SELECT number FROM hands WHERE game = 0 AND number >= ? AND number < ? ORDER BY number"
    return (number for (number,) in run.query(sql, numbers.start, numbers.stop))


def _games(run: RunFile, numbers: range, begun: dict[int, FullGame]) -> Iterator[int]:
    """The finished games. The others that have a hand go into `begun`."""
    settings = run.settings
    assert settings.seed is not None
    rows = run.query(
        "SELECT game, number, won, score FROM seats WHERE game >= ? AND game < ?"
        " ORDER BY game, number, seat",
        numbers.start,
        numbers.stop,
    )
    for number, sheet in groupby(rows, itemgetter(0)):
        game, _ = seat_full_game(settings.rules, settings.seed, fixture(number, fair=settings.fair))
        for _, seats in groupby(sheet, itemgetter(1)):
            *_, won, payments = zip(*seats, strict=True)
            game = game.after_outcome([seat for seat in SEATS if won[seat]], payments)
        if has_ended(game):
            yield number
        else:
            begun[number] = game
