"""``tai16 train dqn``."""

from __future__ import annotations

import sys
import time
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Annotated, Any

import typer

from table.cli.flags import RuleSet, flag, settings_from_flags
from table.cli.output import INTERRUPTED, JsonFlag, fail, print_json, print_table, progress_bar
from table.cli.train_flags import (
    Device,
    NetworkName,
    Out,
    Outputs,
    Resume,
    Threads,
    TrainingSeed,
    deferred_interrupt,
    network_of,
    outputs_of,
    start_torch,
)

if TYPE_CHECKING:
    from seats.learning.dqn import QLearning
    from seats.learning.lockstep import Tables
    from seats.learning.weights import Model

_SECONDS_BETWEEN_CHECKPOINTS = 60
_EVALUATIONS = 10
_EVALUATION_TABLES = 128
_PANELS = {
    "Points a hand, 95% interval": ["points", "points_low", "points_high"],
    "Share of hands": ["won", "dealt_in"],
    "Shanten at the end": ["shanten"],
    "Huber loss": ["loss"],
}


def _setting(metavar: str, text: str, default: object, from_a_model: object = None) -> Any:
    other = "" if from_a_model is None else f"; with --from {from_a_model}"
    return flag(metavar, f"{text} [default: {default}{other}]")


def dqn(
    out: Out,
    start: Annotated[
        str | None, flag("FILE", "A model to improve, or shipped. [default: none]", "--from")
    ] = None,
    against: Annotated[
        list[str] | None,
        flag("BOT", "A built-in opponent: once for all three, or three times. [default: itself]"),
    ] = None,
    hands: Annotated[
        int, typer.Option(metavar="N", min=1, max=10**9, help="Hands to train on, in all.")
    ] = 2000,
    rules: RuleSet = None,
    network: NetworkName = None,
    learning_rate: Annotated[float | None, _setting("X", "Adam's step.", 0.002, 0.0002)] = None,
    discount: Annotated[float | None, _setting("X", "For each decision.", 0.9, 1)] = None,
    steps: Annotated[int | None, _setting("N", "Decisions that a return spans.", 1, 4)] = None,
    shaping: Annotated[
        float | None, _setting("POINTS", "The potential of a step of shanten.", 1000, 0)
    ] = None,
    anchor: Annotated[
        float | None, _setting("X", "Penalty on the drift from the first policy.", 0, 0.05)
    ] = None,
    epsilon: Annotated[float | None, _setting("X", "Share of random moves.", 0.1, 0)] = None,
    temperature: Annotated[
        float | None, _setting("X", "Of the softmax that draws the other moves.", 0, 1)
    ] = None,
    warm_up: Annotated[
        int | None,
        _setting("HANDS", "Epsilon falls from 1; with --from, the policy is held.", 100, 1000),
    ] = None,
    tables: Annotated[int | None, _setting("N", "Hands played side by side.", 16, 64)] = None,
    batch: Annotated[int | None, _setting("N", "Transitions in an update.", 64, 256)] = None,
    reuse: Annotated[float | None, _setting("X", "Times that each is learned from.", 2, 1)] = None,
    buffer: Annotated[int | None, _setting("N", "Decisions kept for replay.", 50_000)] = None,
    target_every: Annotated[
        int | None, _setting("N", "Updates between copies to the target network.", 100)
    ] = None,
    evaluate_every: Annotated[
        int | None,
        typer.Option(metavar="HANDS", min=1, help="[default: a tenth of --hands]"),
    ] = None,
    evaluate_hands: Annotated[
        int, typer.Option(metavar="N", min=2, max=10**5, help="Fixed walls for each evaluation.")
    ] = 256,
    seed: TrainingSeed = 0,
    resume: Resume = False,
    device: Device = None,
    threads: Threads = 1,
    as_json: JsonFlag = False,
) -> None:
    """Learn by deep Q-learning, in self-play or against built-in bots."""
    from dataclasses import asdict

    from seats.learning.dqn_settings import FROM_A_MODEL, Settings
    from table.rules_file import load_rules

    files = outputs_of(out, resume)
    settings = settings_from_flags(
        lambda **given: Settings(**({} if start is None else dict(FROM_A_MODEL)) | given),
        learning_rate=learning_rate, discount=discount, steps=steps, shaping=shaping,
        anchor=anchor, epsilon=epsilon, temperature=temperature, warm_up=warm_up, tables=tables,
        batch=batch, reuse=reuse, buffer=buffer, target_every=target_every,
    )  # fmt: skip
    rule_set, opponents = load_rules(rules or "taiwan"), _opponents(against or [])
    first = network_of(network) if start is None else _model(start, network)
    on = start_torch(device, threads)

    from seats.learning.dqn import QLearning
    from seats.learning.lockstep import Tables

    recipe = {
        "trainer": "dqn",
        "--from": None if isinstance(first, str) else _fingerprint(first),
        "--network": first if isinstance(first, str) else first.network,
        "--against": " ".join(opponents) or "itself",
        "--seed": seed,
        "--evaluate-hands": evaluate_hands,
        **{f"--{name.replace('_', '-')}": value for name, value in settings},
        **{f"the rule {name}": value for name, value in asdict(rule_set).items()},
    }
    learning = QLearning(first, rule_set, opponents, settings, seed, on)
    judges = Tables(rule_set, opponents or ["greedy"] * 3, min(evaluate_hands, _EVALUATION_TABLES))
    run = _Run(learning, judges, evaluate_hands, files, recipe, anchored=settings.anchor > 0)
    if resume:
        run.resume()
    if hands < learning.hands:
        fail(f"--hands: {files.checkpoint} has already played {learning.hands}")
    run.train(hands, evaluate_every or max(hands // _EVALUATIONS, 1))
    if learning.hands < hands:
        fail(f"stopped after {learning.hands} hands: add --resume to go on", INTERRUPTED)
    if as_json:
        print_json({"model": str(files.model), "seed": seed, "hands": hands, "curve": run.curve})
        return
    print_table(
        ["Hands", "Points", "95% interval", "Won", "Dealt in", "Shanten"],
        map(_cells, run.curve),
        left=0,
    )
    print(f"\nThe curve is in {files.plot}. Seat the model as net:weights={files.model}")


def _opponents(specs: list[str]) -> list[str]:
    from seats.spec import check_built_in

    if len(specs) not in (0, 1, 3):
        fail(f"--against: give it once for all three opponents, or three times, not {len(specs)}")
    for spec in specs:
        try:
            check_built_in(spec)
        except ValueError as error:
            fail(f"--against: {error}")
    return specs * 3 if len(specs) == 1 else specs


def _model(source: str, network: str | None) -> Model:
    from seats.learning.weights import SHIPPED, load

    model = load(SHIPPED if source.strip().lower() == "shipped" else Path(source))
    if network and network_of(network) != model.network:
        fail(f"--network: {source} is a {model.network} network")
    return model


def _fingerprint(model: Model) -> str:
    from hashlib import sha256

    weights = b"".join(model.weights[name].tobytes() for name in sorted(model.weights))
    return f"weights {sha256(weights).hexdigest()[:12]}"


def _cells(row: dict[str, Any]) -> list[str]:
    return [
        f"{row['hands']:,}",
        f"{row['points']:+,.0f}",
        f"{row['points_low']:+,.0f} to {row['points_high']:+,.0f}",
        f"{row['won']:.1%}",
        f"{row['dealt_in']:.1%}",
        f"{row['shanten']:.2f}",
    ]


class _Run:
    """A training with its evaluations and files."""

    def __init__(
        self,
        learning: QLearning,
        judges: Tables,
        walls: int,
        files: Outputs,
        recipe: dict[str, Any],
        *,
        anchored: bool,
    ) -> None:
        self._learning, self._judges, self._walls = learning, judges, walls
        self._files, self._recipe, self._anchored = files, recipe, anchored
        self.curve: list[dict[str, Any]] = []
        self._losses: list[tuple[float, float]] = []
        """Of the updates since the last evaluation."""
        self._saved = time.monotonic()

    def resume(self) -> None:
        from seats.learning.checkpoint import load_checkpoint

        state = load_checkpoint(self._files.checkpoint, self._recipe)
        self._learning.load_state_dict(state["learning"])
        self.curve, self._losses = state["curve"], state["losses"]

    def train(self, hands: int, evaluate_every: int) -> None:
        """Ctrl-C ends it after the round under way."""
        learning = self._learning
        with deferred_interrupt() as interrupted, progress_bar("hands") as show:
            if not self.curve:
                self._evaluate()
            while learning.hands < hands and not interrupted():
                self._losses += learning.play_round(hands - learning.hands)
                show(learning.hands, hands)
                due = (self.curve[-1]["hands"] // evaluate_every + 1) * evaluate_every
                if learning.hands >= min(due, hands):
                    self._evaluate()
                elif time.monotonic() - self._saved > _SECONDS_BETWEEN_CHECKPOINTS:
                    self._save()
            self._save()

    def _evaluate(self) -> None:
        from rules.rng import derive_seed
        from table.intervals import mean

        learning = self._learning
        played = list(
            self._judges.play(
                derive_seed(0, "evaluation"), range(self._walls), learning.best_actions
            )
        )
        points = mean([hand.result.payments[hand.seat] for hand in played])
        loss, drift = map(fmean, zip(*self._losses, strict=True)) if self._losses else (None, None)
        row = {
            "hands": learning.hands,
            "updates": learning.updates,
            "points": points.value,
            "points_low": points.low,
            "points_high": points.high,
            "won": fmean(hand.won for hand in played),
            "dealt_in": fmean(hand.dealt_in for hand in played),
            "shanten": fmean(hand.last_shanten for hand in played),
            "loss": loss,
            "drift": drift if self._anchored else None,
            "scale": learning.learner.scale.item(),
        }
        self.curve.append(row)
        self._losses = []
        line = "after {0} hands: {1} points ({2}), won {3}, shanten {5}"
        print(line.format(*_cells(row)), file=sys.stderr)
        self._save()

    def _save(self) -> None:
        from seats.learning.checkpoint import save_checkpoint
        from seats.learning.curve import write_curve
        from seats.learning.weights import save

        learning, files = self._learning, self._files
        state = {"learning": learning.state_dict(), "curve": self.curve, "losses": self._losses}
        save_checkpoint(files.checkpoint, self._recipe, state)
        notes = {name.removeprefix("--"): str(value) for name, value in self._recipe.items()}
        save(learning.learner.model(notes | {"hands": str(learning.hands)}), files.model)
        panels = _PANELS | ({"Drift, in nats": ["drift"]} if self._anchored else {})
        write_curve(self.curve, panels, files.curve, files.plot)
        self._saved = time.monotonic()
