"""The WebSockets of spectators and of seats."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from fastapi import APIRouter, WebSocket

from table.web.house import House
from table.web.live import LiveMatch
from table.web.models import OVER
from table.web.outlet import BAD_TOKEN, NO_MATCH, NORMAL, TRY_LATER, Outlet
from table.web.refusal import RefusedError
from table.web.routes import TheHouse
from table.web.tokens import is_right

router = APIRouter()


@router.websocket("/api/matches/{match}/watch")
async def watch(socket: WebSocket, match: str, house: TheHouse) -> None:
    await socket.accept()
    limits = house.settings.limits
    outlet, live = Outlet(socket, limits), house.live.get(match)
    in_all = sum(len(each.audience.spectators) for each in house.live.values())
    if live is None:
        await _turn_away(outlet, house, match, is_seat=False)
    elif in_all >= limits.spectators or len(live.audience.spectators) >= limits.spectators_a_table:
        outlet.close(TRY_LATER, "there is no room for another spectator")
        await outlet.run()
    else:
        with _present(live, outlet):
            live.audience.join(outlet, seated=False)
            await outlet.run()


@router.websocket("/api/matches/{match}/seats/{place}")
async def sit(socket: WebSocket, match: str, place: str, house: TheHouse, token: str = "") -> None:
    await socket.accept()
    outlet, live = Outlet(socket, house.settings.limits), house.live.get(match)
    at = int(place) if place in ("0", "1", "2", "3") else -1
    is_invited = is_right(token, house.tokens.seat(match, at))
    if live is None:
        await _turn_away(outlet, house, match, is_seat=True, is_invited=is_invited)
    elif not is_invited or at not in live.guests:
        outlet.close(BAD_TOKEN, "the token is not this seat's")
        await outlet.run()
    else:
        seat = live.guests[at]
        with _present(live, outlet):
            try:
                seat.attach(outlet)
                await outlet.run(partial(seat.hear, outlet))
            finally:
                seat.detach(outlet)


@contextmanager
def _present(live: LiveMatch, outlet: Outlet) -> Iterator[None]:
    live.outlets.add(outlet)
    try:
        yield
    finally:
        live.outlets.discard(outlet)
        live.audience.leave(outlet)


async def _turn_away(
    outlet: Outlet, house: House, match: str, *, is_seat: bool, is_invited: bool = True
) -> None:
    try:
        stored = await house.match(match)
    except RefusedError as error:
        outlet.close(NO_MATCH if error.status == 404 else TRY_LATER, error.why)
    else:
        if is_invited:
            outlet.send({"type": "match", **stored.model_dump()})
            code = TRY_LATER if is_seat and stored.status not in OVER else NORMAL
            outlet.close(code, f"the match is {stored.status}")
        else:
            outlet.close(BAD_TOKEN, "the token is not this seat's")
    await outlet.run()
