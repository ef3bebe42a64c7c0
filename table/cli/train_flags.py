"""What the commands of ``tai16 train`` share: their flags, their files and the start of PyTorch."""

from __future__ import annotations

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from rules.errors import InputError
from table.cli.flags import flag
from table.cli.output import fail, need_extra

if TYPE_CHECKING:
    import torch

    from rules import Rules
    from seats.learning.weights import Model

Out = Annotated[
    Path,
    flag("FILE.safetensors", "The new model. Its checkpoint and learning curve go beside it."),
]
TrainingSeed = Annotated[
    int, typer.Option(metavar="N", min=0, max=2**63 - 1, help="Fixes all chance in the training.")
]
Resume = Annotated[
    bool, typer.Option("--resume", help="Go on from the checkpoint. Give the same flags again.")
]
NetworkName = Annotated[
    str | None, flag("NAME", "features, suits or dense. [default: suits]", "--network")
]
Device = Annotated[
    str | None, flag("NAME", "cpu, cuda or mps. [default: a GPU if there is one]", "--device")
]
Threads = Annotated[int, typer.Option(metavar="N", min=1, max=256, help="PyTorch's CPU threads.")]
Hands = Annotated[
    int, typer.Option(metavar="N", min=1, max=10**9, help="Hands to train on, in all.")
]
EvaluateEvery = Annotated[
    int | None, typer.Option(metavar="HANDS", min=1, help="[default: a tenth of --hands]")
]
EvaluateHands = Annotated[
    int, typer.Option(metavar="N", min=2, max=10**5, help="Fixed walls for each evaluation.")
]


def setting(metavar: str, text: str, default: object, from_a_model: object = None) -> Any:
    other = "" if from_a_model is None else f"; with --from {from_a_model}"
    return flag(metavar, f"{text} [default: {default}{other}]")


class Outputs(NamedTuple):
    model: Path
    checkpoint: Path
    curve: Path
    plot: Path


def outputs_of(out: Path, resume: bool) -> Outputs:
    """The files of a training. None may exist yet, unless it resumes."""
    if out.suffix.lower() != ".safetensors":
        fail(f"--out: {out} must end in .safetensors")
    if not out.parent.is_dir():
        fail(f"--out: there is no folder {out.parent}")
    files = Outputs(out, *map(out.with_suffix, (".checkpoint", ".curve.csv", ".curve.png")))
    if resume and not files.checkpoint.is_file():
        fail(f"--resume: there is no checkpoint {files.checkpoint}")
    if not resume and (taken := next(filter(Path.exists, files), None)):
        hint = "add --resume, or choose" if files.checkpoint.exists() else "choose"
        fail(f"{taken} already exists, and a training never overwrites: {hint} another --out")
    return files


def network_of(name: str | None) -> str:
    from seats.learning.networks import NETWORKS

    name = (name or "suits").strip().lower()
    if name not in NETWORKS:
        fail(f"--network: {name!r} is not one of {', '.join(NETWORKS)}")
    return name


def model_from(source: str, files: Outputs, resume: bool) -> tuple[Model, str]:
    """The model of `--from`, and the fingerprint that a resume must repeat."""
    from seats.learning.weights import SHIPPED, load

    is_shipped = source.strip().lower() == "shipped"
    # An upgrade may have shipped another since. The checkpoint replaces these weights anyway.
    if is_shipped and resume and files.model.exists():
        model = load(files.model)
        if (origin := model.notes.get("from", "None")) != "None":
            return model, origin
    model = load(SHIPPED if is_shipped else Path(source))
    return model, _fingerprint(model)


def _fingerprint(model: Model) -> str:
    weights = b"".join(model.weights[name].tobytes() for name in sorted(model.weights))
    return f"weights {sha256(weights).hexdigest()[:12]}"


def built_in(spec: str) -> str:
    """An opponent, with the fingerprint of its weights, which may not change before a resume."""
    from seats.learning.weights import load
    from seats.spec import check_built_in

    try:
        path = check_built_in(spec)[1].get("weights")
    except InputError as error:
        fail(f"--against: {error}")
    return f"{spec} ({_fingerprint(load(Path(path)))})" if path else spec


def playable_rules(source: str) -> Rules:
    from seats.vector.engine import check_playable
    from table.support.rules_file import load_rules

    rules = load_rules(source)
    try:
        check_playable(rules)
    except InputError as error:
        fail(f"--rules: {error}")
    return rules


def start_torch(device: str | None, threads: int) -> torch.device:
    """Call it before importing any module that needs PyTorch."""
    need_extra("train", "torch")
    import torch
    from threadpoolctl import threadpool_limits

    from seats.learning.learner import best_device

    threadpool_limits(1, "blas")
    torch.set_num_threads(threads)
    return best_device(device and device.strip().lower())


@contextmanager
def flushed_denormals() -> Iterator[None]:
    """Arithmetic on the tiniest numbers, which unused weights decay to, is very slow.

    The switch is the processor's, so it changes Python's own floats until it is put back.
    """
    import torch

    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


@contextmanager
def deferred_interrupt() -> Iterator[Callable[[], bool]]:
    """Tells whether Ctrl-C was pressed, so that a loop can stop between two steps.

    A second Ctrl-C acts at once.
    """
    pressed = False

    def note(*_: object) -> None:
        nonlocal pressed
        pressed = True
        signal.signal(signal.SIGINT, before)

    before = signal.signal(signal.SIGINT, note)
    try:
        yield lambda: pressed
    finally:
        signal.signal(signal.SIGINT, before)
