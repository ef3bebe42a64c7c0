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
from table.arena.seating import Folders, cores, cores_needed, fit_table
from table.arena.settings import MatchSettings
from table.arena.standings import MatchResult, standings
from table.arena.stored import HandRows
from table.loops import on_virtual_clock, run_blocking

Progress = Callable[[int, int], None]

_HANDS_WORTH_A_PROCESS = 400
_HANDS_WORTH_PROGRAMS = 24
_HANDS_IN_A_GAME = 25


async def play_match(
    bots: Bots = DEFAULT_BOTS,
    settings: MatchSettings | None = None,
    *,
    out: str | os.PathLike[str] | None = None,
    transcript: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
    **changes: Any,
) -> MatchResult:
    """Play a match on trio, and return its standings.

    `bots` is four objects or ``[NAME=]KIND[:ARG]`` strings, or a mapping from names to them.
    Keywords change fields of `settings`. The run is saved at `out`, which must not exist,
    and each seat's exchange in the folder `transcript`.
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
    settings = fit_table(entrants, settings)
    path = None if out is None else Path(out)
    folders = Folders(path and path.with_name(f"{path.name}-stderr"), _new_folder(transcript))
    with RunFile.create(path, settings, [player_of(entrant) for entrant in entrants]) as run:
        await _play(run, entrants, range(1, settings.fixtures + 1), folders, progress)
        return standings(run)


def run_match(
    bots: Bots = DEFAULT_BOTS,
    settings: MatchSettings | None = None,
    *,
    out: str | os.PathLike[str] | None = None,
    transcript: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
    **changes: Any,
) -> MatchResult:
    """`play_match` as a blocking call. It works inside an asyncio program or a notebook too."""
    settings = _merged(settings, changes)
    work = partial(play_match, bots, settings, out=out, transcript=transcript, progress=progress)
    return run_blocking(work, virtual=False)


def player_of(entrant: Entrant) -> Player:
    options = entrant.model_dump_json(exclude={"bot", "name"}, exclude_defaults=True)
    return Player(entrant.name, entrant.bot if entrant.spec else None, options)


def _new_folder(folder: str | os.PathLike[str] | None) -> Path | None:
    if folder is None:
        return None
    path = Path(folder)
    path.mkdir(parents=True, exist_ok=True)
    if any(path.glob("[1-4]-*.jsonl")):
        raise ValueError(f"{path} already holds transcripts, which are never overwritten")
    return path


def _merged(settings: MatchSettings | None, changes: dict[str, Any]) -> MatchSettings:
    given = (
        {name: getattr(settings, name) for name in settings.model_fields_set} if settings else {}
    )
    return MatchSettings(**given | changes)


async def _play(
    run: RunFile,
    entrants: Sequence[Entrant],
    numbers: Sequence[int],
    folders: Folders,
    progress: Progress | None,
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
    batches = [
        Batch(settings, entrants, numbers[job::jobs], job + 1, folders) for job in range(jobs)
    ]
    if jobs > 1:
        from table.arena.workers import play_in_workers

        await play_in_workers(batches, deliver)
    elif settings.clock == "virtual":
        await on_virtual_clock(partial(play_batch, batches[0], deliver))
    else:
        await play_batch(batches[0], deliver)


def _jobs(settings: MatchSettings, entrants: Sequence[Entrant], fixtures: int) -> int:
    if any(entrant.address[1] for entrant in entrants):
        if (settings.jobs or 1) > 1:
            raise ValueError(
                "a bot that listens on a fixed port can play at only one table at once"
            )
        return 1
    if settings.jobs:
        return min(settings.jobs, fixtures)
    # The caller expects its own objects to play, not copies of them in other processes.
    if any(entrant.spec is None or entrant.in_process for entrant in entrants):
        return 1
    hands = fixtures * (_HANDS_IN_A_GAME if settings.games else 1)
    worth = _HANDS_WORTH_A_PROCESS
    if any(entrant.has_process for entrant in entrants):
        worth = _HANDS_WORTH_PROGRAMS
    return max(min(len(cores()) // cores_needed(entrants), hands // worth, fixtures), 1)
