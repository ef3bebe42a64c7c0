from seats.search.sampler import Sampler
from seats.search.tree import Tree


class Mcts(Sampler):
    """Makes the choice that a tree search of the model visits most. A node is a playout."""

    RATE = 450_000
    UNIT = "share of visits"

    def prepare(self) -> None:
        self._search = Tree(self.threads)
