from rules import Action, View
from rules.actions import WIN
from seats.search.budget import Budget
from seats.search.choices import lines_of, ranked
from seats.search.graph import shifts_for
from seats.search.odds import odds_of_winning
from seats.search.searcher import Searcher
from seats.search.tree import Tree


class Mcts(Searcher):
    """Makes the choice that a tree search of the model visits most. A node is a playout."""

    RATE = 450_000
    UNIT = "share of visits"

    def prepare(self) -> None:
        self._search = Tree(self.threads)

    def weigh(self, view: View, budget: Budget) -> dict[Action, float]:
        if view.legal[0] is WIN:
            budget = Budget(self.RATE, nodes=0)
        lines, shifts = lines_of(view), shifts_for(self.seed, view, self.threads)
        worths = self._search.weigh(odds_of_winning(view), lines, shifts, budget)
        return ranked(view, zip(lines, worths.tolist(), strict=True))
