"""``tai16 train``."""

import typer

from table.cli.train_dqn import dqn
from table.cli.train_imitate import imitate

train = typer.Typer(rich_markup_mode=None)


@train.callback(invoke_without_command=True)
def _train(context: typer.Context) -> None:
    """Train a network for the bot net."""
    if context.invoked_subcommand is None:
        print(context.get_help())


train.command()(imitate)
train.command()(dqn)
