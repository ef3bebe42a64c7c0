"""Notices when the host stops running the table, so that no bot is blamed for it."""

from collections import deque

from trio.lowlevel import RunVar

from seats.stamps import now, sleep_until

_SHORTEST = 4_000


class StallWatch:
    """A task that wakes at a steady beat. Time that it oversleeps, the table has lost."""

    def __init__(self, shortest_limit: int, shortest_stall: int = _SHORTEST) -> None:
        self._shortest = shortest_stall
        self._beat = min(max(shortest_limit // 20, 2_500), 50_000)
        self._due: int | None = None
        self._stalls: deque[tuple[int, int]] = deque(maxlen=1000)

    async def run(self) -> None:
        while True:
            self._due = now() + self._beat
            await sleep_until(self._due)
            if (woke := now()) - self._due > self._shortest:
                self._stalls.append((self._due, woke))

    def lost_since(self, asked: int) -> int:
        """At most how many microseconds the table has lost since then."""
        moment = now()
        # The stall that has only just ended may not be on the list yet.
        stalls = [*self._stalls, (moment if self._due is None else self._due, moment)]
        return sum(
            end - max(due - self._beat, asked)
            for due, end in stalls
            if end > asked and end - due > self._shortest
        )


SHARED_WATCH = RunVar[StallWatch | None]("shared stall watch", None)
"""A loop with many tables runs one watch for them all."""
