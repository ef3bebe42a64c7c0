"""Forfeits and disqualification. The event always goes on: `dummy` plays an empty chair."""

from collections import Counter
from collections.abc import AsyncIterator, Sequence

from table.arena.backlog import fixtures_of
from table.arena.entrants import Entrant
from table.arena.records.runfile import Ruling, RunFile
from table.problems import one_line


async def check_entrants(run: RunFile, entrants: Sequence[Entrant]) -> AsyncIterator[Ruling]:
    """Before a tournament's first hand, disqualify each entrant that fails ``check-bot``."""
    if not (run.event and run.event.get("check")) or list(run.query("SELECT 1 FROM seats LIMIT 1")):
        return
    from table.lab.bot_check import play_check

    out = _disqualified(run)
    for player, entrant in enumerate(entrants):
        if player in out:
            continue
        try:
            checklist = await play_check(entrant, run.settings)
            failures = [f"{step.name}: {step.detail}" for step in checklist.failures]
        except ValueError as error:
            failures = [one_line(error)]
        if failures:
            yield Ruling(player, 1, "disqualified", f"failed its check: {failures[0]}")


class FaultCount:
    """Judges from the stored hands, so a resumed run rules as an unbroken one does."""

    def __init__(self, run: RunFile) -> None:
        self._run = run
        self._limit: int | None = (run.event or {}).get("fault_limit")
        self._faults = Counter[int]()

    def after(self, match: int) -> list[Ruling]:
        """The rulings that are due and not yet made. Call it for each match in turn."""
        if self._limit is None:
            return []
        run, numbers = self._run, fixtures_of(self._run, match)
        fixture = "game" if run.settings.games else "game = 0 AND number"
        for player, faults in run.query(
            "SELECT player, timeouts + illegal + crashes FROM seats"
            f" WHERE {fixture} BETWEEN ? AND ? AND first_fault IS NOT NULL",
            numbers[0],
            numbers[-1],
        ):
            self._faults[player] += faults
        out = _disqualified(run)
        return [
            Ruling(
                player,
                match + 1,
                "disqualified",
                f"over the limit of {self._limit} faults, with {n}",
            )
            for player, n in sorted(self._faults.items())
            if n > self._limit and player not in out
        ]


def line_up(run: RunFile, match: int, entrants: Sequence[Entrant]) -> list[Entrant]:
    """Who really plays in each of a match's four places."""
    absent = {
        ruling.player
        for ruling in run.rulings()
        if ruling.match == match or (ruling.kind == "disqualified" and ruling.match < match)
    }
    return [
        Entrant(bot="dummy", name=entrants[player].name) if player in absent else entrants[player]
        for player in run.matches[match - 1]
    ]


def wording(run: RunFile, ruling: Ruling) -> str:
    name = run.players[ruling.player].name
    if ruling.kind == "forfeit":
        return f"{name} forfeits match {ruling.match}: {ruling.reason}"
    when = "before play" if ruling.match == 1 else f"after match {ruling.match - 1}"
    return f"{name} is disqualified {when}: {ruling.reason}"


def _disqualified(run: RunFile) -> set[int]:
    return {ruling.player for ruling in run.rulings() if ruling.kind == "disqualified"}
