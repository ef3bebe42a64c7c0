"""Play a vector table beside `Game`, and compare every observation, mask and payment.

python -m tests.seats.vector.beside HANDS [SEED]
"""

import sys
from collections import Counter
from random import Random

import numpy as np

from rules import Rules
from rules.actions import ACTIONS
from rules.tiles import KINDS
from seats.environments import VectorTable, action_mask
from seats.learning.encoder import HandEncoder
from seats.learning.features import features_of
from tests.rules.houses import random_house


def playable_house(rng):
    return random_house(rng, declaring_ready=False, min_tai=0, flower_wins="alone")


def careless(observations, masks, rng):
    """Mostly the move that leaves the hand nearest, so that hands are won. Otherwise any."""
    inputs, noise = features_of(observations, masks), np.random.default_rng(rng.getrandbits(64))
    slips = noise.random(len(masks)) < np.where(masks[:, KINDS:].any(1), 0.35, 0.05)
    at_random = (masks * noise.uniform(0.1, 1, masks.shape)).argmax(1)
    return np.where(slips, at_random, inputs.action[inputs.nearest])


def play_beside(table, hands, rng, policy=None):
    """Play at least so many hands. Returns how often each event and pattern came up."""
    games, met = [table.game(n) for n in range(len(table))], Counter()
    encoders = [HandEncoder(game.view("E")) for game in games]
    answers = [{} for _ in games]
    while met["hands"] < hands:
        observations, masks, seats = table.observe()
        actions, seats = [], seats.tolist()
        usual = () if policy else careless(observations, masks, rng).tolist()
        for n, game in enumerate(games):
            if game.over:
                assert [ACTIONS[number] for number in masks[n].nonzero()[0]] == ["pass"]
                actions.append(ACTIONS.index("pass"))
                continue
            view = game.view(seat := game.to_act[len(answers[n])])
            assert seats[n] == seat
            assert masks[n].tobytes() == action_mask(view).tobytes(), view
            assert observations[n].tobytes() == encoders[n].encode(view).tobytes(), view
            action = answers[n][seat] = policy(view, rng) if policy else ACTIONS[usual[n]]
            actions.append(action.number)
            if len(answers[n]) == len(game.to_act):
                games[n], answers[n] = game.step(answers[n]), {}
                met.update(event.kind for event in games[n].events)
        payments, over = table.step(np.array(actions))
        assert over.tolist() == [game.over for game in games]
        assert not payments[~over].any()
        for n in over.nonzero()[0]:
            wins, due = games[n].result
            assert tuple(payments[n]) == due, games[n].result
            met.update(["hands", f"{len(wins)} wins", *(p for win in wins for p in win.score.tai)])
            games[n] = table.game(n)
            encoders[n] = HandEncoder(games[n].view("E"))
    return met


def main(hands, seed=1):
    """A third of the hands under each preset, and a third under random houses."""
    rng, met = Random(seed), Counter()
    while met["hands"] < hands:
        for rules in Rules.preset("taiwan"), Rules.preset("olympiad"), playable_house(rng):
            table = VectorTable(min(hands, 64), rules, rng.getrandbits(64))
            met += play_beside(table, min(hands, 3000), rng)
        print(f"{met['hands']:,} hands agree", file=sys.stderr)
    print(dict(met.most_common()))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
