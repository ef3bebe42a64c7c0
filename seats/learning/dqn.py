"""Deep Q-learning, in rounds: play a hand at each table, then learn from the replay buffer.

No hand is under way between two rounds, and a round's chance comes from the seed and the number of
hands played. So a training that resumes there goes on exactly as if it had not stopped.
"""

from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor

from rules import Rules
from rules.errors import InputError
from rules.rng import derive_seed
from seats.learning.encoder import Array
from seats.learning.evaluation import Outcomes, evaluate, one_against_three
from seats.learning.inputs import Inputs
from seats.learning.learner import Learner
from seats.learning.q_values import bellman_targets, explore, rewards_of
from seats.learning.replay_buffer import ReplayBuffer, Transitions
from seats.learning.settings import DqnSettings
from seats.learning.symmetry import augment
from seats.learning.weights import Model
from seats.vector.engine import Engine
from seats.vector.opponents import LEARNER, Opponents

# The weights that turn advantages into points. They do not affect which action is best.
_CALIBRATION = ("worth", "worth_bias", "scale")
_CALIBRATION_RATE = 2e-3
# Noise can drive the scale to 0, where the advantages learn nothing, or below.
_LEAST_SCALE = 0.05
# A fresh network has large differences to learn, such as that between a win and a pass.
_FRESH_SCALE = 0.5
# About twice the spread of a hand's points. A narrow Huber loss would learn their median.
_HUBER = 5.0
_LONGEST_GRADIENT = 10.0


