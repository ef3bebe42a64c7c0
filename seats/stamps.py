"""Time as whole microseconds of trio's clock, so that equal moments compare as equal."""

import trio
from trio.testing import MockClock

SECOND = 1_000_000


def now() -> int:
    return round(trio.current_time() * SECOND)


def micros(seconds: float) -> int:
    return round(seconds * SECOND)


async def sleep_until(stamp: int) -> None:
    await trio.sleep_until(stamp / SECOND)


def clock_is_virtual() -> bool:
    return isinstance(trio.lowlevel.current_clock(), MockClock)
