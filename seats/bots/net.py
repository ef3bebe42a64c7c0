import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from rules import Action, Seat
from rules.actions import WIN
from rules.errors import InputError
from seats.learning.policy import policy_in, softmax
from seats.learning.weights import SHIPPED
from seats.lookahead import GOOD_WAIT, or_declared
from seats.messages import HandEnd, HandStart, Request
from seats.personality.chatter import Chatter
from seats.personality.lines import LANGUAGES
from seats.personality.temperament import TEMPERAMENTS, Temperament

TEMPERATURES = {"1": 0.38, "2": 0.29, "3": 0.22, "4": 0.15, "5": 0.0}
"""By level, in units of `Policy.spread`."""


class Net:
    """Plays what a trained network rates best or, below level 5, draws lots among its ratings."""

    def __init__(
        self,
        weights: str | Path = SHIPPED,
        level: int | str = 5,
        temperament: str | None = None,
        lang: str = "en",
    ) -> None:
        self._temperature = TEMPERATURES[_one_of("level", level, list(TEMPERATURES))]
        lang = _one_of("lang", lang, LANGUAGES)
        self._temperament: Temperament | None = None
        self._chatter: Chatter | None = None
        if temperament is not None:
            name = _one_of("temperament", temperament, TEMPERAMENTS)
            self._temperament, self._chatter = Temperament(name), Chatter(name, lang)
        if not weights:
            raise InputError("net: weights should name a file, as in weights=mine.safetensors")
        try:
            self.policy = policy_in(Path(weights))
        except ValueError as error:
            raise InputError(f"net: {error}") from None
        self._rng, self._seat = random.Random(0), Seat.E

    @property
    def plays_its_best(self) -> bool:
        return not (self._temperature or self._temperament)

    def on_hand_start(self, start: HandStart) -> None:
        self._rng.seed(start.seed)
        self._seat = start.seat
        if self._chatter:
            faces_streak = start.streak > 0 and start.dealer != start.seat
            self._chatter.start_hand(start.seat, start.seed, faces_streak=faces_streak)

    def act(self, request: Request) -> Action:
        view = request.view
        actions, advantages, _ = self.policy.judge(view)
        liking = advantages / self.policy.spread
        if self._temperament:
            liking = liking - self._temperament.dislikes(view, actions)
        # Only this seat knows that it was asked in a claim window.
        if self._chatter and not view.offer:
            self._chatter.see_melds([[meld.kind for meld in melds] for melds in view.melds])
        # To a person, a weak player is not one who overlooks a win that it rates best.
        if (choice := actions[liking.argmax()]) is not WIN and self._temperature:
            bounds = softmax(liking / self._temperature).cumsum()[:-1]
            # Only `random()` is promised to give the same numbers on every Python.
            choice = actions[np.searchsorted(bounds, self._rng.random(), "right")]
        good_wait = self._temperament.good_wait if self._temperament else GOOD_WAIT
        return or_declared(view, choice, good_wait)

    def on_hand_end(self, end: HandEnd) -> None:
        if self._temperament and self._chatter:
            self._temperament.take_result(end.result, self._seat)
            self._chatter.see_result(end.result)

    def talk(self) -> str | None:
        return self._chatter.remark() if self._chatter else None


def _one_of(option: str, given: object, choices: Sequence[str]) -> str:
    if (word := str(given).strip().lower()) not in choices:
        offered = f"{', '.join(choices[:-1])} or {choices[-1]}"
        raise InputError(f"net: {option} should be {offered}, not {given!r:.40}")
    return word
