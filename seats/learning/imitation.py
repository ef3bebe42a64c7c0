"""Learning to make the moves of examples, and to foresee their hands' points."""

from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from rules.errors import InputError
from seats.learning.encoder import Array
from seats.learning.learner import Learner
from seats.learning.symmetry import augment

CURVE_PANELS = {
    "Loss on moves": ("training_loss", "held_out_loss"),
    "Agreement on held-out walls": ("turns", "claims"),
    "Share of points explained": ("points_explained",),
}
_CURVE_POINTS = 20
_BATCH, _JUDGED_AT_ONCE = 128, 512
_WARM_UP, _WEIGHT_DECAY = 0.03, 0.05
# Points are mostly luck: a larger share would have the network learn hands by heart.
_WORTH_SHARE = 0.05


class ImitationSettings(NamedTuple):
    network: str
    epochs: int
    learning_rate: float
    held_out: float
    """The share of walls."""
    seed: int


class Agreement(NamedTuple):
    """How often each way of choosing makes the move of the example. None without examples."""

    decisions: int
    network: float | None
    nearest: float | None
    """A baseline: win, or else leave the hand nearest and widest."""
    random: float | None


class Assessment(NamedTuple):
    turns: Agreement
    claims: Agreement
    loss: float
    points_explained: float | None
    """1 less the squared error of `worth` over the variance of the points."""


class Imitation:
    """A training, step by step. All chance in a step comes from the seed and the step's number."""

    def __init__(self, examples: Array, settings: ImitationSettings, device: torch.device) -> None:
        self._examples, self._settings = examples, settings
        held = examples["lot"] < settings.held_out
        self.training, self.held_out = np.flatnonzero(~held), np.flatnonzero(held)
        if held.all() or not held.any():
            raise InputError(
                f"too few walls: {'all' if held.any() else 'none'} of the {len(held):,} decisions"
                " would be held out. Give more hands, or change --held-out"
            )
        torch.manual_seed(settings.seed)
        self.learner = Learner(settings.network).to(device)
        self._optimizer = torch.optim.AdamW(
            self.learner.parameters(), weight_decay=_WEIGHT_DECAY, fused=True
        )
        # Points are in the units of their rules, which may be of any size.
        self._variance = float(examples["points"][self.training].var()) / 1000**2 or 1.0
        self._steps_an_epoch = -(-len(self.training) // _BATCH)
        self.steps, self.done = settings.epochs * self._steps_an_epoch, 0
        self.curve: list[dict[str, float | None]] = []
        self._seen, self._losses = 0, list[float]()
        self._order: Array | None = None

    def state(self) -> dict[str, Any]:
        return {
            "weights": self.learner.state_dict(),
            "optimizer": self._optimizer.state_dict(),
            "progress": (self.done, self._seen, self._losses, self.curve),
        }

    def restore(self, state: dict[str, Any]) -> None:
        self.learner.load_state_dict(state["weights"])
        self._optimizer.load_state_dict(state["optimizer"])
        self.done, self._seen, self._losses, self.curve = state["progress"]

    def step(self) -> None:
        epoch, place = divmod(self.done, self._steps_an_epoch)
        if self._order is None or not place:
            self._order = self._chance(0, epoch).permutation(self.training)
        self._learn(self._examples[self._order[place :: self._steps_an_epoch]])
        self.done += 1
        if self.done * _CURVE_POINTS % self.steps < _CURVE_POINTS:
            self._extend_curve()

    def _chance(self, *purpose: int) -> np.random.Generator:
        return np.random.default_rng([*purpose, self._settings.seed])

    def _learn(self, batch: Array) -> None:
        rng, device = self._chance(1, self.done), self.learner.device
        torch.manual_seed(rng.integers(2**62))
        observations, masks, actions = augment(
            batch["observation"], batch["mask"], batch["action"], rng
        )
        advantages, worth = self.learner.train()(self.learner.read(observations, masks))
        on_moves = cross_entropy(advantages, torch.as_tensor(actions, device=device))
        error = worth - torch.as_tensor(batch["points"] / 1000, device=device)
        loss = on_moves + _WORTH_SHARE * error.square().mean() / self._variance
        if not loss.isfinite():
            raise InputError("the training diverged: start again with a lower --learning-rate")

        part = (self.done + 0.5) / self.steps
        share = min(part / _WARM_UP, 1 - part)
        self._optimizer.param_groups[0]["lr"] = self._settings.learning_rate * share
        self._optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.learner.parameters(), 1)
        self._optimizer.step()
        self._losses.append(on_moves.item())
        self._seen += len(batch)

    def _extend_curve(self) -> None:
        assessment = self.judge()
        self.curve.append(
            {
                "decisions": self._seen,
                "training_loss": fmean(self._losses),
                "held_out_loss": assessment.loss,
                "turns": assessment.turns.network,
                "claims": assessment.claims.network,
                "points_explained": assessment.points_explained,
            }
        )
        self._losses = []

    @torch.no_grad()
    def judge(self) -> Assessment:
        """On the walls that are held out."""
        parts = []
        for start in range(0, len(self.held_out), _JUDGED_AT_ONCE):
            batch = self._examples[self.held_out[start : start + _JUDGED_AT_ONCE]]
            inputs, actions = (
                self.learner.read(batch["observation"], batch["mask"]),
                batch["action"],
            )
            advantages, worth = (part.cpu() for part in self.learner.eval()(inputs))
            columns = [
                advantages.argmax(1).numpy() == actions,
                inputs.action[inputs.nearest] == actions,
                1 / batch["mask"].sum(1),
                cross_entropy(advantages, torch.tensor(actions.astype(int)), reduction="none"),
                (1000 * worth.numpy() - batch["points"]) ** 2,
            ]
            parts.append(np.stack(columns, 1, dtype=float))
        table, claim = np.concatenate(parts), self._examples["claim"][self.held_out]
        loss, error = table[:, 3:].mean(0).tolist()
        variance = float(self._examples["points"][self.held_out].var())
        turns, claims = _agreement(table[~claim, :3]), _agreement(table[claim, :3])
        return Assessment(turns, claims, loss, 1 - error / variance if variance else None)


def _agreement(hits: Array) -> Agreement:
    return Agreement(len(hits), *(hits.mean(0).tolist() if len(hits) else [None] * 3))
