"""Positions for the tests of networks."""

import random
from functools import cache

import numpy as np

from rules import Game
from seats.learning.encoder import action_mask, encode


@cache
def views():
    """Every view of two hands in which all claims are made, and the rest is chance."""
    rng, found = random.Random(1), []
    for rules in ("taiwan", "olympiad"):
        game = Game.deal(rules, seed=5)
        while not game.over:
            found += map(game.view, game.to_act)
            legal = {seat: game.view(seat).legal for seat in game.to_act}
            game = game.step(
                {s: rng.choice([a for a in legal[s] if a != "pass"]) for s in game.to_act}
            )
    return found


def encoded(some):
    return np.array([encode(view) for view in some]), np.array([action_mask(view) for view in some])
