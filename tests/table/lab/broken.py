"""Dealers with a known fault, which the lab's checks must catch."""

from rules.actions import PASS
from table.desk import Desk
from table.windows import WINDOWS


def first_come(patch):
    """The first claim to arrive takes the tile."""

    def hasty(window):
        async def run(desk, game, offer):
            tickets = await window(desk, game, offer)
            claims = [ticket for ticket in tickets if ticket.action not in (None, PASS)]
            for ticket in sorted(claims, key=lambda ticket: ticket.answered)[1:]:
                ticket.action = PASS
                desk.notes.verdict(ticket, "outranked")
            return tickets

        return run

    for policy, window in list(WINDOWS.items()):
        patch.setitem(WINDOWS, policy, hasty(window))


def off_by_one(patch):
    """An answer on the deadline counts."""
    patch.setattr(Desk, "in_time", staticmethod(lambda ticket, stamp: stamp <= ticket.deadline))
