"""Records of hands by players who aim to win, but make every odd choice now and then."""

import random
from functools import cache

from rules import Action, Game, Record, shanten
from rules.actions import DEAD_HAND, PASS, WIN
from rules.chairs import SEATS
from rules.copies import CopyTracker
from rules.record import Move


@cache
def wayward_record(seed, rules="olympiad"):
    rng = random.Random(seed)
    game = Game.deal(rules, seed, dealer=SEATS[seed % 4], round_wind=SEATS[seed % 3],
                     streak=seed % 5)  # fmt: skip
    tracker, moves, named = CopyTracker(game.rules, game.setup), [], {}
    while True:
        for event in game.events:
            tracker.follow(event, named.get(event.seat, ()))
        if game.over:
            return Record(game.rules, game.setup, tuple(moves))
        step = [_move(game.view(seat), tracker.held(seat), rng) for seat in game.to_act]
        named = {move.seat: move.copies for move in step}
        moves += step
        game = game.step({move.seat: move.action for move in step})


def _move(view, held, rng):
    action = _choose(view, rng)
    copies = ()
    if action.kind in ("discard", "chi"):
        copies = tuple(rng.choice([c for t, c in held if t == tile]) for tile in action.tiles)
    return Move(view.seat, Action(action), action is PASS and rng.random() < 0.2, copies)


def _choose(view, rng):
    if rng.random() < 0.01 and not view.dead_hands[view.seat]:
        return DEAD_HAND
    if WIN in view.legal and rng.random() < 0.6:
        return WIN
    others = [action for action in view.legal if action is not WIN]
    if others[0].kind == "kong" and rng.random() < 0.7:
        return others[0]
    if view.offer:
        return PASS if rng.random() < 0.3 else rng.choice(others)
    discards = [action for action in others if action.kind == "discard"]
    return min(discards, key=lambda action: shanten(view.hand.minus(action.tile)))
