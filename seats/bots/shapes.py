import numpy as np

from rules import Action, View
from seats.search.budget import Budget
from seats.search.choices import lines_of, ranked
from seats.search.likely_tai import share_with_enough
from seats.search.model import FIELDS
from seats.search.plans import merit
from seats.search.searcher import Searcher
from seats.search.shapes import TABLES
from seats.search.stakes import odds_in_wins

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
        odds, worths = odds_in_wins(view) if view.rules.min_tai else None, []
        for line in lines:
            enough = 1.0 if odds is None else share_with_enough(TABLES, odds, line.hand)
            steps = merit(TABLES, line.hand, unseen, scratch, enough)
            worths.append((line, steps + _LEANING.get(line.action.kind, 0)))
        return ranked(view, worths, _WIN)
