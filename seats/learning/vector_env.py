"""Many seats, each against three built-in bots, as a Gymnasium vector environment."""

from collections.abc import Sequence
from operator import index
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from rules import InputError, Rules, Seat
from rules.actions import ACTIONS, PASS
from rules.options import as_rules
from seats.learning import episodes
from seats.learning.encoder import Array
from seats.vector.engine import Engine, check_playable
from seats.vector.opponents import LEARNER, Opponents
from seats.vector.table import action_numbers, check_count

Info = dict[str, Any]


class OneSeatVectorEnv(VectorEnv[Array, Array, Array]):
    """`num_envs` of `OneSeatEnv` at the vector table. The step after a hand's last deals anew.

    >>> envs = OneSeatVectorEnv(8, "efficient")
    >>> observations, info = envs.reset(seed=7)
    >>> observations, rewards, over, _, info = envs.step(info["action_mask"].argmax(axis=1))
    >>> observations.shape, rewards.shape
    ((8, 584), (8,))
    """

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        bots: str | Sequence[str] = "greedy",
        rules: Rules | str = "taiwan",
        seat: Seat | str | None = None,
        render_mode: None = None,
    ) -> None:
        if render_mode is not None:
            raise InputError("the vector table draws nothing: render a OneSeatEnv instead")
        check_count("environments", num_envs)
        self.num_envs, self.rules = num_envs, as_rules(rules)
        check_playable(self.rules)
        self._chair = None if seat is None else Seat(seat)
        bots = [bots] * 3 if isinstance(bots, str) else bots
        if not (isinstance(bots, Sequence) and [type(bot) for bot in bots] == [str] * 3):
            raise InputError("bots must be one built-in bot's name, or a list of three")
        self._opponents = Opponents(bots)
        self.single_observation_space = episodes.observation_box(self.rules)
        self.single_action_space = Discrete(len(ACTIONS))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._engine: Engine | None = None

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        if options and options.keys() & {"setup", "reset_mask"}:
            raise InputError("the vector table deals every hand itself, and resets all at once")
        if not isinstance(seed, int | np.integer | None):
            raise InputError(f"one whole number seeds all the tables, not {seed!r:.40}")
        super().reset(seed=None if seed is None else index(seed))
        count = self.num_envs
        engine = self._engine = Engine(self.rules, episodes.next_seed(self.np_random), range(count))
        self._chairs, self._seating = np.empty(count, np.int64), np.empty((count, 4), np.int64)
        self._is_paid = np.zeros(count, np.bool_)
        self._sit(engine.every)
        self._play_on(engine, engine.every)
        return self._show(engine)

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, Info]:
        """For an action that the mask bars, the table makes its default move, as in a match."""
        if (engine := self._engine) is None:
            raise InputError(episodes.NOT_RESET)
        given, is_new = action_numbers(actions, self.num_envs), self._is_paid
        illegal = (self._masks[engine.every, given] == 0) & ~is_new
        if illegal.any():
            given[illegal] = self._default_actions(engine, illegal)
        playing = engine.every[~engine.over]
        self._opponents.step(engine, self._seating, playing, given[playing])
        engine.deal(engine.every[is_new])
        self._sit(engine.every[is_new])
        self._play_on(engine, engine.every)
        self._is_paid = engine.over & ~is_new
        rewards = engine.payments[engine.every, self._chairs] * self._is_paid.astype(float)
        observations, info = self._show(engine)
        info |= {"illegal": illegal, "_illegal": ~is_new}
        return observations, rewards, self._is_paid.copy(), np.zeros_like(is_new), info

    def action_masks(self) -> Array:
        """True for each legal action."""
        if self._engine is None:
            raise InputError(episodes.NOT_RESET)
        return self._masks.astype(bool)

    def _sit(self, which: Array) -> None:
        drawn = self.np_random.integers(4, size=len(which))
        self._chairs[which] = drawn if self._chair is None else self._chair
        places = (np.arange(4) - self._chairs[which, None]) % 4
        self._seating[which] = np.array([LEARNER, *self._opponents.places])[places]

    def _play_on(self, engine: Engine, which: Array) -> None:
        """To each seat's next decision, or the end of its hand."""
        which = which[~engine.over[which]]
        while which.size:
            actions = self._opponents.choose(engine, self._seating, which)
            theirs = actions != LEARNER
            which = self._opponents.step(engine, self._seating, which[theirs], actions[theirs])

    def _show(self, engine: Engine) -> tuple[Array, Info]:
        observations, self._masks, _ = engine.observe(engine.every, self._chairs)
        present = np.ones(self.num_envs, np.bool_)
        return observations, {"action_mask": self._masks.copy(), "_action_mask": present}

    def _default_actions(self, engine: Engine, rows: Array) -> Array:
        """The drawn tile, or else the last choice, which is a pass if there is one."""
        masks, drawn = self._masks[rows], engine.tables["drawn"][rows]
        last = len(ACTIONS) - 1 - masks[:, ::-1].argmax(1)
        return np.where((drawn >= 0) & (last != PASS.number), drawn, last)
