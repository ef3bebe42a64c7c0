"""The four ways to run a claim window. They differ in when it closes, never in who wins it."""

from collections.abc import Awaitable, Callable, Iterable
from itertools import groupby

from rules import Action, Game, Seat
from rules.actions import PASS
from rules.claims import grant, rank
from rules.view import Offer
from seats.stamps import now
from table.desk import Desk
from table.lines import Ticket
from table.settings import WindowPolicy

Window = Callable[[Desk, Game, Offer], Awaitable[list[Ticket]]]


async def _all(desk: Desk, game: Game, offer: Offer) -> list[Ticket]:
    tickets = _ask_together(desk, game, now())
    await desk.collect()
    return tickets


async def _decisive(desk: Desk, game: Game, offer: Offer) -> list[Ticket]:
    tickets = _ask_together(desk, game, now())

    def decided() -> bool:
        return not any(
            _could_be_granted(ticket.line.seat, ticket.legal[0], tickets, game, offer)
            for ticket in tickets
            if ticket.is_open
        )

    await desk.collect(decided)
    return tickets


async def _fixed(desk: Desk, game: Game, offer: Offer) -> list[Ticket]:
    opened = now()
    tickets = _ask_together(desk, game, opened)
    await desk.collect()
    await wait_out_window(desk, opened)
    return tickets


async def _ordered(desk: Desk, game: Game, offer: Offer) -> list[Ticket]:
    claims = sorted(
        (rank(offer, seat, claim), seat, claim)
        for seat in game.to_act
        for claim in game.view(seat).legal[:-1]
    )
    tickets: list[Ticket] = []
    # A seat's ways to chi rank alike, so they make one question.
    for (_, seat), group in groupby(claims, key=lambda row: row[:2]):
        legal = (*(claim for _, _, claim in group), PASS)
        has_claimed = seat in _claims(tickets)
        askable = desk.seated[seat].can_be_asked and not has_claimed
        if askable and _could_be_granted(seat, legal[0], tickets, game, offer):
            tickets.append(desk.ask(game.view(seat)._replace(legal=legal), now()))
            await desk.collect()
    return tickets


WINDOWS: dict[WindowPolicy, Window] = {
    "all": _all,
    "decisive": _decisive,
    "fixed": _fixed,
    "ordered": _ordered,
}


async def wait_out_window(desk: Desk, opened: int) -> None:
    """Wait for the longest claim limit at the table. Banks are left out: they differ by seat."""
    await desk.wait_until(opened + max(line.clock.claim + line.clock.margin for line in desk.lines))


def _ask_together(desk: Desk, game: Game, asked: int) -> list[Ticket]:
    return [
        desk.ask(game.view(seat), asked) for seat in game.to_act if desk.seated[seat].can_be_asked
    ]


def _claims(tickets: Iterable[Ticket]) -> dict[Seat, Action]:
    return {t.line.seat: t.action for t in tickets if t.action and t.action is not PASS}


def _could_be_granted(
    seat: Seat, claim: Action, tickets: Iterable[Ticket], game: Game, offer: Offer
) -> bool:
    return seat in grant(offer, _claims(tickets) | {seat: claim}, game.rules)
