"""Melds as people type them."""

import pytest

from rules import Meld, Seat, Tile
from rules.notation.melds import parse_meld
from rules.notation.tiles import parse_tiles

SPELLINGS = {
    ("chi", "456m"): ["chi 456m", "645m", "吃四萬五萬六萬", "Chow: 4m,5m,6m"],
    ("pong", "555p"): ["pong 5p", "pong 555p", "555p", " PUNG 5P ", "碰5筒", "ｐｏｎｇ　５ｐ"],
    ("pong", "CCC"): ["CCC", "碰中"],
    ("open_kong", "5555p"): ["kong 5p", "open kong 5p", "5555p", "明槓5p", "杠 5p"],
    ("added_kong", "5555p"): ["added_kong 5p", "added-kong 5555p", "加槓5p"],
    ("concealed_kong", "EEEE"): ["concealed kong E", "暗槓東"],
}


@pytest.mark.parametrize(("kind", "tiles"), SPELLINGS)
def test_every_spelling_gives_the_same_meld(kind, tiles):
    meld = Meld(kind, parse_tiles(tiles))
    assert {parse_meld(text) for text in (*SPELLINGS[kind, tiles], str(meld), meld)} == {meld}


def test_a_meld_is_put_in_order_and_keeps_its_source():
    meld = parse_meld(Meld("chi", parse_tiles("546m"), Tile("5m"), Seat.N))
    assert meld == Meld("chi", parse_tiles("456m"), Tile("5m"), Seat.N)


@pytest.mark.parametrize(
    ("meld", "cause"),
    [
        *((text, "in a row") for text in ("chi 4m", "chi 457m", "89m1p", "ESW", "chi 555p")),
        *((text, "three of a kind") for text in ("5p", "55p", "pong 5555p", "pong 456m")),
        ("kong 555p", "four of a kind"),
        ("pong f1", "flowers make no melds"),
        ("pong", "needs its tiles"),
        ("pong 5", "needs its suit"),
        ("pang 5p", "melds are chi, pong"),
        (Meld("pong", parse_tiles("456m")), "three of a kind"),
        *((other, "is not a meld") for other in (Meld("set", ()), 5, "5p" * 99)),
    ],
)
def test_a_bad_meld_is_refused_with_its_cause(meld, cause):
    with pytest.raises(ValueError, match=cause):
        parse_meld(meld)
