"""Timing two sides in turns, so that a change in the machine's load falls on both."""

import gc
from collections.abc import Callable
from time import process_time
from typing import Self

Side = Callable[[int], float]
"""Does one round's work from a seed, and returns its figure."""

_ROUNDS, _QUICK_ROUNDS = 11, 3


class Stopwatch:
    """The CPU time of a ``with`` block, in all threads and in the kernel too."""

    seconds: float

    def __enter__(self) -> Self:
        gc.collect()  # neither side pays for the other's garbage
        self._start = process_time()
        return self

    def __exit__(self, *_: object) -> None:
        self.seconds = process_time() - self._start


def in_turns(ours: Side, theirs: Side, quick: bool) -> list[tuple[float, float]]:
    """Both figures of each round. The sides take turns to go first, after a round of warm-up."""
    rounds = []
    for seed in range(1 + (_QUICK_ROUNDS if quick else _ROUNDS)):
        if seed % 2:
            our, their = ours(seed), theirs(seed)
        else:
            their, our = theirs(seed), ours(seed)
        rounds.append((our, their))
    return rounds[1:]
