import pytest

from rules import legal_claims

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
