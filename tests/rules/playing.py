"""Seeded hands, played well enough for wins and kongs and badly enough for all the rest."""

import random
from functools import cache

from rules import Action, Game, Record, Seat, shanten
from rules.record import Move


def choose(view, rng):
    if rng.random() < 0.002 and not view.dead_hands[view.seat]:
        return Action("dead-hand")
    best = view.legal[0]
    if best == "win" and rng.random() < 0.3:
        return view.legal[-1]
    if rng.random() < 0.15:
        return rng.choice(view.legal)
    if best.kind == "discard":
        return min(view.legal, key=lambda move: (shanten(view.hand.minus(move.tile)), rng.random()))
    return view.legal[-1] if best.kind == "chi" and rng.random() < 0.6 else best


@cache
def played(rules, seed):
    """A hand's positions, and the actions made in each but the last."""
    rng = random.Random(seed)
    games, steps = [Game.deal(rules, seed, dealer=Seat(seed % 4), streak=seed % 3)], []
    while not (game := games[-1]).over:
        steps.append({seat: choose(game.view(seat), rng) for seat in game.to_act})
        games.append(game.step(steps[-1]))
    return games, steps


def record_of(game, steps):
    moves = tuple(Move(seat, action) for step in steps for seat, action in step.items())
    return Record(game.rules, game.setup, moves)
