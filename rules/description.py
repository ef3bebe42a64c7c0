"""The game in the terms that research frameworks ask about."""

from typing import NamedTuple

from rules.actions import ACTIONS, Action
from rules.chairs import SEATS


class Description(NamedTuple):
    name: str = "Taiwan 16-tile mahjong"
    players: int = len(SEATS)
    hidden_information: bool = True
    chance: bool = True
    """All of it lies in the wall and the dice, so after `Game.deal` play is deterministic."""
    simultaneous_moves: bool = True
    """In a claim window."""
    zero_sum: bool = True
    number_of_actions: int = len(ACTIONS)
    actions: tuple[Action, ...] = ACTIONS
    """An action's place here is its number, in every release."""


DESCRIPTION = Description()
