"""The clocks that a table runs on, and each seat's share of time."""

import math
from collections.abc import Awaitable, Callable
from typing import TypeVar

import trio
from trio.testing import MockClock, wait_all_tasks_blocked

from seats.stamps import SECOND, clock_is_virtual, micros
from table.settings import TimeControl

T = TypeVar("T")


def run_on_clock(work: Callable[[], Awaitable[T]], *, virtual: bool) -> T:
    """`trio.run`, on the real clock or on one that jumps over every wait."""
    return trio.run(work, clock=MockClock(autojump_threshold=0) if virtual else None)


async def let_seats_catch_up() -> None:
    """Return once the answers that belong to this moment have been sent."""
    if clock_is_virtual():
        await wait_all_tasks_blocked()
    else:
        await trio.lowlevel.checkpoint()


class Ring:
    """The alarm's message. It may come before any deadline, so look at the time."""


class Alarm:
    """One timer for all of a table's deadlines.

    A timer for each request would cost a sixth of the table's time. This one is moved only to
    ring sooner, and is set again after it has rung.
    """

    def __init__(self, ring: Callable[[Ring], None]) -> None:
        self._ring = ring
        self._due = math.inf
        self._timer = trio.CancelScope()

    def ring_by(self, stamp: int) -> None:
        if stamp < self._due:
            self._due = stamp
            self._timer.deadline = stamp / SECOND

    async def run(self) -> None:
        while True:
            with self._timer:
                await trio.sleep_forever()
            self._due, self._timer = math.inf, trio.CancelScope()
            self._ring(Ring())


class SeatClock:
    """A time control in microseconds, with the running bank."""

    __slots__ = ("_full_bank", "_increment", "bank", "claim", "margin", "ply")

    def __init__(self, control: TimeControl) -> None:
        self.ply = micros(control.ply)
        self.claim = micros(control.claim or control.ply)
        self.margin = micros(control.margin)
        self._increment = micros(control.increment)
        self.bank = self._full_bank = micros(control.bank)

    def reset(self) -> None:
        self.bank = self._full_bank

    def charge(self, left: int) -> None:
        """An answer came with `left` to go before a deadline that took in the whole bank."""
        self.bank = min(self.bank, left) + self._increment

    def run_out(self) -> None:
        self.bank = 0
