"""The seat actor: one task that reads its inbox and answers the dealer."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress

import trio

from rules import Event
from seats.messages import (
    Answer,
    Crash,
    HandEnd,
    HandStart,
    Ready,
    Request,
    ToDealer,
    ToSeat,
    Verdict,
)
from seats.stamps import now

Notice = HandStart | Event | Verdict | HandEnd


class SeatActor(ABC):
    """What every kind of seat shares. It stays with its player from chair to chair."""

    hears_events = False
    """Whether it wants each event as a notice. Otherwise they come with its next request."""
    hears_verdicts = False
    tracks_copies = False

    async def run(
        self,
        sender: int,
        inbox: trio.MemoryReceiveChannel[ToSeat],
        send: Callable[[ToDealer], None],
        startup: float,
    ) -> None:
        """Serve until the inbox closes. That, or cancelling, ends all that the seat has started."""
        self._sender, self._send, self.startup = sender, send, startup
        async with trio.open_nursery() as self.nursery:
            with suppress(trio.EndOfChannel):
                await self._serve(inbox)
            self.nursery.cancel_scope.cancel()

    async def _serve(self, inbox: trio.MemoryReceiveChannel[ToSeat]) -> None:
        while True:
            message = await inbox.receive()
            # Read on without yielding, or a slow neighbour could run before the request.
            while type(message) is not Request:
                await self._hear(message)  # type: ignore[arg-type]
                try:
                    message = inbox.receive_nowait()
                except trio.WouldBlock:
                    break
            else:
                self.take_request(message)

    async def _hear(self, notice: Notice) -> None:
        await self.take_notice(notice)
        if type(notice) in (HandStart, HandEnd):
            self._send(Ready(self._sender))

    @abstractmethod
    def take_request(self, request: Request) -> None:
        """Answer now, or start a task in `nursery` that will."""

    @abstractmethod
    async def take_notice(self, notice: Notice) -> None:
        """Must return within `startup` seconds."""

    def answer(
        self, request_id: int, action: str, stamp: int, copies: tuple[int, ...] = ()
    ) -> None:
        self._send(Answer(self._sender, request_id, action, stamp, copies))

    def crash(
        self, why: str, *, gone: bool = False, over_notice: bool = False, stamp: int | None = None
    ) -> None:
        stamp = now() if stamp is None else stamp
        self._send(Crash(self._sender, why, stamp, gone, over_notice))
