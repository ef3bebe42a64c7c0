"""The ``tai16`` command. Each command imports what it needs only when it runs."""

import io
import os
import sys

import typer

from table.cli.app import app
from table.cli.output import BAD_INPUT, complain
from table.problems import one_line, printable

_STDERR_LINES = 20


def main() -> None:
    # Patterns have Chinese names, whatever the locale. Line ends stay as written, for CSV.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    try:
        status = app(prog_name="tai16", standalone_mode=False)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 0
    except typer.TyperException as error:
        complain(error.format_message())
        status = BAD_INPUT
    except (ValueError, OSError) as error:
        complain(one_line(error))
        for line in getattr(error, "stderr", "").splitlines()[-_STDERR_LINES:]:
            print(f"  | {printable(line)}", file=sys.stderr)
        status = BAD_INPUT
    sys.exit(status or 0)
