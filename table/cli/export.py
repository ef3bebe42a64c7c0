"""``tai16 export``."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Annotated, TextIO

import typer

from table.cli.flags import flag
from table.cli.output import FAILED_CHECK, fail
from table.cli.replay import OneGame, OneHand


def export(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A run, a JSON Lines export or an Olympiad log.")
    ],
    kind: Annotated[str, flag("FORMAT", "jsonl, csv or olympiad.", "--format")],
    hand: OneHand = None,
    game: OneGame = None,
    out: Annotated[Path | None, flag("FILE", "A new file to write. [default: stdout]")] = None,
) -> None:
    from rules import RecordError
    from table.arena.records.exports import WRITERS
    from table.arena.records.sources import read_hands

    kind = kind.lower()
    if kind not in WRITERS:
        fail(f"--format: {kind!r} is not one of {', '.join(WRITERS)}")
    # Without a byte order mark, Excel misreads Chinese.
    encoding = "utf-8-sig" if kind == "csv" else "utf-8"
    try:
        with _new_file(out, encoding) if out else nullcontext(sys.stdout) as stream:
            WRITERS[kind](read_hands(file, hand, game), stream)
    except RecordError as error:
        fail(f"{file}: {error}", FAILED_CHECK)


@contextmanager
def _new_file(path: Path, encoding: str) -> Iterator[TextIO]:
    """A file that is kept only if it is written to the end."""
    try:
        file = path.open("x", encoding=encoding, newline="")
    except FileExistsError:
        fail(f"{path} already exists, and an export never overwrites")
    try:
        with file:
            yield file
    except BaseException:
        path.unlink()
        raise
