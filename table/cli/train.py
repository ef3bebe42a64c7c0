"""``tai16 train``."""

import typer

from table.cli.app import Command
from table.cli.train_dqn import dqn
from table.cli.train_imitate import imitate
from table.cli.train_ppo import ppo

train = typer.Typer(add_completion=False, rich_markup_mode=None)


@train.callback(invoke_without_command=True)
def _train(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        print(context.get_help())


train.command(cls=Command)(imitate)
train.command(cls=Command)(dqn)
train.command(cls=Command)(ppo)
