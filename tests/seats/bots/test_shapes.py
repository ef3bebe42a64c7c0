"""`shapes` on hands whose best choice can be worked out by eye."""

import numpy as np
import pytest

from rules import Hand
from rules.notation.tiles import parse_tiles
from seats import Request, make_bot
from seats.search.model import model_hand
from seats.search.plans import to_all_triplets
from tests.rules.stacking import play, stack


def choice(game, chair="E"):
    return make_bot("shapes").act(Request(1, (), game.view(chair), 3, 0, 0, 3_000_000))


@pytest.mark.parametrize(
    ("hand", "dead", "away", "useful"),
    [
        ("111m 555m 222p 999s 77s EE", "", 0, "7s E"),
        ("111m 555m 222p 999s 777s E", "", 0, "E"),
        ("111m 555m 22p 99s 77s EE C F", "", 2, "2p 7s 9s E"),
        ("111m 555m 222p 99s 7s E C F B", "", 3, "7s 9s E C F B"),
        # Only one of two pairs that cannot grow is of use, so a new pair is needed.
        ("111m 555m 222p 99s 77s EE C", "9s 7s", 2, "E C"),
    ],
)
def test_the_way_to_all_triplets(hand, dead, away, useful):
    unseen = np.full(34, 2)
    unseen[list(map(int, parse_tiles(dead)))] = 0
    kinds = sum(1 << tile for tile in parse_tiles(useful))
    assert to_all_triplets(model_hand(Hand(parse_tiles(hand))), unseen) == (away, kinds)


@pytest.mark.parametrize(
    ("hand", "best"),
    [
        ("123p 456p 789p 123s 99s 134m", "discard 1m"),  # two kinds to wait on, not one
        ("123p 456p 789p 99s 34m 67s 9m C", "discard C"),  # 9m can still find partners
        ("123m 345m 789m EE 68m 45p C F", "discard 4p|discard 5p"),  # one suit is a step further
        ("111m 555m 22p 99s 77s EE 8s 56p", "discard 8s|discard 5p|discard 6p"),  # pairs stay
        ("123m 345m 789m EEE 99m 45p C", "discard C"),  # being ready comes before one suit
        ("CCCC 123p 456p 99s 34m 67s N", "kong C"),
        ("1111m 23m 456p 789p 99s 67s N", "discard N"),  # the kong would break a run
    ],
)
def test_a_turn(hand, best):
    assert choice(stack(E=hand)) in best.split("|")


@pytest.mark.parametrize(
    ("tile", "hand", "best"),
    [
        ("C", "123p 456p 789p 99s 67m CC N", "pong"),
        ("9s", "123p 456p 789p 123s 99s 67m", "pass"),
        ("7m", "123m 345m 999m EE 68m C 45p", "chi 68m"),
        ("3p", "123m 345m 68m EE CC FF 45p", "pass"),  # it would end the hope of one suit
    ],
)
def test_a_claim(tile, hand, best):
    assert choice(play(stack(E=tile, S=hand), f"E discard {tile}"), "S") == best
