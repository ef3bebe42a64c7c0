"""Bots by name: ``[NAME=]KIND[:ARG]``."""

import re
from inspect import signature
from typing import NamedTuple

from rules.notation.names import hint
from seats.bot import Bot
from seats.bots import BUILT_IN, bot_class

PROGRAM_KINDS = ("py", "exec", "slash")
KINDS = (*BUILT_IN, *PROGRAM_KINDS)
_SPEC = re.compile(
    rf"(?:(?P<name>.*?)=)??\s*(?P<kind>{'|'.join(KINDS)})\s*(?::(?P<argument>.*))?",
    re.DOTALL | re.IGNORECASE,
)


class BotSpec(NamedTuple):
    name: str | None
    kind: str
    argument: str

    @staticmethod
    def parse(text: str) -> "BotSpec":
        if match := _SPEC.fullmatch(text):
            return BotSpec(match["name"], match["kind"].lower(), match["argument"] or "")
        kind = text.partition(":")[0].rpartition("=")[2]
        raise ValueError(f"{kind[:80]!r} is not a kind of bot: {hint(kind.lower(), KINDS)}")

    def __str__(self) -> str:
        return (
            f"{self.kind}:{self.argument}"
            if self.argument or self.kind in PROGRAM_KINDS
            else self.kind
        )


def make_bot(spec: str) -> Bot:
    """A built-in bot, such as ``make_bot("greedy")``. Options follow as ``:key=value,...``."""
    _, kind, argument = BotSpec.parse(spec)
    if kind in PROGRAM_KINDS:
        raise ValueError(f"{spec} is not a built-in bot: choose from {', '.join(BUILT_IN)}")
    make = bot_class(kind)
    pairs = (option.partition("=") for option in argument.split(",") if option)
    options = {key.strip(): value for key, _, value in pairs}
    known = signature(make).parameters
    if unknown := [key for key in options if key not in known]:
        offered = f"it takes {', '.join(known)}" if known else "it takes none"
        raise ValueError(f"{kind} has no option {unknown[0]!r}: {offered}")
    return make(**options)
