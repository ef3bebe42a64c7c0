"""A run's totals, always counted from its stored hands, and the order that they give."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from table.arena.records.runfile import RunFile
from table.arena.schedule import ENDLESS_STREAK
from table.arena.sprt import Sprt, SprtResult

TIE_BREAKS = (
    "Ranked by points a hand, then by fewer forfeits, fewer faults a hand, more wins a hand"
    " and the order of entry. The disqualified come last."
)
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
    hands: int = 0
    """A hand counts once for each chair that the player fills."""
    forfeits: int = 0
    disqualified: bool = False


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
    by_match: tuple[dict[str, int], ...] = ()
    """For each match, its players' scores by name."""
    sprt: SprtResult | None = None

    def as_json(self) -> dict[str, Any]:
        players = [player._asdict() for player in self.players]
        path, sprt = self.path and str(self.path), self.sprt and self.sprt.as_json()
        whole = self._asdict() | {"players": players, "path": path, "sprt": sprt}
        del whole["by_match"]  # a report has it, as `matches`
        return whole


def ranking(players: Sequence[Standing]) -> list[int]:
    """Places in `players`, best first, by `TIE_BREAKS`. Rates, since byes make hands unequal."""

    def merit(place: int) -> tuple[Fraction | int, ...]:
        player = players[place]
        faults = player.timeouts + player.illegal + player.crashes
        points, faulty, wins = (
            Fraction(count, player.hands or 1) for count in (player.score, faults, player.wins)
        )
        return player.disqualified, not player.hands, -points, player.forfeits, faulty, -wins

    return sorted(range(len(players)), key=merit)


def standings(run: RunFile, test: Sprt | None = None) -> MatchResult:
    [(hands, draws)] = run.query(
        "SELECT count(*), total(NOT won) FROM (SELECT max(won) AS won FROM seats"
        " GROUP BY game, number)"
    )
    assert run.settings.seed is not None
    [(games,)] = run.query("SELECT count(DISTINCT game) FROM seats WHERE game > 0")
    [(given_up,)] = run.query(
        "SELECT count(DISTINCT game) FROM hands WHERE game > 0 AND streak + 1 >= ?", ENDLESS_STREAK
    )
    replays = run.query(
        f"SELECT {_LABEL} || ': ' || value FROM hands, json_each(replays)"
        " WHERE replays != '[]' ORDER BY game, number"
    )
    players, by_match = _totals(run)
    return MatchResult(
        hands, int(draws), run.settings.seed, players, run.path, games, given_up,
        tuple(why for (why,) in replays), by_match, test.result if test else None,
    )  # fmt: skip


def _totals(run: RunFile) -> tuple[tuple[Standing, ...], tuple[dict[str, int], ...]]:
    # Added up here: SQL would sort the whole table to group it.
    counts = defaultdict[int, Counter[str]](Counter)
    scores = Counter[tuple[int, int]]()
    first_faults: dict[int, str] = {}
    for match, player, score, won, timeouts, illegal, crashes, fault in run.query(
        "SELECT match, player, score, won, timeouts, illegal, crashes,"
        f" iif(first_fault IS NULL, NULL, {_LABEL} || ', ' || first_fault)"
        " FROM seats ORDER BY game, number"
    ):
        scores[match, player] += score
        own = counts[player]
        own["hands"] += 1
        own["score"] += score
        own["wins"] += won
        if fault:
            own.update(timeouts=timeouts, illegal=illegal, crashes=crashes)
            first_faults.setdefault(player, fault)
    for ruling in run.rulings():
        counts[ruling.player][ruling.kind] += 1
    players = tuple(
        _standing(player.name, counts[place], first_faults.get(place))
        for place, player in enumerate(run.players)
    )
    by_match = tuple(
        {players[player].name: scores[match, player] for player in table}
        for match, table in enumerate(run.matches, 1)
    )
    return players, by_match


def _standing(name: str, own: Counter[str], first_fault: str | None) -> Standing:
    return Standing(
        name, own["score"], own["wins"], own["timeouts"], own["illegal"], own["crashes"],
        first_fault, own["hands"], own["forfeit"], bool(own["disqualified"]),
    )  # fmt: skip
