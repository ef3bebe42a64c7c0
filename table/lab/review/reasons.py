"""Why one choice is better than another, in figures that a player can check."""

from typing import NamedTuple

from rules import Action, View
from rules.actions import WIN
from rules.tiles import KINDS
from seats.search.choices import Line, for_one_suit, lines_of
from seats.search.compiled import Record
from seats.search.likely_tai import likely_tai
from seats.search.model import NONE
from seats.search.shapes import TABLES, useful_kinds
from seats.search.stakes import odds_in_points
from seats.search.tai import winning_tai

_MORE_TAI = 0.2
_SAFER = 0.005
"""The least differences that are worth a mention."""

WORDS = {
    "shanten": "shanten {0}, not {1}",
    "useful": "useful tiles {0}, not {1}",
    "tai": "tai {0:.1f}, not {1:.1f}",
    "one_suit": "shanten {0} for one suit",
    "danger": "danger {0:.1%}, not {1:.1%}",
    "wins": "it wins now",
    "plays_on": "playing on is worth more than this win",
    "extra_draw": "an extra draw",
    "later": "better chances after later draws",
}
"""For each code of a `Reason`. The replay page has its own, in two languages."""


class Reason(NamedTuple):
    """One way in which a choice is ahead of another, with the figure of each."""

    code: str
    better: float | None = None
    worse: float | None = None


class Prospect(NamedTuple):
    """How a choice leaves the hand. A claim is followed by the discard that keeps it quickest."""

    shanten: int
    useful: int
    """The unseen tiles that would lower the shanten, or make a legal win."""
    tai: float
    """What a win will probably have."""
    danger: float
    """The chance that another seat wins on the tile that leaves the hand."""
    danger_points: float
    """What that tile costs on average, by a win or a claim."""
    one_suit: int | None = None
    """The shanten for 湊一色 or 清一色, if that is near."""


def prospects(view: View) -> dict[Action, Prospect]:
    """For each legal action but a win."""
    odds, unseen, lines = odds_in_points(view), view.unseen(), lines_of(view, declaring=True)
    found = [(line.action, _prospect(line, odds, unseen)) for line in lines]
    # Of an action's several lines the best comes last, and so stays.
    found.sort(key=lambda each: (-each[1].shanten, each[1].useful, -each[1].danger))
    flushes = sorted(for_one_suit(lines), key=lambda line: -line.away)
    one_suit = {line.action: line.away for line in flushes}
    return {action: each._replace(one_suit=one_suit.get(action)) for action, each in found}


def _prospect(line: Line, odds: Record, unseen: list[int]) -> Prospect:
    kinds = useful_kinds(TABLES, line.hand)
    left = {tile: unseen[tile] for tile in range(KINDS) if kinds >> tile & 1}
    if line.away:
        useful, tai = sum(left.values()), likely_tai(odds, line.hand, line.away)
    else:
        useful = total = 0
        for tile, count in left.items():
            ways = winning_tai(odds, line.hand, tile, kinds) if count else ()
            if legal := [tai for tai in ways if tai != NONE]:
                useful, total = useful + count, total + count * legal[0]
        tai = total / max(useful, 1)
    if line.thrown is None:
        return Prospect(line.away, useful, tai, 0.0, 0.0)
    risk, cost = odds.risk[line.thrown, 0], odds.cost[line.thrown, 0]
    return Prospect(line.away, useful, tai, float(risk), float(cost))


def reasons(view: View, better: Action, worse: Action) -> list[Reason]:
    """The figures in which `better` is ahead, each beside that of `worse`. There is always one."""
    if WIN in (better, worse):
        return [Reason("wins" if better is WIN else "plays_on")]
    known = prospects(view)
    good, bad = known[better], known[worse]
    found = _gains(good, bad)
    if good.danger <= bad.danger - _SAFER:
        found.append(Reason("danger", good.danger, bad.danger))
    return found or [Reason("extra_draw" if better.kind == "kong" else "later")]


def why(view: View, better: Action, worse: Action) -> str:
    """The `reasons` in words."""
    found = reasons(view, better, worse)
    return "; ".join(WORDS[code].format(good, bad) for code, good, bad in found)


def is_only_safer(view: View, better: Action, worse: Action) -> bool:
    """Whether `better` gives the others less, and leaves a hand that is no quicker or richer."""
    known = prospects(view)
    good, bad = known[better], known[worse]
    return good.danger_points < bad.danger_points and not _gains(good, bad)


def _gains(good: Prospect, bad: Prospect) -> list[Reason]:
    """The figures of the seat's own hand in which `good` is ahead."""
    gains = {
        Reason("shanten", good.shanten, bad.shanten): good.shanten < bad.shanten,
        Reason("useful", good.useful, bad.useful): (
            good.shanten == bad.shanten and good.useful > bad.useful
        ),
        Reason("tai", good.tai, bad.tai): good.tai >= bad.tai + _MORE_TAI,
        Reason("one_suit", good.one_suit, bad.one_suit): (
            good.one_suit is not None and (bad.one_suit is None or good.one_suit < bad.one_suit)
        ),
    }
    return [gain for gain, holds in gains.items() if holds]
