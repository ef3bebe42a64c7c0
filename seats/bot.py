"""What a bot is."""

from collections.abc import Awaitable
from typing import Protocol, runtime_checkable

from rules import Event
from seats.messages import HandEnd, HandStart, Request, Verdict


@runtime_checkable
class Bot(Protocol):
    """Any object with an `act` method, plain or async.

    It may also have any of ``on_hand_start``, ``on_event``, ``on_verdict`` and ``on_hand_end``,
    each of which gets that notice. They are not timed.
    """

    def act(self, request: Request) -> str | Awaitable[str]:
        """Choose one of ``request.view.legal``. An async one is cancelled at the deadline."""


NOTICE_METHODS: dict[type, str] = {
    HandStart: "on_hand_start",
    Event: "on_event",
    Verdict: "on_verdict",
    HandEnd: "on_hand_end",
}
