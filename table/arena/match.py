"""Playing a match from Python."""

import os
import secrets
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import trio

from table.arena.batch import Batch, play_batch
from table.arena.entrants import DEFAULT_BOTS, Bots, Entrant, enter
from table.arena.runfile import Player, RunFile
from table.arena.settings import MatchSettings
from table.arena.standings import MatchResult, standings
from table.arena.stored import HandRows
from table.loops import on_virtual_clock, run_blocking

Progress = Callable[[int, int], None]

_HANDS_WORTH_A_PROCESS = 400
_HANDS_IN_A_GAME = 25


async def play_match(
    bots: Bots = DEFAULT_BOTS,
    settings: MatchSettings | None = None,
    *,
    out: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
    **changes: Any,
) -> MatchResult:
    """Play a match on trio, and return its standings.

    `bots` is four objects or ``[NAME=]KIND[:ARG]`` strings, or a mapping from names to them.
    Keywords change fields of `settings`. The run is saved at `out`, which must not exist.
    `progress` is called with the hands or games done, and their number in all.

    Cancelling leaves no task or process behind, and keeps every finished hand in the run file.
    """
    if not trio.lowlevel.in_trio_task():
        raise RuntimeError("play_match runs on trio; from asyncio or plain code call run_match")
    settings = _merged(settings, changes)
    entrants = enter(bots)
    if len(entrants) != 4:
        raise ValueError(f"a match takes four bots, not {len(entrants)}")
    if settings.seed is None:
        settings = settings.model_copy(update={"seed": secrets.randbits(128)})
    players = [Player(entrant.name, entrant.spec) for entrant in entrants]
    with RunFile.create(None if out is None else Path(out), settings, players) as run:
        await _play(run, entrants, range(1, settings.fixtures + 1), progress)
        return standings(run)


def run_match(
    bots: Bots = DEFAULT_BOTS,
    settings: MatchSettings | None = None,
    *,
    out: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
    **changes: Any,
) -> MatchResult:
    """`play_match` as a blocking call. It works inside an asyncio program or a notebook too."""
    settings = _merged(settings, changes)
    work = partial(play_match, bots, settings, out=out, progress=progress)
    return run_blocking(work, virtual=False)


def _merged(settings: MatchSettings | None, changes: dict[str, Any]) -> MatchSettings:
    given = (
        {name: getattr(settings, name) for name in settings.model_fields_set} if settings else {}
    )
    return MatchSettings(**given | changes)


async def _play(
    run: RunFile, entrants: Sequence[Entrant], numbers: Sequence[int], progress: Progress | None
) -> None:
    settings = run.settings
    done = 0

    def deliver(hand: HandRows, ends_fixture: bool) -> None:
        nonlocal done
        run.add(hand)
        done += ends_fixture
        if progress and ends_fixture:
            progress(done, len(numbers))

    jobs = _jobs(settings, entrants, len(numbers))
    batches = [Batch(settings, entrants, numbers[job::jobs], job + 1) for job in range(jobs)]
    if jobs > 1:
        from table.arena.workers import play_in_workers

        await play_in_workers(batches, deliver)
    elif settings.clock == "virtual":
        await on_virtual_clock(partial(play_batch, batches[0], deliver))
    else:
        await play_batch(batches[0], deliver)


def _jobs(settings: MatchSettings, entrants: Sequence[Entrant], fixtures: int) -> int:
    if settings.jobs:
        return min(settings.jobs, fixtures)
    # The caller expects its own objects to play, not copies of them in other processes.
    if any(entrant.spec is None for entrant in entrants):
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    hands = fixtures * (_HANDS_IN_A_GAME if settings.games else 1)
    return max(min(cores or 1, hands // _HANDS_WORTH_A_PROCESS), 1)