class QLearning:
    """`start` is a model to improve, or the name of a network to train from scratch."""

    LOSSES: ClassVar[tuple[str, str]] = ("loss", "drift")

    def __init__(
        self,
        start: Model | str,
        rules: Rules,
        opponents: Sequence[str],
        settings: DqnSettings,
        seed: int,
        device: torch.device,
    ) -> None:
        self.hands = self.updates = 0
        self._settings, self._seed = settings, seed
        self._from_scratch = isinstance(start, str)
        self._rules, self._opponents = rules, Opponents(opponents)
        self._judges = Opponents(opponents or ["greedy"] * 3)
        self._buffer = ReplayBuffer(settings.buffer, settings.steps, settings.discount)

        torch.manual_seed(derive_seed(seed, "weights"))
        learner = Learner(start) if isinstance(start, str) else Learner.of(start)
        if self._from_scratch:
            learner.scale.data.fill_(_FRESH_SCALE)
        self.learner = learner.to(device).eval()
        self._target, self._first = (deepcopy(learner).requires_grad_(False) for _ in range(2))
        weights = dict(learner.named_parameters())
        calibration = [weights.pop(name) for name in _CALIBRATION]
        self._policy_weights = list(weights.values())
        self._optimiser = torch.optim.Adam(self._policy_weights, settings.learning_rate)
        self._optimiser.add_param_group({"params": calibration, "lr": _CALIBRATION_RATE})

    def play_round(self, last_hand: int) -> list[tuple[float, ...]]:
        """Returns the Huber loss and the drift from the first policy, for each update."""
        settings = self._settings
        seed = derive_seed(self._seed, "round", self.hands)
        rng = np.random.default_rng(seed)
        torch.manual_seed(seed)
        numbers = range(self.hands, min(self.hands + settings.tables, last_hand))
        self._play(Engine(self._rules, derive_seed(self._seed, "training"), numbers), rng)

        for weight in self._policy_weights:
            weight.requires_grad_(self._from_scratch or self.hands >= settings.warm_up)
        due = int(self._buffer.added * settings.reuse / settings.batch) - self.updates
        losses = [self._update(self._buffer.sample(settings.batch, rng), rng) for _ in range(due)]
        self.hands = numbers.stop
        return losses

    def evaluate(self, walls: int) -> Outcomes:
        def play(engine: Engine, seating: Array, learner: Callable[[Array], Array]) -> Array:
            self._judges.play(engine, seating, learner)
            return engine.payments

        return evaluate(self.learner.best_actions, self._rules, self._judges, walls, play)

    @torch.no_grad()
    def _explore(self, observations: Array, masks: Array, rng: np.random.Generator) -> Array:
        epsilon, warm_up = self._settings.epsilon, self._settings.warm_up
        if self._from_scratch and self.hands < warm_up:
            epsilon += (1 - epsilon) * (1 - self.hands / warm_up)
        advantages = self.learner.forward(self.learner.read(observations, masks))[0].cpu().numpy()
        return explore(advantages, masks, epsilon, self._settings.temperature, rng)

    def _play(self, engine: Engine, rng: np.random.Generator) -> None:
        """A hand at each table. Each seat's decisions go into the buffer together."""
        count, made = len(engine.every), []
        seating = np.full((count, 4), LEARNER)
        if len(self._opponents.places):
            seating = one_against_three(self._opponents, count, rng)

        def decide(which: Array) -> Array:
            observations, masks, seats = engine.observe(which)
            actions, away = self._explore(observations, masks, rng), engine.shanten(which, seats)
            made.append((4 * which + seats, observations, masks, actions, away))
            return actions

        self._opponents.play(engine, seating, decide)
        if not made:
            return
        chairs, observations, masks, actions, away = map(np.concatenate, zip(*made, strict=True))
        payments, settings = engine.payments.ravel(), self._settings
        order = chairs.argsort(kind="stable")
        for own in np.split(order, np.flatnonzero(np.diff(chairs[order])) + 1):
            points = int(payments[chairs[own[0]]])
            rewards = rewards_of(points, away[own], settings.shaping, settings.discount)
            self._buffer.add(observations[own], masks[own], actions[own], rewards)

    def _update(self, batch: Transitions, rng: np.random.Generator) -> tuple[float, ...]:
        learner, anchor = self.learner, self._settings.anchor
        targets = torch.as_tensor(self._targets(batch), device=learner.device)
        observations, masks, actions = augment(batch.observations, batch.masks, batch.actions, rng)
        inputs = self.learner.read(observations, masks)
        advantages, worth = learner.train().forward(inputs)
        learner.eval()
        taken = advantages.gather(1, torch.as_tensor(actions[:, None], device=learner.device))[:, 0]
        values = worth + learner.scale * (taken - advantages.amax(1))
        loss = torch.nn.functional.huber_loss(values, targets, delta=_HUBER)
        drift = self._drift(advantages, inputs) if anchor else torch.zeros_like(loss)
        if not (total := loss + anchor * drift).isfinite():
            raise InputError(f"training diverged after {self.hands} hands: lower the learning rate")

        self._optimiser.zero_grad()
        total.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(learner.parameters(), _LONGEST_GRADIENT)
        self._optimiser.step()
        learner.scale.data.clamp_(min=_LEAST_SCALE)
        self.updates += 1
        if self.updates % self._settings.target_every == 0:
            self._target.load_state_dict(learner.state_dict())
        return loss.item(), drift.item()

    @torch.no_grad()
    def _targets(self, batch: Transitions) -> Array:
        targets = batch.returns.copy()
        if (going := np.flatnonzero(batch.discounts)).size:
            masks = batch.later_masks[going]
            inputs = self.learner.read(batch.later_observations[going], masks)
            online, target = (n.values(inputs).cpu().numpy() for n in (self.learner, self._target))
            targets[going] = bellman_targets(
                batch.returns[going], batch.discounts[going], masks, online, target
            )
        return targets

    def _drift(self, advantages: Tensor, inputs: Inputs) -> Tensor:
        """The Kullback-Leibler divergence from the first move probabilities, in nats a decision."""
        first = self._first.forward(inputs)[0].log_softmax(1)
        gaps = (first - advantages.log_softmax(1)).masked_fill(first.isneginf(), 0)
        return (first.exp() * gaps).sum(1).mean()

    def state_dict(self) -> dict[str, Any]:
        parts = {name: part.state_dict() for name, part in self._parts().items()}
        return {"hands": self.hands, "updates": self.updates, **parts}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.hands, self.updates = state["hands"], state["updates"]
        # Version 1.0 did not keep the first policy, so it stays the model that `start` gave.
        state = {"first": self._first.state_dict()} | state
        for name, part in self._parts().items():
            part.load_state_dict(state[name])

    def _parts(self) -> dict[str, Any]:
        return {
            "learner": self.learner,
            "target": self._target,
            "first": self._first,
            "optimiser": self._optimiser,
            "buffer": self._buffer,
        }
