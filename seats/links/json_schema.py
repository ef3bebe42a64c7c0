"""The messages of the JSON-lines protocol, from which its JSON Schema is made."""

import json
from typing import Annotated, Any, Literal, NotRequired

from pydantic import ConfigDict, Field, TypeAdapter, with_config
from typing_extensions import TypedDict

from rules import Rules
from rules.events import EventKind
from rules.melds import MeldKind
from rules.scoring.circumstances import Flag
from seats.links.json_codec import VERSION

Chair = Literal["E", "S", "W", "N"]
Tile = Annotated[str, Field(pattern="^([1-9][mps]|[ESWNCFB]|f[1-8])$")]


class Meld(TypedDict):
    """`tiles` is empty for another seat's concealed kong."""

    kind: MeldKind
    tiles: list[Tile]
    claimed: Tile | None
    source: Chair | None


class Event(TypedDict):
    """`tiles` is empty where this seat may not see them. A claimed tile comes first."""

    kind: EventKind
    seat: Chair
    tiles: list[Tile]


class Offer(TypedDict):
    """The tile that may be claimed."""

    seat: Chair
    tile: Tile
    robbing: bool


class View(TypedDict):
    """All that this seat may know. `hand` includes `drawn`; `live` is the tiles left to draw."""

    seat: Chair
    hand: list[Tile]
    drawn: Tile | None
    offer: Offer | None
    melds: dict[Chair, list[Meld]]
    discards: dict[Chair, list[Tile]]
    flowers: dict[Chair, list[Tile]]
    dead_hands: list[Chair]
    live: int
    missed_win: bool
    missed_pongs: list[Tile]
    seat_wind: Chair
    round_wind: Chair
    dealer: Chair
    streak: int
    dice: list[int]


class Time(TypedDict):
    """Seconds. `left` is `limit` plus `bank`."""

    left: float
    limit: float
    bank: float


class Win(TypedDict):
    """`concealed` leaves out `tile`, which a flower win lacks. `tai` leaves out the dealer's."""

    seat: Chair
    payers: list[Chair]
    tai: dict[str, int]
    tile: Tile | None
    concealed: list[Tile]
    flowers: list[Tile]
    self_drawn: bool
    seat_wind: Chair
    flags: list[Flag]


class Hello(TypedDict):
    """The first line. Answer it with Ready."""

    type: Literal["hello"]
    protocol: Literal["tai16"]
    version: int


class HandStart(TypedDict):
    """`seed` is for the bot's own random choices."""

    type: Literal["hand_start"]
    seat: Chair
    seat_wind: Chair
    round_wind: Chair
    dealer: Chair
    streak: int
    scores: dict[Chair, int]
    rules: Rules
    seed: int


class Request(TypedDict):
    """Answer it with one of `legal`. `events` are those since this seat last heard."""

    type: Literal["request"]
    id: int
    events: list[Event]
    view: View
    legal: list[str]
    time: Time


class EventNotice(Event):
    """Sent only to a bot that asked for events."""

    type: Literal["event"]


class Verdict(TypedDict):
    """What became of an answer."""

    type: Literal["verdict"]
    id: int
    verdict: Literal["stale", "duplicate", "late", "illegal", "passed", "not granted", "granted"]


class HandEnd(TypedDict):
    """`wins` is empty for a drawn hand. Gains in `payments` are positive."""

    type: Literal["hand_end"]
    events: list[Event]
    wins: list[Win]
    payments: dict[Chair, int]
    melds: dict[Chair, list[Meld]]


class Ready(TypedDict):
    """With `events`, each comes as a notice. With `verdicts` false, none is sent. With `sync`,
    the table waits for another Ready after each hand_start and hand_end."""

    type: Literal["ready"]
    version: NotRequired[int]
    events: NotRequired[bool]
    verdicts: NotRequired[bool]
    sync: NotRequired[bool]


@with_config(ConfigDict(strict=True))
class Answer(TypedDict):
    type: NotRequired[Literal["answer"]]
    id: Annotated[int, Field(ge=0, lt=2**53)]
    action: str


class Error(TypedDict):
    """The bot has failed, over the request `id` if one is given. It counts as a crash."""

    type: Literal["error"]
    id: NotRequired[int | None]
    message: str


ToBot = Hello | HandStart | Request | EventNotice | Verdict | HandEnd
FromBot = Answer | Ready | Error


def json_schema() -> dict[str, Any]:
    """What docs/protocol.schema.json holds. Run this module to print it."""
    sides: dict[str, TypeAdapter[Any]] = {
        "ToBot": TypeAdapter(ToBot),
        "FromBot": TypeAdapter(FromBot),
    }
    schemas, shared = TypeAdapter.json_schemas([(n, "validation", a) for n, a in sides.items()])
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"A line of the tai16 bot protocol, version {VERSION}",
        "anyOf": [{"$ref": f"#/$defs/{name}"} for name in sides],
        "$defs": {name: schemas[name, "validation"] for name in sides} | shared["$defs"],
    }


if __name__ == "__main__":
    print(json.dumps(json_schema(), indent=2))
