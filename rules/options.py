"""The points on which houses differ, and the two presets."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True, kw_only=True)
class Rules:
    """A rule set. The defaults are the ``taiwan`` preset; docs/rules.md explains each option."""

    flowers: bool = True
    deal: Literal["fours", "blocks"] = "fours"
    seat_wind: Literal["dice", "chair"] = "dice"
    missed_win_bars: bool = True
    missed_pong_bars: bool = True
    swapping_barred: bool = True
    open_kong_on_previous_seat: bool = False
    win_on_open_kong_replacement: bool = False
    robbing_kong: bool = True
    dealer_stays: bool = True
    winners: Literal["nearest", "all"] = "nearest"
    base: int = 1000
    per_tai: int = 500
    cap: int = 81
    tai: tuple[tuple[str, int], ...] = ()
    """Patterns, by their Chinese names, whose value differs from the table's. 0 turns one off."""

    @staticmethod
    def preset(name: str) -> Rules:
        """``taiwan`` or ``olympiad``."""
        try:
            return PRESETS[name.lower()]
        except (KeyError, AttributeError):
            raise ValueError(f"{name!r} is not a preset: use {' or '.join(PRESETS)}") from None


PRESETS = {
    "taiwan": Rules(),
    "olympiad": Rules(
        flowers=False,
        deal="blocks",
        seat_wind="chair",
        missed_win_bars=False,
        missed_pong_bars=False,
        swapping_barred=False,
        win_on_open_kong_replacement=True,
        robbing_kong=False,
        dealer_stays=False,
    ),
}


def as_rules(rules: Rules | str) -> Rules:
    return rules if isinstance(rules, Rules) else Rules.preset(rules)
