"""A short way to write a winning hand and its tai."""

import re

import pytest

from rules import Meld, Seat, Tile
from rules.notation.tiles import parse_tiles
from rules.scoring.circumstances import WinningHand


def winning(concealed, tile, melds="", flowers="", flags="", **circumstances):
    """West's hand in a South round. `melds` reads as ``chi:123m pong:CCC``."""
    laid = [word.split(":") for word in melds.split()]
    return WinningHand(
        parse_tiles(concealed),
        Tile(tile),
        tuple(Meld(kind, parse_tiles(tiles)) for kind, tiles in laid),
        parse_tiles(flowers),
        flags=frozenset(flags.split()),
        **{"seat_wind": Seat.W, "round_wind": Seat.S} | circumstances,
    )


def tai(text):
    """``門清1 平胡2`` as a dict."""
    return {name: int(value) for name, value in re.findall(r"([^\d\s]+)(\d+)", text)}


def case(concealed, tile, expected, melds="", **circumstances):
    hand = winning(concealed, tile, melds, **circumstances)
    return pytest.param(hand, tai(expected), id=expected)
