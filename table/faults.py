"""Who is charged with a fault, and what follows from it."""

from collections.abc import Sequence

from seats.messages import Faulted
from table.lines import Line, Ticket
from table.logs import TableLog
from table.problems import printable
from table.settings import FaultPolicy, TableSettings
from table.stalls import StallWatch
from table.timeline import Fault, FaultKind

MOST_REPLAYS = 2
"""After so many void tries at one hand, a timeout counts whatever its cause."""


class FaultBook:
    """The faults of the hand in play. One that is not the seat's doing voids the hand instead."""

    def __init__(
        self,
        lines: Sequence[Line],
        settings: TableSettings,
        stalls: StallWatch | None,
        log: TableLog,
    ) -> None:
        self._lines, self._stalls, self._log = lines, stalls, log
        self.policies: dict[FaultKind, FaultPolicy] = {
            "timeout": settings.on_timeout,
            "illegal": settings.on_illegal,
            "crash": settings.on_crash,
        }
        self._faults: list[Fault] = []
        self._replays: list[str] = []
        self._stands = True
        self.voided: str | None = None
        """Why the hand must be played again."""

    def allow_replays(self) -> None:
        """A new hand is to be played, and can be void until `let_stand`."""
        self._replays, self._stands = [], False

    def let_stand(self) -> tuple[str, ...]:
        """The hand has been played out. Returns why each earlier try at it was void."""
        self._stands = True
        return tuple(self._replays)

    @property
    def may_void(self) -> bool:
        if self._stands or len(self._replays) >= MOST_REPLAYS:
            return False
        return not any(line.habits.remembers_walls for line in self._lines)

    def charge(self, line: Line, kind: FaultKind, step: int, at: int, detail: str) -> None:
        policy, detail = self.policies[kind], printable(detail)
        line.taken_over |= policy == "takeover" or line.habits.cannot_recover
        line.condemned |= policy == "dead-hand"
        self._faults.append(Fault(step, line.seat, at, kind, detail))
        self._log.fault(line, kind, policy, detail)
        if line.habits.has_process:
            line.inbox.send_nowait(Faulted(kind, line.last_id, line.taken_over))

    def lost_to_stalls(self, ticket: Ticket) -> int:
        """Microseconds of a request's time for which the host, and not the seat, is to blame."""
        if self._stalls and self.may_void and ticket.line.habits.never_stalls_table:
            return self._stalls.lost_since(ticket.asked)
        return 0

    def void(self, why: str) -> bool:
        if self.may_void and not self.voided:
            self.voided = printable(why)
            self._log.voided(self.voided)
            for line in self._lines:
                line.taken_over = True
        return self.may_void

    def close_hand(self) -> tuple[Fault, ...]:
        if self.voided:
            self._replays.append(self.voided)
        faults = sorted(self._faults, key=lambda fault: (fault.at, fault.step, fault.seat))
        self._faults, self.voided = [], None
        return tuple(faults)
