"""Claims from every chair, and with few tiles left in the hand."""

from itertools import combinations

import pytest

from rules import Action, Rules, Seat, Tile
from rules.claims import grant
from rules.view import Offer
from tests.rules.stacking import choices, drift, play, stack, turn_of

WIN, PONG = Action("win"), Action("pong")


@pytest.mark.parametrize("order", ["ESWN", "SWNE", "WNES", "NESW"])
def test_winners_rank_by_their_place_after_the_discarder(order):
    discarder, *others = map(Seat, order)
    offer = Offer(discarder, Tile("3s"))
    for nearer, further in combinations(others, 2):
        both, one = {further: WIN, nearer: WIN}, {nearer: PONG, further: WIN}
        assert grant(offer, both, Rules()) == (nearer,)
        assert grant(offer, both, Rules(winners="all")) == (nearer, further)
        assert grant(offer, one, Rules(winners="all")) == (further,)


@pytest.mark.parametrize(("rest", "discards"), [("22m 19s", "1s 9s"), ("222m 9s", "9s")])
def test_a_fifth_meld_may_be_a_pong(rest, discards):
    game = stack(E="CFBN 2m", S=f"CC FF BB NN 1379p {rest}")
    for honour, spare in zip("CFBN", ("1p", "3p", "7p", "9p"), strict=True):
        game = play(game, f"E discard {honour}", "S pong", f"S discard {spare}")
        game = drift(game, turn_of("E"))
    game = play(game, "E discard 2m", "S pong")
    assert choices(game) == {"S": [f"discard {tile}" for tile in discards.split()]}


def test_one_discard_can_offer_a_win_a_kong_and_a_pong():
    game = play(stack(E="3s", W="123m 456m 789m 99p 333s 45s"), "E discard 3s")
    assert choices(game) == {"W": ["win", "kong 3s", "pong", "pass"]}
