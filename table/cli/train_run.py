"""The loop of ``train dqn`` and ``train ppo``, with evaluations and files. It imports PyTorch."""

import sys
import time
from statistics import fmean
from typing import Any, ClassVar, Protocol

from rules.errors import InputError
from seats.learning.checkpoint import load_checkpoint, save_checkpoint
from seats.learning.curve import write_curve
from seats.learning.evaluation import Outcomes
from seats.learning.learner import Learner
from seats.learning.weights import load, save
from table.cli.output import INTERRUPTED, complain, fail, print_json, print_table, progress_bar
from table.cli.train_flags import Outputs, deferred_interrupt, flushed_denormals
from table.stats.intervals import mean

_SECONDS_BETWEEN_CHECKPOINTS = 60
_EVALUATIONS = 10
_PANELS = {"Points a hand, 95% interval": ["points"], "Share of hands": ["won", "dealt_in"]}


class Method(Protocol):
    LOSSES: ClassVar[tuple[str, str]]
    """The names of what `play_round` returns for each update."""
    hands: int
    updates: int
    learner: Learner

    def play_round(self, last_hand: int) -> list[tuple[float, ...]]: ...
    def evaluate(self, walls: int) -> Outcomes: ...
    def state_dict(self) -> dict[str, Any]: ...
    def load_state_dict(self, state: dict[str, Any]) -> None: ...


def _cells(row: dict[str, Any]) -> list[str]:
    return [
        f"{row['hands']:,}",
        f"{row['points']:+,.0f}",
        f"{row['points_low']:+,.0f} to {row['points_high']:+,.0f}",
        f"{row['won']:.1%}",
        f"{row['dealt_in']:.1%}",
        f"{row['shanten']:.2f}",
    ]


class Run:
    """`recipe` is what a resume must repeat, and `panels` the method's own part of the plot."""

    def __init__(
        self,
        learning: Method,
        walls: int,
        files: Outputs,
        recipe: dict[str, Any],
        panels: dict[str, list[str]],
    ) -> None:
        self._learning, self._walls = learning, walls
        self._files, self._recipe, self._panels = files, recipe, _PANELS | panels
        self.curve: list[dict[str, Any]] = []
        self._losses: list[tuple[float, ...]] = []
        """Of the updates since the last evaluation."""
        self._saved = time.monotonic()

    def carry_out(
        self, hands: int, evaluate_every: int | None, held: int, *, resume: bool, as_json: bool
    ) -> None:
        """The policy does not change in the first `held` hands."""
        learning, files = self._learning, self._files
        if resume:
            self._resume()
        if hands < learning.hands:
            fail(f"--hands: {files.checkpoint} has already played {learning.hands}")
        if learning.hands < held:
            same = ", so this model makes the same moves" * (hands <= held)
            complain(f"the policy is held for the first {held:,} hands (--warm-up){same}")
        self._train(hands, evaluate_every or max(hands // _EVALUATIONS, 1))
        if learning.hands < hands:
            fail(f"stopped after {learning.hands} hands: add --resume to go on", INTERRUPTED)
        if as_json:
            seed = self._recipe["--seed"]
            print_json(
                {"model": str(files.model), "seed": seed, "hands": hands, "curve": self.curve}
            )
            return
        print_table(
            ["Hands", "Points", "95% interval", "Won", "Dealt in", "Shanten"],
            map(_cells, self.curve),
            left=0,
        )
        print(f"\nThe curve is in {files.plot}. Seat the model as net:weights={files.model}")

    def _resume(self) -> None:
        state = load_checkpoint(self._files.checkpoint, self._recipe)
        model = self._files.model
        if model.exists() and not self._notes().items() <= load(model).notes.items():
            raise InputError(f"{model} is another model, and is not overwritten: move it away")
        self._learning.load_state_dict(state["learning"])
        self.curve, self._losses = state["curve"], state["losses"]

    def _train(self, hands: int, evaluate_every: int) -> None:
        """Ctrl-C ends it after the round under way."""
        learning = self._learning
        with (
            flushed_denormals(),
            deferred_interrupt() as interrupted,
            progress_bar("hands") as show,
        ):
            if not self.curve:
                self._evaluate()
            while learning.hands < hands and not interrupted():
                self._losses += learning.play_round(hands)
                show(learning.hands, hands)
                due = (self.curve[-1]["hands"] // evaluate_every + 1) * evaluate_every
                if learning.hands >= min(due, hands):
                    self._evaluate()
                elif time.monotonic() - self._saved > _SECONDS_BETWEEN_CHECKPOINTS:
                    self._save()
            self._save()

    def _evaluate(self) -> None:
        learning = self._learning
        played = learning.evaluate(self._walls)
        points = mean(played.points.tolist())
        plotted = {column for columns in self._panels.values() for column in columns}
        losses = {
            name: fmean(each[n] for each in self._losses)
            if self._losses and name in plotted
            else None
            for n, name in enumerate(learning.LOSSES)
        }
        row = {
            "hands": learning.hands,
            "updates": learning.updates,
            "points": points.value,
            "points_low": points.low,
            "points_high": points.high,
            "won": fmean(played.won),
            "dealt_in": fmean(played.dealt_in),
            "shanten": fmean(played.shanten),
            **losses,
            "scale": learning.learner.scale.item(),
        }
        self.curve.append(row)
        self._losses = []
        line = "after {0} hands: {1} points ({2}), won {3}, shanten {5}"
        print(line.format(*_cells(row)), file=sys.stderr)
        self._save()

    def _notes(self) -> dict[str, str]:
        """The recipe, less the network, which a model names itself."""
        flags = self._recipe.items()
        return {name.removeprefix("--"): str(value) for name, value in flags if name != "--network"}

    def _save(self) -> None:
        learning, files = self._learning, self._files
        state = {"learning": learning.state_dict(), "curve": self.curve, "losses": self._losses}
        save_checkpoint(files.checkpoint, self._recipe, state)
        save(learning.learner.model(self._notes() | {"hands": str(learning.hands)}), files.model)
        write_curve(self.curve, self._panels, files.curve, files.plot)
        self._saved = time.monotonic()
