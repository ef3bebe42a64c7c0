"""How a table keeps time and order."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from seats.think import think_model

FaultPolicy = Literal["default-move", "takeover", "dead-hand"]
WindowPolicy = Literal["all", "decisive", "fixed", "ordered"]

_LONGEST = 1_000_000
Seconds = Annotated[float, Field(ge=0, le=_LONGEST)]
Limit = Annotated[float, Field(gt=0, le=_LONGEST), AfterValidator(lambda s: max(s, 1e-6))]


def _is_model(text: str) -> str:
    think_model(text)
    return text


ModelText = Annotated[str, AfterValidator(_is_model)]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class TimeControl(Settings):
    """A seat's time, in seconds."""

    ply: Limit = 3.0
    """For each turn."""
    claim: Limit | None = None
    """For each claim; by default the same as `ply`."""
    bank: Seconds = 0.0
    """Pays for overruns. It starts afresh each hand."""
    increment: Seconds = 0.0
    """Added to the bank after each answer in time."""
    margin: Seconds = 0.0
    """Allowed for transport on top of each limit. The bot is not told of it."""
    startup: Limit = 60.0
    """For getting ready for a hand."""


class TableSettings(TimeControl):
    window: WindowPolicy = "all"
    on_timeout: FaultPolicy = "default-move"
    on_illegal: FaultPolicy = "default-move"
    on_crash: FaultPolicy = "default-move"
    clock: Literal["real", "virtual"] = "real"
    think: ModelText | None = None
    """A model of every seat's think time, such as ``lognormal:1,0.5``."""
    log_level: Literal["off", "debug", "info", "warning"] = "off"
    log_format: Literal["console", "json"] = "console"
