"""How much a search may do for one answer."""

import math
from collections.abc import Callable
from concurrent.futures import Executor
from time import perf_counter

Work = Callable[[int, int], int]
"""From a thread's number and the nodes that it may search, to the nodes that it did search."""

_SECONDS_A_STEP = 0.001


class Budget:
    """A search works in short steps, between which the clock is read."""

    def __init__(
        self,
        rate: int,
        seconds: float = math.inf,
        nodes: float = math.inf,
        threads: int = 1,
        pool: Executor | None = None,
    ) -> None:
        """`rate` is the nodes that one thread is expected to search in a second."""
        self.threads, self.spent = threads, 0
        self._rate, self._nodes, self._pool = rate, nodes, pool
        self._deadline = perf_counter() + seconds

    @property
    def left(self) -> float:
        """About how many more nodes there is room for."""
        in_time = (self._deadline - perf_counter()) * self._rate * self.threads
        return max(min(self._nodes - self.spent, in_time), 0)

    def step(self, work: Work) -> bool:
        """Run `work` once on each thread, or return False if nothing is left."""
        if not (left := self.left):
            return False
        quota = math.ceil(min(left / self.threads, self._rate * _SECONDS_A_STEP))
        pool = self._pool
        others = [pool.submit(work, n, quota) for n in range(1, self.threads)] if pool else []
        self.spent += work(0, quota) + sum(other.result() for other in others)
        return True
