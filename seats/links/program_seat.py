"""A seat whose bot is a program of its own. Subclasses speak a protocol to it."""

from abc import abstractmethod
from contextlib import closing
from time import perf_counter

import trio

from rules import Event
from seats.actor import Notice, SeatActor
from seats.brake import RealTimer, clock_held
from seats.links.journal import Journal
from seats.links.program import Launch, Program
from seats.messages import Faulted, HandEnd, HandStart, Prepare, Request, Restart, Verdict
from seats.stamps import SECOND, clock_is_virtual, now, sleep_until
from seats.think import Pace

MOST_UNASKED = 1000
"""Answers in one hand to no open request, after which the program is taken to be flooding."""
_SECONDS_TO_HANG = 1.0


class StartError(ValueError):
    """A program that has never got as far as saying that it is ready."""

    def __init__(self, message: str, player: str, stderr: str) -> None:
        super().__init__(message, player, stderr)
        self.player, self.stderr = player, stderr

    def __str__(self) -> str:
        return str(self.args[0])


class ProgramSeat(SeatActor):
    """After any fault, the program is started afresh for its next hand."""

    has_process = hears_verdicts = never_stalls_table = True
    cut_off_signal: int | None = None

    def __init__(
        self, launch: Launch, journal: Journal, pace: Pace | None = None, *, suspend: bool = False
    ) -> None:
        self._launch, self.journal, self._pace, self._suspends = launch, journal, pace, suspend
        self._program: Program | None = None
        self._has_ever_started = self._is_starting = self.has_faulted = self._virtual = False
        self._trouble = self.last_chatter = ""
        self._waiting = trio.Event()
        self.open: Request | None = None
        """The request that the program has yet to answer."""
        self._last_id = self._unasked = 0
        self._timed_out: set[int] = set()
        self._asked_at = 0.0
        self._silent_since: float | None = None
        self._timer: RealTimer | None = None

    @abstractmethod
    def connected(self) -> None:
        """Greet the program. Call `acknowledged` when it says that it is ready."""

    @abstractmethod
    def hear_line(self, line: bytes) -> None: ...

    @abstractmethod
    def ask(self, request: Request) -> None: ...

    @abstractmethod
    def tell(self, notice: Event | Verdict) -> None: ...

    @abstractmethod
    async def begin_hand(self, start: HandStart) -> None: ...

    @abstractmethod
    async def end_hand(self, end: HandEnd) -> None: ...

    @property
    def is_up(self) -> bool:
        return self._program is not None and self._program.is_up

    def send(self, data: bytes) -> None:
        if self._program:
            self._program.send(data)

    async def take_notice(self, notice: Notice) -> None:
        match notice:
            case HandStart():
                await self._start_hand(notice)
            case HandEnd():
                self._close_request()
                self._resume()
                if self.is_up:
                    await self.end_hand(notice)
                if self.has_faulted:
                    await self.stop()
            case Prepare():
                await self._restart()
            case Restart():
                await self.stop(in_peace=True)
            case Faulted():
                self._take_fault(notice)
            case _:
                self.tell(notice)

    async def _start_hand(self, start: HandStart) -> None:
        self._virtual = clock_is_virtual()
        if self.has_faulted or not self.is_up:
            await self._restart()
        self.has_faulted, self._unasked, self._silent_since = False, 0, None
        self._timed_out.clear()
        if self._pace:
            self._pace.start_hand(start.seed)
        if self._program and self.is_up:
            self._program.new_hand()
            await self.begin_hand(start)
            self._rest()

    async def _restart(self) -> None:
        await self.stop()
        self.journal.new_process()
        self._program = Program(self._launch, self.journal, self)
        self._is_starting, self._trouble, self.last_chatter = True, "", ""
        self.nursery.start_soon(self._program.run)
        is_ready = await self.acknowledgement(self.startup)
        self._is_starting = False
        if is_ready:
            self._has_ever_started = True
            return
        why = self._trouble or f"was not ready within the start-up limit of {self.startup:g} s"
        why += f"; it wrote {self.last_chatter!r}" if self.last_chatter else ""
        await self.stop()
        if not self._has_ever_started:
            name = self.journal.name
            raise StartError(f"{name} {why}", name, self.journal.stderr_tail)
        self._report(f"on being restarted it {why}")

    async def acknowledgement(self, seconds: float) -> bool:
        """Wait so many real seconds for `acknowledged`, or until the program is lost."""
        waiting = self._waiting = trio.Event()
        if self.is_up:
            with trio.CancelScope() as scope, closing(RealTimer(seconds, scope.cancel)):
                await waiting.wait()
        return waiting.is_set() and self.is_up

    def acknowledged(self) -> None:
        self._waiting.set()

    @property
    def is_starting(self) -> bool:
        return self._is_starting and not self._waiting.is_set()

    async def stop(self, *, in_peace: bool = False) -> None:
        if self._program:
            self._program.stop(in_peace=in_peace)
            with clock_held():
                await self._program.ended.wait()

    async def close(self) -> None:
        self._close_request()
        await self.stop(in_peace=True)

    def release(self) -> None:
        self._close_request()
        self.journal.close()

    def take_request(self, request: Request) -> None:
        self._close_request()
        self._last_id = request.id
        if not self.is_up:
            self.leave()
            return
        self.open, self._asked_at = request, perf_counter()
        if self._virtual:
            # The clock stands while the program really thinks, but not for ever.
            allowed = (request.deadline - request.asked) / SECOND
            seconds = max(allowed, _SECONDS_TO_HANG) if self._pace else allowed
            self._timer = RealTimer(min(seconds, self.startup), self._give_up_waiting)
        self._resume()
        self.ask(request)

    def hear(self, lines: list[bytes]) -> None:
        for line in lines:
            if self.is_up and (line := line.strip()):
                self.hear_line(line)

    def reply(
        self, request_id: int | None, said: str, copies: tuple[int, ...] = (), flaw: str = ""
    ) -> None:
        """Pass on an answer. With no id it is to the latest request; a `flaw` makes it illegal."""
        request_id = self._last_id if request_id is None else request_id
        request, self._silent_since = self.open, None
        if request is None or request.id != request_id:
            self._unasked += 1
            if self._unasked > MOST_UNASKED:
                self.fail("flooded its output")
            else:
                self.answer(request_id, said, now(), copies, flaw)
            return
        spent = perf_counter() - self._asked_at
        self._close_request()
        self._rest()
        if not self._pace:
            self.answer(request_id, said, now(), copies, flaw)
            return
        if self.on_wish:
            self.on_wish(request, said)
        thought, travel = self._pace.draw(request, spent)
        if request.asked + thought < request.deadline:
            arrival = request.asked + thought + travel
            self.nursery.start_soon(self._answer_at, arrival, request_id, said, copies, flaw)

    async def _answer_at(
        self, arrival: int, request_id: int, said: str, copies: tuple[int, ...], flaw: str
    ) -> None:
        await sleep_until(arrival)
        self.answer(request_id, said, now(), copies, flaw)

    def erred(self, why: str, request_id: int | None) -> None:
        """The program reports a failure of its bot, and lives on."""
        self._unasked += 1
        is_open = self.open is not None and self.open.id == request_id
        if is_open:
            self._close_request()
        self._silent_since = None
        if self._unasked > MOST_UNASKED:
            self.fail("flooded its output")
        elif request_id not in self._timed_out:  # one request is one fault
            self.crash(why, over_notice=not is_open)

    def fail(self, why: str) -> None:
        if self._program:
            self._program.stop()
        self.lost(why)

    def lost(self, why: str) -> None:
        self._close_request()
        self._waiting.set()
        if self._is_starting:
            self._trouble = why
        else:
            self._report(why)

    def _report(self, why: str) -> None:
        last_words = self.journal.stderr_tail.rpartition("\n")[2][-200:]
        self.crash(f"{why}; its stderr ends: {last_words}" if last_words else why, gone=True)

    def _take_fault(self, fault: Faulted) -> None:
        self.has_faulted = True
        is_hung = False
        if fault.kind == "timeout" and self.open and self.open.id == fault.request_id:
            self._timed_out.add(fault.request_id)
            since = self._silent_since
            is_hung = since is not None and perf_counter() - since > _SECONDS_TO_HANG
            self._silent_since = since or self._asked_at
            if self._program and self.cut_off_signal:
                self._program.interrupt(self.cut_off_signal)
            self._rest()
        if self._program and (fault.taken_over or is_hung):
            # Left running, it would use up the other seats' processor time.
            self._program.stop(in_peace=fault.kind != "timeout")
            self._close_request()
            self.leave()

    def _close_request(self) -> None:
        self.open = None
        self._give_up_waiting()

    def _give_up_waiting(self) -> None:
        if self._timer:
            self._timer.close()
            self._timer = None

    def _rest(self) -> None:
        if self._suspends and self._program:
            self._program.suspend()

    def _resume(self) -> None:
        if self._suspends and self._program:
            self._program.resume()
