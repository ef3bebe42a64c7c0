"""The text of an Olympiad game log, apart from whether its moves are legal."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from rules.chairs import Seat
from rules.game import Game
from rules.notation.olympiad_ids import piece_of
from rules.record import RecordError
from rules.scoring.payments import Payments

Claim = tuple[Seat, str]
"""A seat and the code of what it could have claimed."""

CHI_CODES = ("EL", "EM", "ER")
"""By the claimed tile's place in its run."""
_CLAIM_CODES = {"win": "H", "kong": "G", "pong": "P", "chi": "E"}
_OTHER_SPELLINGS = {"K": "G", "DK": "HG", "UK": "UG"}
_CODES = ("M", "MD", "HD", *CHI_CODES, "E", "P", "G", "HG", "UG", "H", "SM")

_PLAIN = str.maketrans(
    {"−": "-", "–": "-", "[": " [ ", "]": " ] "} | dict.fromkeys('*,;"\ufeff', " ")
)
# These see upper-case text with single spaces.
_WIND = re.compile(r"\bWIND ([ESWN]) ([ESWN]) ([0-9]{1,9}) ([0-9]{1,9})(?!\S)")
_SCORE = re.compile(r"\bSCORE" + r" ([-+]?[0-9]{1,18})" * 4 + r"(?!\S)")
_WALL = re.compile(r"\bSQRWALL\b(.*)")
_MOVE = re.compile(r"(?<!\S)([0-9]{1,4})\. ?([ESWN])(?!\S)")
_MOVE_PARTS = re.compile(r" ?(\S*)((?: [0-9]{3}(?![0-9]))*)(?: \[([^][]*)\])?(.*)")
_CLAIMS = re.compile(r"(?: [ESWN] [HGKPE])* ")
_STRAY = re.compile(rf"\bSQRWALL\b|\bWIND(?: [ESWN](?!\S)|$)|{_MOVE.pattern} [A-Z]{{1,2}} [0-9]")
_DAMAGED_HEAD = "a log must begin with a whole WIND line, like WIND N S 3 0"


class Entry(NamedTuple):
    """One numbered move."""

    seat: Seat
    code: str
    ids: tuple[int, ...]
    declined: frozenset[Claim] = frozenset()


class Log(NamedTuple):
    round_wind: Seat
    dealer: Seat
    wall_break: int
    streak: int
    score: Payments
    wall: tuple[int, ...]
    entries: tuple[Entry, ...]


def open_claims(game: Game) -> frozenset[Claim]:
    """What the bracket says if everyone lets the tile on offer go."""
    return frozenset(
        (seat, _CLAIM_CODES[action.kind])
        for seat in (game.to_act if game.offer else ())
        for action in game.view(seat).legal
        if action.kind in _CLAIM_CODES
    )


def format_claims(claims: Iterable[Claim]) -> str:
    order = list(_CLAIM_CODES.values())
    ranked = sorted(claims, key=lambda claim: (order.index(claim[1]), claim[0]))
    return "[" + ",".join(f"{seat} {code}" for seat, code in ranked) + "]"


def format_numbers(numbers: Iterable[int]) -> str:
    return " ".join(map(str, numbers))


def format_log(log: Log) -> str:
    lines = [
        f"WIND {log.round_wind} {log.dealer} {log.wall_break} {log.streak}",
        f"Score {format_numbers(log.score)}",
        f"SQRWALL {format_numbers(log.wall)}",
    ]
    for number, (seat, code, ids, declined) in enumerate(log.entries, 1):
        bracket = f" {format_claims(declined)}" if declined else ""
        lines.append(f"{number}. {seat} {code} {format_numbers(ids)}{bracket}")
    return "".join(f"* {line}\n" for line in lines)


def looks_like_log(text: str) -> bool:
    """Whether `text` is meant as a log, however damaged."""
    return bool(_STRAY.search(_plain(text)))


def begins_log(line: str) -> bool:
    return "WIND" in line.upper() and bool(_WIND.match(_plain(line)))


def split_logs(text: str) -> Iterator[str]:
    """The text of each log, for `parse_log`. Titles may stand before and between them."""
    text = _plain(text)
    starts = [head.start() for head in _WIND.finditer(text)]
    if not starts or _STRAY.search(text[: starts[0]]):
        raise RecordError(_DAMAGED_HEAD)
    return (text[start:end].rstrip() for start, end in pairwise([*starts, len(text)]))


def parse_log(text: str) -> Log:
    text = _plain(text)
    marks = list(_MOVE.finditer(text))
    head = text[: marks[0].start()] if marks else text
    wind, score = _WIND.match(head), _SCORE.search(head)
    if not wind:
        raise RecordError(_DAMAGED_HEAD)
    if not score:
        raise RecordError("the log has no Score line of four whole numbers")
    wall = _WALL.search(head.replace(score[0], ""))
    if not wall:
        raise RecordError("the log has no SQRWALL line")
    return Log(
        Seat(wind[1]), Seat(wind[2]), int(wind[3]), int(wind[4]),
        Payments(*map(int, score.groups())), _parse_ids(wall[1], "SQRWALL"),
        tuple(_parse_entries(text, marks)),
    )  # fmt: skip


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).upper().translate(_PLAIN).split())


def _parse_entries(text: str, marks: list[re.Match[str]]) -> Iterator[Entry]:
    ends = [mark.start() for mark in marks[1:]] + [len(text)]
    for number, (mark, end) in enumerate(zip(marks, ends, strict=False), 1):
        where = f"move {number}"
        if int(mark[1]) != number:
            raise RecordError(f"{where}: it is missing; move {mark[1]} stands in its place")
        parts = _MOVE_PARTS.match(text[mark.end() : end])
        assert parts is not None
        code, ids, bracket, rest = parts.groups()
        code = _OTHER_SPELLINGS.get(code, code)
        if code not in _CODES:
            raise RecordError(f"{where}: {code[:20]!r} is not one of {', '.join(_CODES)}")
        if not ids:
            raise RecordError(f"{where}: {code} needs its tile ids")
        if _STRAY.search(rest):
            raise RecordError(f"after {where}: {_DAMAGED_HEAD}")
        if rest.strip() and mark is not marks[-1]:
            raise RecordError(f"{where}: cannot read {rest.strip()[:20]!r}")
        yield Entry(Seat(mark[2]), code, _parse_ids(ids, where), _parse_claims(bracket, where))


def _parse_ids(text: str, where: str) -> tuple[int, ...]:
    try:
        return tuple(int(word) for word in text.split() if piece_of(word))
    except ValueError as error:
        raise RecordError(f"{where}: {error}") from None


def _parse_claims(bracket: str | None, where: str) -> frozenset[Claim]:
    if bracket is None:
        return frozenset()
    if not _CLAIMS.fullmatch(bracket):
        raise RecordError(f"{where}: {bracket.strip()[:20]!r} is not a bracket like [S P,S E]")
    words = bracket.split()
    pairs = zip(words[::2], words[1::2], strict=True)
    return frozenset((Seat(seat), _OTHER_SPELLINGS.get(code, code)) for seat, code in pairs)
