"""The latest decisions, to learn from in any order."""

from typing import Any, NamedTuple

import numpy as np

from rules.actions import ACTIONS
from seats.learning.encoder import SIZE, Array


class Transitions(NamedTuple):
    """Each runs from a seat's decision to a later one of the same seat, or to the hand's end."""

    observations: Array
    masks: Array
    actions: Array
    returns: Array
    """The discounted sum of the rewards on the way."""
    discounts: Array
    """What the later decision's value counts for: 0 if the hand ended first."""
    later_observations: Array
    later_masks: Array


class ReplayBuffer:
    """A ring of fixed size, which holds each observation once.

    A seat's decisions lie in order, so the later one of a transition is always overwritten later.
    """

    def __init__(self, capacity: int, steps: int, discount: float) -> None:
        self._capacity, self._steps, self._discount = capacity, steps, discount
        self.added = 0
        self._columns: dict[str, Array] = {
            "observations": np.zeros((capacity, SIZE), np.uint8),
            "masks": np.zeros((capacity, len(ACTIONS)), np.int8),
            "actions": np.zeros(capacity, np.int64),
            "returns": np.zeros(capacity, np.float32),
            "goes_on": np.zeros(capacity, np.bool_),
        }

    def __len__(self) -> int:
        return min(self.added, self._capacity)

    def add(self, observations: Array, masks: Array, actions: Array, rewards: Array) -> None:
        """All of one seat's decisions in one hand, each with the reward that followed it."""
        count, steps = len(actions), self._steps
        weights = self._discount ** np.arange(steps)
        returns = np.correlate(np.concatenate([rewards, np.zeros(steps - 1)]), weights)
        new = observations, masks, actions, returns, np.arange(count) + steps < count
        places = (self.added + np.arange(count)) % self._capacity
        for column, values in zip(self._columns.values(), new, strict=True):
            column[places[-self._capacity :]] = values[-self._capacity :]
        self.added += count

    def sample(self, count: int, rng: np.random.Generator) -> Transitions:
        return self.at(rng.integers(len(self), size=count))

    def at(self, places: Array) -> Transitions:
        observations, masks, actions, returns, goes_on = self._columns.values()
        later = (places + self._steps * goes_on[places]) % self._capacity
        return Transitions(
            observations[places],
            masks[places],
            actions[places],
            returns[places],
            (goes_on[places] * self._discount**self._steps).astype(np.float32),
            observations[later],
            masks[later],
        )

    def state_dict(self) -> dict[str, Any]:
        filled = {name: column[: len(self)] for name, column in self._columns.items()}
        return {"added": self.added, **filled}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.added = state["added"]
        for name, column in self._columns.items():
            column[: len(self)] = state[name]
