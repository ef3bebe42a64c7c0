import random

from rules import Action
from rules.actions import WIN
from seats.messages import HandStart, Request


class Random:
    """Takes a win, and otherwise any legal action with equal chance."""

    def __init__(self) -> None:
        self._rng = random.Random(0)

    def on_hand_start(self, start: HandStart) -> None:
        self._rng.seed(start.seed)

    def act(self, request: Request) -> Action:
        legal = request.view.legal
        # Only `random()` is promised to give the same numbers on every Python.
        return WIN if legal[0] is WIN else legal[int(self._rng.random() * len(legal))]
