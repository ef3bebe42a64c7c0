"""A trained network's opinion of one view, with numpy alone."""

from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rules import Action, Game, View
from rules.actions import ACTIONS
from seats.learning.encoder import Array, action_mask, encode, for_network
from seats.learning.networks import FIXED, NETWORKS, no_dropout
from seats.learning.weights import Model, load
from seats.lookahead import or_declared

_POINTS = 1000
_PROBES = 24
_LEAST_SPREAD = 1e-6


class Judgement(NamedTuple):
    actions: list[Action]
    """The legal ones, but for declarations of 報聽."""
    advantages: Array
    """Of each, over the best: 0 or less."""
    worth: float


class Policy:
    def __init__(self, model: Model) -> None:
        self._network = NETWORKS[model.network]
        self._weights = model.weights | FIXED
        self._scale = float(model.weights["scale"][0])
        self._knows_points = model.notes.get("trainer") in ("dqn", "ppo")
        self.spread = max(self._opening_spread() * self._network.looseness, _LEAST_SPREAD)
        """How far a middling first discard falls short of the best. Each training leaves the
        advantages on a scale of its own, and this is the unit that carries over."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A copy sent to another process has yet to load its kernel there."""
        vars(self).update(state)
        self._opening_spread()

    def judge(self, view: View) -> Judgement:
        # One view makes products too small for BLAS to hand to other threads.
        inputs = self._network.read(*for_network(encode(view)[None], action_mask(view)[None]))
        advantages, worth, _ = self._network.run(self._weights, inputs, no_dropout)
        actions = [ACTIONS[number] for number in inputs.action.tolist()]
        return Judgement(actions, advantages - advantages.max(), float(worth[0]))

    def best_actions(self, observations: Array, masks: Array) -> Array:
        inputs, rated = self._network.read(observations, masks), np.full(masks.shape, -np.inf, "f4")
        outputs = self._network.run(self._weights, inputs, no_dropout)
        rated[inputs.owner, inputs.action] = outputs.advantages
        best: Array = rated.argmax(1)
        return best

    def explain(self, view: View) -> tuple[str, dict[Action, float], dict[Action, float]]:
        """A unit, each choice's value in it, and its move probability; best first.

        Imitation does not find out what an advantage is worth in points. A discard with which `net`
        would declare 報聽 stands as that declaration.
        """
        actions, advantages, worth = self.judge(view)
        actions = [or_declared(view, action) for action in actions]
        values = _POINTS * (worth + self._scale * advantages) if self._knows_points else advantages
        chances = softmax(advantages)
        order = np.argsort(-advantages, kind="stable").tolist()
        return (
            "points" if self._knows_points else "advantage",
            {actions[n]: float(values[n]) for n in order},
            {actions[n]: float(chances[n]) for n in order},
        )

    def _opening_spread(self) -> float:
        games = (Game.deal("olympiad", seed) for seed in range(_PROBES))
        judged = (self.judge(game.view(game.to_act[0])).advantages for game in games)
        return -float(np.mean([np.sort(each)[len(each) // 2] for each in judged]))


def softmax(advantages: Array) -> Array:
    shares: Array = np.exp((advantages - advantages.max()).astype(np.float64))
    return shares / float(shares.sum())


def policy_in(path: Path) -> Policy:
    """Read once for all the bots of a process, and again if the file has been written since."""
    try:
        written = path.stat().st_mtime_ns
    except (OSError, ValueError):
        written = None  # `load` says why
    return _read(path.absolute(), written)


@lru_cache(maxsize=16)
def _read(path: Path, written: int | None) -> Policy:
    return Policy(load(path))
