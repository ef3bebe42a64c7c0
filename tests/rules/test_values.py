"""Tiles, hands and games behave as values."""

import pickle
from dataclasses import FrozenInstanceError

import pytest

from rules import Game, Hand
from rules.tiles import ALL_TILES


def test_the_terminals_are_the_ones_and_nines():
    assert " ".join(str(tile) for tile in ALL_TILES if tile.is_terminal) == "1m 9m 1p 9p 1s 9s"


def test_a_hand_is_an_immutable_value():
    hand = Hand("55p 321m")
    assert repr(hand) == "Hand('123m 55p')"
    assert len({hand, Hand("123m55p"), pickle.loads(pickle.dumps(hand)), Hand("123m56p")}) == 2
    with pytest.raises(FrozenInstanceError):
        hand.counts = b""


def test_equal_games_are_one_key():
    assert len({Game.deal(seed=seed) for seed in (1, 1, 2)}) == 2
