"""Keeps a virtual clock from jumping while a real thread or process is still at work."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

import trio
from trio.testing import MockClock

_LONGEST_HOLD = 600.0
"""Real seconds, after which the clock jumps anyway, so that a stuck thread cannot end a run."""


class _Brake(trio.abc.Instrument):
    def __init__(self, clock: MockClock) -> None:
        self._clock, self._usual = clock, clock.autojump_threshold
        self._threads = trio.to_thread.current_default_thread_limiter()
        self._is_on = False
        self.holds = 0

    def after_task_step(self, task: trio.lowlevel.Task) -> None:
        if self._is_on != (busy := bool(self.holds or self._threads.borrowed_tokens)):
            self._is_on = busy
            self._clock.autojump_threshold = _LONGEST_HOLD if busy else self._usual


_brake = trio.lowlevel.RunVar[_Brake | None]("brake", default=None)


def wait_for_threads() -> _Brake | None:
    """From now on this loop's clock, if virtual, stands while a trio thread works."""
    clock = trio.lowlevel.current_clock()
    if _brake.get() is None and isinstance(clock, MockClock):
        brake = _Brake(clock)
        _brake.set(brake)
        trio.lowlevel.add_instrument(brake)
    return _brake.get()


@contextmanager
def clock_held() -> Iterator[None]:
    """A virtual clock stands still inside this block. The real one does not care."""
    brake = wait_for_threads()
    if brake is None:
        yield
        return
    brake.holds += 1
    try:
        yield
    finally:
        brake.holds -= 1


class RealTimer:
    """Calls back on the loop after so many real seconds, on any clock. A virtual one stands."""

    def __init__(self, seconds: float, callback: Callable[[], object]) -> None:
        self._callback: Callable[[], object] | None = callback
        self._loop = trio.lowlevel.current_trio_token()
        self._timer = threading.Timer(seconds, self._from_thread)
        self._timer.daemon = True
        self._hold = ExitStack()
        self._hold.enter_context(clock_held())
        self._timer.start()

    def close(self) -> None:
        self._callback = None
        self._timer.cancel()
        self._hold.close()

    def _from_thread(self) -> None:
        with suppress(trio.RunFinishedError):
            self._loop.run_sync_soon(lambda: self._callback and self._callback())
