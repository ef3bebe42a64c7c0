"""The dealer's desk: it sends requests, takes in answers and settles each request once.

Answers are judged by their stamps, never by the order in which trio wakes the tasks.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Final

import trio

from rules import Action, Event, Seat, View
from rules.actions import PASS
from rules.copies import CopyTracker
from rules.events import SECRET_KINDS
from seats.messages import (
    Answer,
    Crash,
    Excuse,
    HandEnd,
    HandStart,
    Leave,
    Ready,
    Request,
    Say,
    ToDealer,
    Verdict,
)
from seats.stamps import SECOND, clock_is_virtual, now
from table.clocks import Alarm, Ring, let_seats_catch_up
from table.faults import FaultBook
from table.lines import Line, Ticket
from table.logs import TableLog
from table.talk import Talk
from table.timeline import Exchange, FaultKind, Stray, Timeline, VerdictName
from table.watcher import Watcher

MOST_STRAYS: Final = 1000
"""Kept for one seat in one hand, so that a flood cannot fill the run file."""
LONGEST_SAID: Final = 80
_A_MOMENT: Final = 2_000


class Desk:
    def __init__(
        self,
        lines: Sequence[Line],
        mail: trio.MemoryReceiveChannel[ToDealer | Ring],
        alarm: Alarm,
        faults: FaultBook,
        log: TableLog,
        watcher: Watcher | None = None,
    ) -> None:
        self.lines, self._mail, self._alarm, self._log = lines, mail, alarm, log
        self.faults, self.watcher, self._talk = faults, watcher, Talk()
        self._virtual = clock_is_virtual()
        self.seated = lines
        """The lines by `Seat`."""
        self.tracker: CopyTracker | None = None
        self.step = self.began = 0
        self._open: list[Ticket] = []
        self._tickets: list[Ticket] = []
        self._strays: list[Stray] = []

    async def open_hand(self, players: Sequence[int], starts: Sequence[HandStart]) -> None:
        """Seat the players, and wait until each is ready."""
        self.seated = [self.lines[player] for player in players]
        self.step, self.began = 0, now()
        for line, start in zip(self.seated, starts, strict=True):
            line.sit(start.seat)
        await self.announce(starts)
        self.began = now()

    async def announce(self, notices: Sequence[HandStart | HandEnd]) -> None:
        """Give each seat its notice, and wait until all have dealt with it."""
        for line, notice in zip(self.seated, notices, strict=True):
            line.ready = False
            line.inbox.send_nowait(notice)
        while not all(line.ready for line in self.lines):
            self._take(await self._mail.receive())

    def close_hand(self) -> Timeline:
        began = self.began
        exchanges = []
        for t in self._tickets:
            t.filed = True
            answered = None if t.answered is None else t.answered - began
            exchanges.append(tuple.__new__(Exchange, (
                t.step, t.line.seat, t.asked - began, t.deadline - began, t.closed - began,
                t.verdict, answered, t.said,
            )))  # fmt: skip
        # Seats that act at one moment are heard in any order, which must not show in the record.
        strays = sorted(self._strays, key=lambda stray: (stray.answered, stray.seat))
        self._tickets, self._strays = [], []
        faults, talk = self.faults.close_hand(), self._talk.close_hand()
        return Timeline(tuple(exchanges), tuple(strays), faults, now() - began, talk)

    def publish(self, events: Iterable[Event]) -> None:
        """Tell each seat what it may know: at once if it asked for that, else with its request."""
        for event in events:
            secret = event.kind in SECRET_KINDS
            public = Event(event.kind, event.seat) if secret else event
            if self.watcher:
                self.watcher.sees(public)
            for line in self.seated:
                seen = event if line.seat is event.seat else public
                if line.habits.hears_events:
                    line.inbox.send_nowait(seen)
                else:
                    line.unheard.append(seen)

    def ask(self, view: View, asked: int) -> Ticket:
        line = self.seated[view.seat]
        clock = line.clock
        limit = clock.claim if view.offer else clock.ply
        deadline = asked + limit + clock.bank + clock.margin
        line.last_id += 1
        ticket = line.latest = Ticket(
            line, self.step, line.last_id, view.legal, asked, deadline, deadline
        )
        self._open.append(ticket)
        self._tickets.append(ticket)
        events = tuple(line.unheard)
        line.unheard.clear()
        line.inbox.send_nowait(
            Request(ticket.id, events, view, limit / SECOND, clock.bank / SECOND, asked, deadline)
        )
        if self.watcher and not view.offer:
            self.watcher.turn_begins(line.seat, (limit + clock.bank) / SECOND)
        if self._log.debugging:
            self._log.asked(ticket)
        return ticket

    async def collect(self, decided: Callable[[], bool] | None = None) -> None:
        """Take in answers until every request is settled, or until `decided` withdraws the rest."""
        waiting = self._open
        while waiting:
            for ticket in waiting:
                self._alarm.ring_by(ticket.expires)
            message = await self._mail.receive()
            self._take(message)
            if self._virtual or decided or type(message) is Ring:
                await self._take_all_until_now()
            if decided and waiting and decided():
                for ticket in waiting:
                    ticket.is_open, ticket.verdict = False, "withdrawn"
                waiting.clear()

    async def wait_until(self, stamp: int) -> None:
        """Let time pass with no request open, still taking in what arrives."""
        while now() < stamp:
            self._alarm.ring_by(stamp)
            self._take(await self._mail.receive())
        await self._take_all_until_now()

    def conclude(self, tickets: Iterable[Ticket], granted: Sequence[Seat]) -> None:
        """Give their verdicts to the legal answers of a turn or window that has ended."""
        closed = now()
        for ticket in tickets:
            ticket.closed = closed
            if ticket.action is not None and ticket.action is not PASS:
                won = ticket.line.seat in granted
                self._give_verdict(ticket, "granted" if won else "outranked")

    async def _take_all_until_now(self) -> None:
        moment = now()
        await let_seats_catch_up()
        for _ in range(self._mail.statistics().current_buffer_used):
            self._take(self._mail.receive_nowait())
        for ticket in self._open.copy():
            if ticket.expires == ticket.deadline <= moment:
                ticket.expires += self._grace(ticket, moment)
            if ticket.expires <= moment:
                self._time_out(ticket)

    def _grace(self, ticket: Ticket, moment: int) -> int:
        """The seat may only now be running again, and gets the time that it had left."""
        lost = self.faults.lost_to_stalls(ticket)
        return lost and max(lost, moment - ticket.deadline + _A_MOMENT)

    @staticmethod
    def in_time(ticket: Ticket, stamp: int) -> bool:
        return stamp < ticket.deadline

    def _take(self, message: ToDealer | Ring) -> None:
        if type(message) is Answer:
            self._take_answer(self.lines[message.sender], message)
        elif type(message) is Crash:
            self._take_crash(self.lines[message.sender], message)
        elif type(message) is Ready:
            line = self.lines[message.sender]
            line.ready, line.habits = True, message.habits
        elif type(message) is Say:
            seat, at = self.lines[message.sender].seat, self._since_deal(message.stamp)
            if (text := self._talk.hear(self.step, seat, at, message.text)) and self.watcher:
                self.watcher.hears(seat, text)
        elif type(message) is Leave:
            self._take_over(self.lines[message.sender])
        elif type(message) is Excuse:
            if self.faults.void(message.why):
                self._drop_open_requests()
            else:
                self._take_crash(self.lines[message.sender], message.otherwise)

    def _take_answer(self, line: Line, answer: Answer) -> None:
        ticket = line.latest
        if ticket is None or answer.request_id != ticket.id:
            if ticket:
                ticket.wrong_id = answer.request_id
            self._note_stray(line, answer, "stale")
            return
        if ticket.answered is not None:
            self._note_stray(line, answer, "duplicate")
            return
        said = answer.action
        ticket.answered = answer.stamp
        ticket.said = said if type(said) is Action else _printable(said)
        in_time = self.in_time(ticket, answer.stamp)
        if ticket.is_open and in_time:
            self._settle(ticket)
            line.clock.charge(ticket.deadline - answer.stamp)
            self._judge(ticket, answer)
            return
        if ticket.is_open:
            self._take_late(ticket, answer.stamp)
        # An answer stamped in time can still reach a request that is already settled.
        verdict: VerdictName = "withdrawn" if in_time and ticket.verdict == "withdrawn" else "late"
        if ticket.filed:
            self._note_stray(line, answer, verdict)
        else:
            self._give_verdict(ticket, verdict)

    def _take_late(self, ticket: Ticket, stamp: int) -> None:
        lost = self.faults.lost_to_stalls(ticket)
        if lost and stamp - lost < ticket.deadline + _A_MOMENT:
            self.faults.void(
                f"the host stalled for {lost / SECOND:.3f} s in {ticket.line.seat}'s time"
            )
            self._drop_open_requests()
        else:
            self._time_out(ticket)

    def _judge(self, ticket: Ticket, answer: Answer) -> None:
        try:
            if answer.flaw:
                raise ValueError(answer.flaw)
            action = answer.action if type(answer.action) is Action else Action(answer.action)
            if action not in ticket.legal:
                raise ValueError(f"{action} is not among {', '.join(ticket.legal)}")
            if answer.copies and self.tracker:
                self.tracker.check(ticket.line.seat, action, answer.copies)
                ticket.copies = answer.copies
        except ValueError as error:
            self._give_verdict(ticket, "illegal")
            self._fault(ticket.line, "illegal", answer.stamp, str(error))
            return
        ticket.action = action
        if action is PASS:
            self._give_verdict(ticket, "passed")

    def _take_crash(self, line: Line, crash: Crash) -> None:
        ticket = line.latest
        plays_on = crash.over_notice and self.faults.policies["crash"] == "default-move"
        if ticket and ticket.is_open and not plays_on:
            if self.in_time(ticket, crash.stamp):
                self._settle(ticket)
            else:
                self._time_out(ticket)
        line.taken_over |= crash.gone
        self._fault(line, "crash", crash.stamp, crash.why)

    def _take_over(self, line: Line) -> None:
        line.taken_over = True
        if line.latest and line.latest.is_open:
            self._settle(line.latest)

    def _drop_open_requests(self) -> None:
        for line in self.lines:
            self._take_over(line)

    def _settle(self, ticket: Ticket) -> None:
        ticket.is_open = False
        self._open.remove(ticket)

    def _time_out(self, ticket: Ticket) -> None:
        self._settle(ticket)
        ticket.line.clock.run_out()
        allowed = (ticket.deadline - ticket.asked) / SECOND
        detail = f"no answer within {allowed:g} s"
        if ticket.wrong_id is not None and ticket.answered is None:
            detail += f" to request {ticket.id}; it answered {ticket.wrong_id} instead"
        self._fault(ticket.line, "timeout", ticket.deadline, detail)

    def _fault(self, line: Line, kind: FaultKind, stamp: int, detail: str) -> None:
        self.faults.charge(line, kind, self.step, self._since_deal(stamp), detail)

    def _give_verdict(self, ticket: Ticket, verdict: VerdictName) -> None:
        ticket.verdict = verdict
        if ticket.line.habits.hears_verdicts or self._log.debugging:
            self._tell(ticket.line, ticket.id, verdict, ticket.said)

    def _note_stray(self, line: Line, answer: Answer, verdict: VerdictName) -> None:
        line.strays += 1
        if line.strays <= MOST_STRAYS:
            said, at = _printable(answer.action), self._since_deal(answer.stamp)
            self._strays.append(Stray(self.step, line.seat, at, verdict, said))
            self._tell(line, answer.request_id, verdict, said)

    def _tell(self, line: Line, request_id: int, verdict: VerdictName, said: str | None) -> None:
        if self._log.debugging:
            self._log.verdict(line, request_id, verdict, said)
        if line.habits.hears_verdicts and verdict != "silent":
            # Telling these two apart would show how quickly another seat answered.
            line.inbox.send_nowait(
                Verdict(request_id, "not granted")
                if verdict in ("withdrawn", "outranked")
                else Verdict(request_id, verdict)
            )

    def _since_deal(self, stamp: int) -> int:
        return max(stamp - self.began, 0)


def _printable(said: str) -> str:
    said = str(said)[:LONGEST_SAID]
    return said if said.isprintable() else ascii(said)
