import pytest

from rules import Rules, Seat, Tile, legal_claims, waits
from rules.scoring.checks import possible_dealers
from rules.scoring.circumstances import WinningHand

HAND = "34555m 123p 456p 789p EE"


@pytest.mark.parametrize(
    ("circumstances", "claims"),
    [
        ({}, ["win", "kong 5m", "pong"]),
        ({"from_previous_seat": True}, ["win", "pong", "chi 34m"]),
        ({"from_previous_seat": True, "last_discard": True}, ["win"]),
    ],
)
def test_claims_follow_the_rules_of_play(circumstances, claims):
    assert list(legal_claims(HAND, "5m", **circumstances)) == claims


def test_a_tile_of_no_use_gives_no_claim():
    assert legal_claims(HAND, "N") == ()


def test_a_chi_that_leaves_only_swaps_depends_on_the_preset():
    asked = {"from_previous_seat": True, "melds": ["pong E", "pong S", "pong W", "pong N"]}
    assert legal_claims("3455m", "2m", **asked) == ("win",)
    assert legal_claims("3455m", "2m", rules="olympiad", **asked) == ("win", "chi 34m")


@pytest.mark.parametrize(("hand", "tile"), [("5555m", "5m"), ("123m E", "f1"), ("12m", "3m")])
def test_an_impossible_question_is_refused(hand, tile):
    with pytest.raises(ValueError, match=r"no room|not about to draw"):
        legal_claims(hand, tile)


def test_melds_may_be_text_and_count_towards_the_four_copies():
    assert waits("123m 5p", ["pong 5p"]) == ()
    with pytest.raises(ValueError, match="fifth copy of 5p"):
        legal_claims("46p 11m", "5p", melds="kong 5p")


@pytest.mark.parametrize("spelling", ["南風", "南風圈", "南家", "🀁", "ｓ"])
def test_a_wind_reads_as_players_name_it(spelling):
    assert Seat(spelling) is Seat.S


def test_only_the_discarder_can_have_dealt_a_human_win_to_the_seat_before_it():
    hand = WinningHand((), Tile("5m"), seat_wind=Seat.S, flags=frozenset({"human_win"}))
    assert possible_dealers(hand, Seat.W) == [Seat.W]


def test_a_name_far_from_all_others_gets_the_list_and_no_guess():
    with pytest.raises(ValueError, match="the patterns are 門清"):
        Rules(tai={"嚦咕嚦咕": 8})
