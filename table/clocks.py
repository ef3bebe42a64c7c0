"""The clocks that a table runs on, and each seat's share of time."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

import trio
from trio.testing import MockClock, wait_all_tasks_blocked

from seats.stamps import clock_is_virtual, micros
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
