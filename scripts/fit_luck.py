"""Fit table/stats/luck/value.npz, the critic of the luck adjustment. Needs PyTorch.

It learns by TD(λ) from hands at the vector table. No hand that it judges has been fitted on.
"""

import sys

import numpy as np
import torch

from rules import Rules
from rules.actions import WIN
from rules.tiles import KINDS
from seats.learning.returns import Critic, Watcher
from seats.search.compiled import Array, Record, kernel
from seats.search.shapes import TABLES
from seats.vector.bots import EFFICIENT
from seats.vector.engine import Engine
from seats.vector.guesses import AIMLESS, learn_style
from seats.vector.opponents import Opponents
from table.stats.luck.estimate import WEIGHTS

ROUNDS = int(sys.argv[1]) if len(sys.argv) > 1 else 150
HANDS_A_ROUND = 2000
HIDDEN = (160, 96)
TRACE, LEARNING_RATE = 0.96, 2e-3


@kernel
def learn_styles(
    t: Record,
    tables: Array,
    notes: Array,
    which: Array,
    actions: Array,
    misses: Array,
    styles: Array,
) -> None:
    for row, n in enumerate(which):
        seat = tables[n].turn
        if actions[row] < KINDS and styles[n, seat] != AIMLESS:
            styles[n, seat] = learn_style(t, tables[n], notes[n], actions[row], misses[n, seat])


def play(critic: Critic, players: Opponents, number: int, rng: np.random.Generator) -> Watcher:
    rules = Rules.preset(("olympiad", "taiwan")[number % 2])
    engine = Engine(rules, number, range(HANDS_A_ROUND))
    styles, misses = np.full((HANDS_A_ROUND, 4), EFFICIENT), np.zeros((HANDS_A_ROUND, 4, 4), int)
    watcher = Watcher(critic, engine, styles)

    def watch(which: Array, actions: Array) -> None:
        watcher.see(which, actions)
        learn_styles(TABLES, engine.tables, watcher.notes, which, actions, misses, styles)

    # Half of the tables set one player against three of another kind, as most matches do.
    seating = rng.choice(players.places, styles.shape)
    seating[::2, 2:] = seating[::2, 1:2]
    players.play(engine, seating, lambda which: which, watch)
    return watcher


def main() -> None:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    rng, critic = np.random.default_rng(0), Critic(HIDDEN, torch.device("cpu"))

    def aimless(observations: Array, masks: Array) -> Array:
        return np.where(
            masks[:, WIN.number], WIN.number, (masks * rng.random(masks.shape)).argmax(1)
        )

    players = Opponents([*["efficient"] * 8, *["greedy"] * 7, *["net"] * 4, aimless])
    for number in range(ROUNDS):
        steps = play(critic, players, number, rng).steps(TRACE)
        critic.learn(
            steps, rng.permutation(len(steps.returns)), LEARNING_RATE * (1 - number / ROUNDS)
        )
        print(f"round {number + 1} of {ROUNDS}", end="\r", file=sys.stderr)
    np.savez(WEIGHTS, *(w.detach().numpy().astype(np.float16) for w in critic.weights))


if __name__ == "__main__":
    main()
