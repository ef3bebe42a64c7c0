"""The list of commands."""

from typing import Annotated

import typer

from table.cli.analyse import analyse
from table.cli.check_bot import check_bot
from table.cli.connect import connect
from table.cli.export import export
from table.cli.match import match
from table.cli.race import race
from table.cli.replay import replay
from table.cli.report import report
from table.cli.resume import resume
from table.cli.score import score
from table.cli.serve import serve
from table.cli.soak import soak
from table.cli.speak import speak
from table.cli.sweep import sweep
from table.cli.tournament import tournament
from table.cli.train import train

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


@app.callback(invoke_without_command=True)
def tai16(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """A table simulator for Taiwan 16-tile mahjong."""
    if version:
        from importlib.metadata import version as installed

        print(f"tai16 {installed('tai16')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


app.command()(match)
app.command()(tournament)
app.command()(resume)
app.command()(report)
app.command()(check_bot)
app.command()(replay)
app.command()(export)
app.command()(score)
app.command()(analyse)
app.command()(sweep)
app.command()(soak)
app.command()(race)
app.command()(speak)
app.add_typer(train, name="train")
app.command()(serve)
app.command()(connect)
