"""The losses that ``review`` states for bots with planted faults, beside those of a match.

python -m scripts.benchmarks.leaks [HANDS]
"""

import random
import sys
from functools import cache
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from rules import Action, View
from seats import Bot, Request
from seats.bots.champion import Champion
from seats.search.compiled import Array, Record
from seats.search.deepening import Deepening
from table import read_hands, run_match
from table.lab.review.hand import DECISION_KINDS, NODES, review_hand
from table.lab.review.summary import Summary
from table.stats.intervals import Mean, ratio
from table.stats.ledger import luck_weights
from table.stats.luck.estimate import luck

_SEED = 20261230
_REVIEWED = 96
_SLIPS = 0.1


class Sound:
    """The default reviewer as a player."""

    def act(self, request: Request) -> Action:
        return _choice(Champion, request.view)


class NeverChis:
    def act(self, request: Request) -> Action:
        legal = tuple(action for action in request.view.legal if action.kind != "chi")
        return _choice(Champion, request.view._replace(legal=legal))


class NeverDefends:
    def act(self, request: Request) -> Action:
        return _choice(_Fearless, request.view)


class ErrsAtRandom:
    """On one turn in ten, it discards any of its kinds, unless it can win."""

    def act(self, request: Request) -> Action:
        view = request.view
        dice = random.Random(f"{view.live} {view.hand}")
        discards = [action for action in view.legal if action.kind == "discard"]
        if discards and "win" not in view.legal and dice.random() < _SLIPS:
            return discards[int(dice.random() * len(discards))]
        return _choice(Champion, view)


class _SafeDiscards(Deepening):
    def weigh(self, odds: Record, *others: Any) -> list[float]:
        odds.risk, odds.cost = 0, 0
        return super().weigh(odds, *others)


class _Fearless(Champion):
    def prepare(self) -> None:
        self._search = _SafeDiscards(self.threads)

    def opinion(self, view: View) -> dict[Action, float]:
        """The network would defend."""
        return {}


@cache
def _searcher(kind: type[Champion]) -> Champion:
    return kind(nodes=NODES)


@cache  # the bots meet the same positions until they first differ
def _choice(kind: type[Champion], view: View) -> Action:
    return next(iter(_searcher(kind).analyse(view, 0)))


def play(bot: Bot | str, hands: int, out: Path) -> Path:
    """Against three `efficient`. Hand N has the same wall and seats for every bot."""
    bots = {"player": bot} | dict.fromkeys("abc", "efficient")
    run_match(
        bots, rules="olympiad", hands=hands, seed=_SEED, fair=False, clock="virtual", jobs=1,
        out=out,
    )  # fmt: skip
    return out


def reviewed(run: Path) -> Summary:
    summary = Summary(most_listed=0)
    for saved in islice(read_hands(run), _REVIEWED):
        seat = saved.seat_of("player")
        summary.add(saved, seat, review_hand(saved, seat))
    return summary


def _adjusted(run: Path) -> Array:
    """The player's points in each hand, with the luck taken out."""
    rows = []
    for saved in read_hands(run):
        positions, seat = [step.game for step in saved.record.steps()], saved.seat_of("player")
        rows.append((positions[-1].result.payments[seat], luck(positions)[seat]))
    points, lucks = np.array(rows).T
    return points - luck_weights(points, lucks, np.ones(len(rows))) * lucks


def _row(title: str, summary: Summary, measured: str) -> None:
    parts = {kind: summary.loss(kind).value or 0 for kind in (*DECISION_KINDS, "danger")}
    agreed = summary.agreed.total() / summary.decisions.total()
    shown = [f"{parts[part]:z.0f}" for part in ("discard", "danger", "chi")]
    cells = title, f"{agreed:.0%}", *shown, _interval(summary.loss()), measured
    print(f"| {' | '.join(cells)} |", flush=True)


def _interval(mean: Mean) -> str:
    return f"{mean.value:z.0f} ({mean.low:z.0f} to {mean.high:z.0f})"


def main(hands: int = 1000) -> None:
    players = {
        "never chis": NeverChis(),
        "never defends": NeverDefends(),
        "errs at random": ErrsAtRandom(),
        "`efficient`": "efficient",
    }
    print("| Player | Agreed | Discard | For danger | Chi | Stated loss | Measured loss |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    with TemporaryDirectory() as folder:
        sound = _adjusted(play(Sound(), hands, Path(folder, "sound.db")))
        for place, (title, bot) in enumerate(players.items()):
            run = play(bot, hands, Path(folder, f"{place}.db"))
            _row(title, reviewed(run), _interval(ratio(sound - _adjusted(run), np.ones(hands))))
        deeper = "champion:nodes=30000"
        _row(f"`{deeper}`", reviewed(play(deeper, hands // 25, Path(folder, "deeper.db"))), "")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
