"""What the seats say to the table."""

from rules import Seat
from table.timeline import Remark

LONGEST_REMARK = 80
MOST_REMARKS = 20
"""For one seat in one hand."""


class Talk:
    def __init__(self) -> None:
        self._remarks: list[Remark] = []

    def hear(self, step: int, seat: Seat, at: int, said: str) -> str | None:
        """The remark as it is kept: one printable line. None if it is empty, or one too many."""
        words = " ".join(said[: 4 * LONGEST_REMARK].split())
        text = "".join(filter(str.isprintable, words))[:LONGEST_REMARK]
        if not text or sum(remark.seat is seat for remark in self._remarks) >= MOST_REMARKS:
            return None
        self._remarks.append(Remark(step, seat, at, text))
        return text

    def close_hand(self) -> tuple[Remark, ...]:
        # Seats that speak at one moment are heard in any order, which must not show in the record.
        remarks, self._remarks = sorted(self._remarks, key=lambda r: (r.step, r.at, r.seat)), []
        return tuple(remarks)
