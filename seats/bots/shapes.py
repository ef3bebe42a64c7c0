import numpy as np

from rules import Action, View
from seats.search.budget import Budget
from seats.search.choices import lines_of, ranked
from seats.search.model import FIELDS
from seats.search.plans import merit
from seats.search.searcher import Searcher
from seats.search.shapes import TABLES

_LEANING = {"pass": 0.2, "kong": 0.22}
"""A claim must gain more than breadth, and a kong that costs nothing brings an extra draw."""
_WIN = 3.0


class Shapes(Searcher):
    """Keeps the least shanten and the most kinds that combine, and likes a costly hand if near."""

    RATE = 125_000
    UNIT = "steps ahead of ready"

    def weigh(self, view: View, budget: Budget) -> dict[Action, float]:
        lines = lines_of(view)
        unseen, scratch = np.array(view.unseen()), np.empty(FIELDS, np.int64)
        budget.spent += len(lines)
        worths = [
            (line, merit(TABLES, line.hand, unseen, scratch) + _LEANING.get(line.action.kind, 0))
            for line in lines
        ]
        return ranked(view, worths, _WIN)
