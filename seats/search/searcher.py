"""What the searching bots have in common: their options, their clock and their warm-up."""

import math
from abc import ABC, abstractmethod
from concurrent.futures import ThreadPoolExecutor
from typing import ClassVar

from rules import Action, Game, View
from seats.messages import HandStart, Request
from seats.search.budget import Budget


class Searcher(ABC):
    RATE: ClassVar[int]
    """Nodes a second, on one thread."""
    UNIT: ClassVar[str]
    """What the values of `weigh` are."""

    def __init__(self, think: str = "", nodes: str = "", threads: str = "1") -> None:
        self._think = float(think or math.inf)
        self._nodes = int(nodes) if nodes else math.inf
        self.threads = int(threads)
        self._pool = ThreadPoolExecutor(self.threads - 1) if self.threads > 1 else None
        self.seed = 0
        self.prepare()
        game = Game.deal(seed=1)
        self.weigh(game.view(game.to_act[0]), Budget(self.RATE, nodes=100))

    def prepare(self) -> None:  # noqa: B027 (optional)
        """Set aside the memory for `threads` searches."""

    @abstractmethod
    def weigh(self, view: View, budget: Budget) -> dict[Action, float]:
        """A value for each legal action, best first. It answers even with nothing to spend."""

    def on_hand_start(self, start: HandStart) -> None:
        self.seed = start.seed

    def act(self, request: Request) -> Action:
        if len(request.view.legal) == 1:
            return request.view.legal[0]
        seconds = min(self._think, request.limit * 0.7)
        budget = Budget(self.RATE, seconds, self._nodes, self.threads, self._pool)
        return next(iter(self.weigh(request.view, budget)))
