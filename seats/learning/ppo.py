"""Proximal policy optimisation, in rounds: play a hand at each table, then learn from those hands.

As in `dqn`, no hand is under way between two rounds, so a training resumes exactly. Values are in
units of a usual win, so that the settings fit any stakes.
"""

from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any, ClassVar

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from rules import Rules
from rules.errors import InputError
from rules.rng import derive_seed
from rules.tiles import KINDS
from seats.learning.decisions import Decisions, decide, in_batches
from seats.learning.evaluation import Outcomes, evaluate
from seats.learning.inputs import Inputs
from seats.learning.learner import Learner
from seats.learning.q_values import POINTS
from seats.learning.returns import Critic, Steps, Watcher
from seats.learning.settings import ITSELF, PAST, PpoSettings
from seats.learning.weights import Model
from seats.search.compiled import Array
from seats.vector.bots import COMPILED
from seats.vector.engine import Engine
from seats.vector.guesses import OTHER
from seats.vector.opponents import LEARNER, Opponents

_CRITIC_LAYERS, _CRITIC_RATE, _CRITIC_SHARE = (96, 64), 5e-4, 0.3
"""The last is the share of the steps that the critic learns from, after the warm-up."""
_CLIP = 0.2
_CURIOSITY = 2e-4
"""Weight of the log chance of each claim, pass and win, so that none ever stops being tried."""
_VALUE_SHARE, _DANGER_SHARE, _CALIBRATION_SHARE = 3.0, 10.0, 0.01
_PAST_SELVES, _ROUNDS_BETWEEN_SELVES = 8, 50
_LONGEST_GRADIENT = 10.0
_FIRST_LIKING, _FIRST_HASTE = 5.0, 4
"""In the warm-up: a new network's advantage for the nearest hand, and a factor on the rates."""


