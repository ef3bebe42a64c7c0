"""A run's totals, always counted from its stored hands."""

from pathlib import Path
from typing import Any, NamedTuple

from table.arena.runfile import RunFile
from table.arena.schedule import ENDLESS_STREAK

_LABEL = "iif(game, 'game ' || game || ', ', '') || 'hand ' || number"


class Standing(NamedTuple):
    name: str
    score: int
    wins: int
    timeouts: int
    illegal: int
    crashes: int
    first_fault: str | None
    """The hand and the cause of this player's first fault."""


class MatchResult(NamedTuple):
    hands: int
    draws: int
    seed: int
    players: tuple[Standing, ...]
    """In the order given."""
    path: Path | None
    games: int = 0
    given_up: int = 0
    """Games that could not end, because the dealer stayed a thousand times."""
    replayed: tuple[str, ...] = ()
    """The hands that were played again through no fault of a bot, and why."""

    def as_json(self) -> dict[str, Any]:
        players = [player._asdict() for player in self.players]
        return self._asdict() | {"players": players, "path": self.path and str(self.path)}


def standings(run: RunFile) -> MatchResult:
    [(hands, draws)] = run.query(
        "SELECT count(*), total(NOT won) FROM (SELECT max(won) AS won FROM seats"
        " GROUP BY game, number)"
    )
    players = tuple(_standing(run, place, each.name) for place, each in enumerate(run.players))
    assert run.settings.seed is not None
    [(games,)] = run.query("SELECT count(DISTINCT game) FROM seats WHERE game > 0")
    [(given_up,)] = run.query(
        "SELECT count(DISTINCT game) FROM hands WHERE game > 0 AND streak + 1 >= ?", ENDLESS_STREAK
    )
    replays = run.query(
        f"SELECT {_LABEL} || ': ' || value FROM hands, json_each(replays)"
        " WHERE replays != '[]' ORDER BY game, number"
    )
    return MatchResult(
        hands, int(draws), run.settings.seed, players, run.path, games, given_up,
        tuple(why for (why,) in replays),
    )  # fmt: skip


def _standing(run: RunFile, player: int, name: str) -> Standing:
    # A player at a time: grouping by player would sort the whole table in memory.
    [totals] = run.query(
        "SELECT sum(score), sum(won), sum(timeouts), sum(illegal), sum(crashes) FROM seats"
        " WHERE player = ?",
        player,
    )
    faults = run.query(
        f"SELECT {_LABEL} || ', ' || first_fault FROM seats"
        " WHERE player = ? AND first_fault IS NOT NULL ORDER BY game, number LIMIT 1",
        player,
    )
    score, wins, timeouts, illegal, crashes = (total or 0 for total in totals)
    first_fault = next((text for (text,) in faults), None)
    return Standing(name, score, wins, timeouts, illegal, crashes, first_fault)
