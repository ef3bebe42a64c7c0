"""What a match is to be."""

from collections.abc import Mapping
from os import PathLike
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from rules import Rules
from table.rules_file import load_rules, rules_from
from table.settings import TableSettings

_HANDS = 192


def _load(rules: object) -> object:
    if isinstance(rules, str | PathLike):
        return load_rules(rules)
    return rules_from(rules) if isinstance(rules, Mapping) else rules


RuleSet = Annotated[Rules, BeforeValidator(_load)]
"""Also given as a preset's name, the path of a rules file, or the keys of one."""


class MatchSettings(TableSettings):
    """docs/matches.md explains each field, as the flag of the same name."""

    rules: RuleSet = Rules()
    hands: Annotated[int, Field(ge=1, le=100_000_000)] = _HANDS
    games: Annotated[int, Field(ge=1, le=1_000_000)] | None = None
    """Full games to play, in place of single hands."""
    fair: bool = True
    seed: Annotated[int, Field(ge=0, lt=2**256)] | None = None
    """By default 128 random bits, which the run records."""
    jobs: Annotated[int, Field(ge=1, le=256)] | None = None
    """Processes to play on; by default as many as pay."""

    @model_validator(mode="after")
    def _whole_walls(self) -> Self:
        if self.games and self.hands != _HANDS:
            raise ValueError("give either hands or games, not both")
        if self.fair and self.hands % 4:
            raise ValueError(
                f"fair mode plays each wall four times, so hands must be a multiple of 4,"
                f" not {self.hands}"
            )
        return self

    @property
    def fixtures(self) -> int:
        """How many games or single hands the match has."""
        return self.games or self.hands
