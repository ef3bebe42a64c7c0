"""What a match is to be."""

from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from rules import Rules
from table.settings import TableSettings


def _preset(rules: object) -> object:
    return Rules.preset(rules) if isinstance(rules, str) else rules


class MatchSettings(TableSettings):
    """docs/matches.md explains each field, as the flag of the same name."""

    rules: Annotated[Rules, BeforeValidator(_preset)] = Rules()
    hands: Annotated[int, Field(ge=1, le=100_000_000)] = 192
    fair: bool = True
    seed: Annotated[int, Field(ge=0, lt=2**256)] | None = None
    """By default 128 random bits, which the run records."""
    jobs: Annotated[int, Field(ge=1, le=256)] | None = None
    """Processes to play on; by default as many as pay."""

    @model_validator(mode="after")
    def _whole_walls(self) -> Self:
        if self.fair and self.hands % 4:
            raise ValueError(
                f"fair mode plays each wall four times, so hands must be a multiple of 4,"
                f" not {self.hands}"
            )
        return self
