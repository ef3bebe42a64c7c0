"""Expectimax as an anytime search: one exchange deeper at a time, on ever fewer lines."""

from collections.abc import Sequence
from operator import add

from seats.search.budget import Budget
from seats.search.choices import Line
from seats.search.compiled import Record
from seats.search.expectation import DEEPEST, Solver
from seats.search.values import set_typical

_MOST_DETOURS = 2
_MARGINS = (2.0, 1.2, 0.6, 0.4, 0.3, 0.3)
"""For each depth from 1: how far behind, in units of `close`, a searched line may be."""
_GROWTH = (30, 16, 9, 6, 5, 5)
"""For each depth from 1: about how many times the nodes of the one before it takes."""
_DOUBT = 1.5
"""What a step away from ready is docked, until the search is deep enough to judge it."""


class Deepening:
    def __init__(self, threads: int) -> None:
        self._solvers = [Solver() for _ in range(threads)]

    def weigh(
        self,
        odds: Record,
        lines: Sequence[Line],
        budget: Budget,
        close: float,
        every_action: bool = False,
        leanings: Sequence[float] = (),
    ) -> list[float]:
        """The worth of each line. `close` is a difference that a deeper search could overturn.

        With `every_action`, each action is searched to the end, however far behind it falls.
        `leanings` are added to the worths, and so also decide which lines are searched deeper.
        """
        for solver in self._solvers:
            solver.forget()
        first, nearest = self._solvers[0], min(line.away for line in lines)
        set_typical(odds, first.prospects)
        leanings = leanings or [0.0] * len(lines)
        guesses = (line.worth(odds, first.guess(odds, line.hand)) for line in lines)
        found = [*map(add, guesses, leanings)]
        # A pass is an exchange behind a claim, so it looks one further and both end equally near.
        further = [line.thrown is None and line.away > nearest for line in lines]
        steps_back = [line.away - nearest - more for line, more in zip(lines, further, strict=True)]
        worths, nodes_a_line = _doubted(found, steps_back, close * _DOUBT, nearest), 1.0
        for depth in range(1, min(nearest + _MOST_DETOURS, DEEPEST - 1) + 1):
            room = int(min(budget.left / (nodes_a_line * _GROWTH[depth - 1]), len(lines)))
            live = _contenders(worths, steps_back, close * _MARGINS[depth - 1], depth)
            live = (_with_every_action(live, lines, worths) if every_action else live)[:room]
            if len({lines[n].action for n in live}) < 2:
                break
            before = budget.spent
            deeper = self._solve(odds, {n: (lines[n], depth + further[n]) for n in live}, budget)
            if deeper is None:
                break
            deeper = {n: worth + leanings[n] for n, worth in deeper.items()}
            nodes_a_line = (budget.spent - before) / len(live)
            # Values drift as the search deepens, and the lines left behind drift with the best.
            drift = min(deeper[live[0]] - found[live[0]], max(deeper.values()) - max(found))
            found = [deeper.get(n, worth + drift) for n, worth in enumerate(found)]
            worths = _doubted(found, steps_back, close * _DOUBT / depth, nearest - depth + 1)
        return worths

    def _solve(
        self, odds: Record, tasks: dict[int, tuple[Line, int]], budget: Budget
    ) -> dict[int, float] | None:
        """The worth of each line at its depth, unless time or memory runs out."""
        worths: dict[int, float] = {}

        def work(thread: int, quota: int) -> int:
            solver = self._solvers[thread]
            before = solver.nodes
            for n, (line, depth) in list(tasks.items())[thread :: budget.threads]:
                if n not in worths:
                    if (values := solver.solve(odds, line.hand, depth, before + quota)) is None:
                        break
                    worths[n] = line.worth(odds, values)
            return solver.nodes - before

        while len(worths) < len(tasks):
            if any(solver.is_full for solver in self._solvers) or not budget.step(work):
                return None
        return worths


def _doubted(found: list[float], steps_back: list[int], doubt: float, unseen: int) -> list[float]:
    """Guesses far from ready run high, which flatters a step back while `unseen` steps remain."""
    return [
        worth - doubt * steps * (unseen > 0) for worth, steps in zip(found, steps_back, strict=True)
    ]


def _with_every_action(live: list[int], lines: Sequence[Line], worths: list[float]) -> list[int]:
    """The best line of each action comes first."""
    best = {lines[n].action: n for n in sorted(range(len(lines)), key=worths.__getitem__)}
    return list(dict.fromkeys([*sorted(best.values(), key=lambda n: -worths[n]), *live]))


def _contenders(worths: list[float], steps_back: list[int], margin: float, depth: int) -> list[int]:
    """Best first. A line that keeps the shanten shows its worth late, as its tiles improve, so
    at first it is held only against others that do."""
    best = max(worths)
    best_near = max(worth for worth, steps in zip(worths, steps_back, strict=True) if steps <= 0)
    behind = [
        (best if steps > 0 or depth > 2 else best_near) - worth
        for worth, steps in zip(worths, steps_back, strict=True)
    ]
    live = [
        n for n, gap in enumerate(behind) if gap <= margin or (depth == 1 and steps_back[n] <= 0)
    ]
    return sorted(live, key=lambda n: (behind[n], steps_back[n]))
