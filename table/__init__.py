"""The timed table, and all that is played on it.

docs/python.md describes each name. Everything not in ``__all__`` is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from table.arena.entrants import Entrant
    from table.arena.match import play_match, run_match
    from table.arena.records.saved import SavedHand
    from table.arena.records.sources import read_hands
    from table.arena.resume import resume_run
    from table.arena.settings import MatchSettings
    from table.arena.standings import MatchResult
    from table.arena.tournaments.tournament import run_tournament
    from table.lab.outcome import RaceOutcome
    from table.lab.race import Race

__all__ = [
    "Entrant",
    "MatchResult",
    "MatchSettings",
    "Race",
    "RaceOutcome",
    "SavedHand",
    "play_match",
    "read_hands",
    "resume_run",
    "run_match",
    "run_tournament",
]

# Names load on first use, so that each command imports only what it needs.
_HOMES = {
    "Entrant": "arena.entrants",
    "MatchResult": "arena.standings",
    "MatchSettings": "arena.settings",
    "Race": "lab.race",
    "RaceOutcome": "lab.outcome",
    "SavedHand": "arena.records.saved",
    "play_match": "arena.match",
    "read_hands": "arena.records.sources",
    "resume_run": "arena.resume",
    "run_match": "arena.match",
    "run_tournament": "arena.tournaments.tournament",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'table' has no attribute {name!r}")
    return getattr(import_module(f"table.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