class Ppo:
    """Each of three seats is drawn from `pool`: built-in bots, `ITSELF` and `PAST`."""

    LOSSES: ClassVar[tuple[str, str]] = ("entropy", "noise")

    def __init__(
        self,
        start: Model | None,
        rules: Sequence[Rules],
        pool: Sequence[str],
        settings: PpoSettings,
        seed: int,
        device: torch.device,
    ) -> None:
        self.hands = self.updates = self._rounds = 0
        self._rules, self._settings, self._seed = rules, settings, seed
        torch.manual_seed(derive_seed(seed, "weights"))
        self._is_new = start is None
        self.learner = (Learner.of(start) if start else Learner("features")).to(device).eval()
        self._critic = Critic(_CRITIC_LAYERS, device)
        self._optimiser = torch.optim.Adam(self.learner.parameters(), fused=True)
        self._past_self, self._past = deepcopy(self.learner), [deepcopy(self.learner.state_dict())]

        others = [name for name in pool if name != ITSELF]
        self._opponents = Opponents(
            [self._past_self.best_actions if n == PAST else n for n in others]
        )
        self._pool = np.array([*self._opponents.places, *[LEARNER] * (len(pool) - len(others))])
        self._judges = Opponents(["efficient"] * 3)

    @property
    def _is_warm(self) -> bool:
        return self.hands >= self._settings.warm_up

    def play_round(self, last_hand: int) -> list[tuple[float, ...]]:
        """Returns the policy's entropy and the spread of the advantages, for each update."""
        seed = derive_seed(self._seed, "round", self.hands)
        rng = np.random.default_rng(seed)
        if not self._is_warm:
            self._past = [deepcopy(self.learner.state_dict())]
        self._past_self.load_state_dict(self._past[rng.integers(len(self._past))])
        numbers = range(self.hands, min(self.hands + self._settings.tables, last_hand))
        made: list[Decisions] = []
        parts: list[Steps] = []
        for place, rules in enumerate(self._rules):
            engine = Engine(rules, seed, numbers[place :: len(self._rules)])
            if not engine.over.all():
                parts.append(self._play(engine, rng, made, sum(len(p.returns) for p in parts)))
        self._rounds += 1
        if self._rounds % _ROUNDS_BETWEEN_SELVES == 0:
            self._past = [*self._past, deepcopy(self.learner.state_dict())][-_PAST_SELVES:]
        # The rates hold for half of the training, and then fall to 0.
        pace = min(2 * (1 - self.hands / last_hand), 1)
        losses = self._learn(made, parts, pace, rng) if made else []
        self.hands = numbers.stop
        return losses

    def _play(
        self, engine: Engine, rng: np.random.Generator, made: list[Decisions], first_step: int
    ) -> Steps:
        seating = rng.choice(self._pool, (len(engine.every), 4))
        seating[:, 0] = LEARNER
        watcher = Watcher(self._critic, engine, _styles(self._opponents, seating))
        step_of, latest = np.empty_like(engine.every), list[Decisions]()

        def learner(which: Array) -> Array:
            inputs = self.learner.read(*engine.observe(which)[:2])
            actions, decisions = decide(engine, which, inputs, self._advantages(inputs), rng)
            latest.append(decisions)
            return actions

        def watch(which: Array, actions: Array) -> None:
            step_of[which] = first_step + watcher.rows + np.arange(len(which))
            watcher.see(which, actions)
            if latest:
                decisions = latest.pop()
                made.append(decisions._replace(step=step_of[decisions.step]))

        self._opponents.play(engine, seating, learner, watch)
        return watcher.steps(self._settings.trace)

    @torch.no_grad()
    def _advantages(self, inputs: Inputs) -> Array:
        advantages: Array = self.learner.run(inputs).advantages.cpu().numpy()
        if not np.isfinite(advantages).all():
            raise InputError(f"training diverged after {self.hands} hands: lower the learning rate")
        if self._is_new and not self._is_warm:
            advantages[:] = 0
            advantages[inputs.nearest] = _FIRST_LIKING
        return advantages

    def _learn(
        self, made: list[Decisions], parts: list[Steps], pace: float, rng: np.random.Generator
    ) -> list[tuple[float, ...]]:
        steps, is_warm = Steps(*map(np.concatenate, zip(*parts, strict=True))), self._is_warm
        haste, share = (1, _CRITIC_SHARE) if is_warm else (_FIRST_HASTE, 1)
        rows = rng.permutation(len(steps.returns))
        self._critic.learn(steps, rows[: int(share * len(rows)) + 1], _CRITIC_RATE * haste * pace)
        if not (is_warm or self._is_new):
            return []
        self._optimiser.param_groups[0]["lr"] = self._settings.learning_rate * haste * pace
        return [self._update(batch, steps) for batch in in_batches(made, self._settings.batch, rng)]

    def _update(self, batch: Decisions, steps: Steps) -> tuple[float, ...]:
        learner, inputs, count = self.learner, batch.inputs, len(batch.step)
        owner, taken, old, unit, gains, outcomes, action = map(
            learner.tensor,
            (
                inputs.owner, np.flatnonzero(batch.taken), batch.logs, batch.unit,
                steps.advantages[batch.step, batch.place], steps.outcomes[batch.step, batch.place],
                inputs.action,
            ),
        )  # fmt: skip

        def total(by_choice: torch.Tensor) -> torch.Tensor:
            return by_choice.new_zeros(count).index_add(0, owner, by_choice)

        rated, worth, reasons = learner.run(inputs)
        best = rated.new_zeros(count).scatter_reduce(
            0, owner, rated.detach(), "amax", include_self=False
        )
        logs = rated - best[owner]
        logs = logs - total(logs.exp()).log().index_select(0, owner)
        ratio = (logs.index_select(0, taken) - old[taken] + total(old.exp()).log()).exp()
        gain = torch.minimum(ratio * gains, ratio.clamp(1 - _CLIP, 1 + _CLIP) * gains).mean()
        entropies = -total(logs.exp() * logs)
        entropy, curiosity = entropies.mean(), (logs * (action >= KINDS)).sum() / count
        loss = (-gain - self._settings.entropy * entropy - _CURIOSITY * curiosity) * self._is_warm

        # These teach what a position and an advantage are worth in points.
        above_mean = (logs[taken] + entropies).detach()
        loss += _CALIBRATION_SHARE * (worth / unit - outcomes).square().mean()
        loss += _CALIBRATION_SHARE * (learner.scale * above_mean / unit - gains).square().mean()
        if reasons:
            # Hands differ far more than one hand's choices do, so this learns much sooner.
            dangers, is_thrown = map(learner.tensor, (batch.dangers, inputs.tile >= 0))
            values = (reasons.values - (dangers * reasons.costs).sum((1, 2))).index_select(0, taken)
            loss += _VALUE_SHARE * (values - outcomes).square().mean()
            errors = binary_cross_entropy_with_logits(
                reasons.odds, dangers.float(), reduction="none"
            )
            loss += _DANGER_SHARE * (errors.mean((1, 2)) * is_thrown).mean()

        self._optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(learner.parameters(), _LONGEST_GRADIENT)
        self._optimiser.step()
        self.updates += 1
        return entropy.item(), POINTS * (gains * unit).square().mean().sqrt().item()

    def evaluate(self, walls: int) -> Outcomes:
        """Against three `efficient` under the first rules, less the luck that the critic finds."""

        def play(engine: Engine, seating: Array, learner: Callable[[Array], Array]) -> Array:
            watcher = Watcher(self._critic, engine, _styles(self._judges, seating))
            self._judges.play(engine, seating, learner, watcher.see)
            points: Array = engine.payments - watcher.luck
            return points

        return evaluate(self.learner.best_actions, self._rules[0], self._judges, walls, play)

    def state_dict(self) -> dict[str, Any]:
        parts = {name: part.state_dict() for name, part in self._parts().items()}
        return {"counts": (self.hands, self.updates, self._rounds), "past": self._past, **parts}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        (self.hands, self.updates, self._rounds), self._past = state["counts"], state["past"]
        for name, part in self._parts().items():
            part.load_state_dict(state[name])

    def _parts(self) -> dict[str, Any]:
        return {
            "learner": self.learner,
            "optimiser": self._optimiser,
            "critic": self._critic,
            "critic's optimiser": self._critic.optimiser,
        }


def _styles(opponents: Opponents, seating: Array) -> Array:
    """The critic is told who sits where. If it had to guess, a move could pay by misleading it."""
    styles = np.full(seating.shape, OTHER)
    for style in range(len(COMPILED)):
        styles[seating == opponents.place_of(style)] = style
    return styles
