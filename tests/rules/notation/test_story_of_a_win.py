"""The pieces that tell of a win."""

import pytest

from rules import Seat, Tile
from rules.notation.story import dealer_lines, manner, score_lines
from rules.scoring.circumstances import WinningHand
from rules.scoring.scorer import Score


@pytest.mark.parametrize(
    ("source", "words"),
    [(Seat.E, "by robbing E's kong of 5p"), (None, "by robbing a kong of 5p")],
)
def test_a_robbed_seat_is_named_if_known(source, words):
    assert manner(WinningHand((), Tile("5p"), flags=frozenset(["robbed_kong"])), source) == words


def test_a_flower_win_has_no_reading():
    hand = WinningHand((), None, flowers=(Tile("f1"), Tile("f2")))
    assert manner(hand, None) == "on flowers"
    assert list(score_lines(hand, Score((("八仙過海", 8),)))) == [
        "  Flowers: f1 f2",
        "    8  八仙過海 All eight flowers",
    ]


def test_a_dealer_with_no_tai_goes_unmentioned():
    assert list(dealer_lines(Seat.E, Seat.S, {})) == []
