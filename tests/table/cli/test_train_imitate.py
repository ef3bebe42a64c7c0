import csv
import json
import signal
import sys
from pathlib import Path

import numpy as np
import pytest

from seats.learning.weights import load
from table.arena.match import run_match


@pytest.fixture
def imitate(tai16):
    return lambda *words, out="m.safetensors": tai16("train", "imitate", "--out", out, *words)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    pytest.importorskip("torch", reason="PyTorch is not installed")
    path = tmp_path_factory.mktemp("imitate") / "run.db"
    bots = ["efficient", "efficient", "greedy", "leftmost"]
    return run_match(bots, hands=60, seed=1, fair=False, jobs=1, clock="virtual", out=path).path


def assert_refused(result, message, status=2):
    assert result[:2] == (status, "")
    assert message in result[2]
    assert result[2].count("\n") == 1


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--network", "deep"], "not one of dense, suits"),
        (["--held-out", "5"], "--held-out: 5 is not above 0 and below 1"),
        (["--learning-rate", "nan"], "--learning-rate: nan is not"),
        (["--epochs", "0"], "--epochs"),
        (["--out", "run.db"], "must end in .safetensors"),
        (["--out", "no/m.safetensors"], "there is no folder no"),
        (["--resume"], "there is no checkpoint m.checkpoint"),
        ([], "run.db"),
    ],
)
def test_bad_flags_get_one_line(imitate, flags, message):
    assert_refused(imitate("run.db", *flags), message)


@pytest.mark.parametrize("name", ["m.safetensors", "m.checkpoint", "m.curve.csv", "m.curve.png"])
def test_nothing_is_overwritten(imitate, name):
    Path(name).write_text("mine")
    assert_refused(imitate("run.db"), f"{name} already exists")
    assert Path(name).read_text() == "mine"


def test_a_missing_extra_is_named(imitate, monkeypatch):
    Path("run.db").touch()
    monkeypatch.setitem(sys.modules, "torch", None)
    assert_refused(imitate("run.db"), "tai16[train]: pip install 'gymnasium")


@pytest.mark.torch
@pytest.mark.parametrize(
    ("network", "choice", "least"),
    [("suits", [], 0.3), ("dense", ["--player", "leftmost", "--epochs", 8], 0.3)],
)
def test_a_training_improves(imitate, run, network, choice, least):
    flags = "--network", network, "--epochs", 2, "--held-out", 0.1, "--json"
    status, out, _ = imitate(run, *flags, *choice)
    report = json.loads(out)
    assert (status, report["hands"]) == (0, 60)
    assert report["turns"]["network"] > least > 2 * report["turns"]["random"]
    with Path("m.curve.csv").open() as file:
        first, *_, last = csv.DictReader(file)
    assert float(last["held_out_loss"]) < 0.85 * float(first["held_out_loss"])
    assert float(last["turns"]) == report["turns"]["network"]
    assert Path("m.curve.png").read_bytes().startswith(b"\x89PNG")
    assert not Path("m.checkpoint").exists()
    model = load(Path("m.safetensors"))
    assert model.network == network
    assert model.notes["command"].startswith("tai16 train imitate run.db --")


@pytest.mark.torch
def test_a_resumed_run_equals_an_unbroken_one(imitate, run, monkeypatch):
    from seats.learning.imitation import Imitation

    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda *_, **__: None)
    flags = run, "--seat", "東", "--network", "dense", "--epochs", 2
    status, out, _ = imitate(*flags, out="whole.safetensors")
    assert (status, out.split()[0]) == (0, "Agreement,")
    assert imitate(*flags, "--seed", 1, out="other.safetensors")[0] == 0
    step = Imitation.step

    def interrupted(self):
        if self.done == 8:
            signal.raise_signal(signal.SIGINT)
        step(self)

    monkeypatch.setattr(Imitation, "step", interrupted)
    status, _, errors = imitate(*flags)
    assert status == 130
    assert "stopped at step 9" in errors
    assert_refused(imitate(*flags, "--resume", "--seed", 1), "begun with --seed 0")
    assert_refused(imitate(*flags, "--resume", "--seat", "S"), "begun with the decisions")
    assert imitate(*flags, "--resume")[0] == 0

    whole, other, resumed = (
        load(Path(f"{n}.safetensors")).weights for n in ("whole", "other", "m")
    )
    np.testing.assert_equal(resumed, whole)
    assert (other["first"] != whole["first"]).any()
    assert Path("m.curve.csv").read_text() == Path("whole.curve.csv").read_text()


@pytest.mark.torch
def test_bad_input_gets_one_line(imitate, run):
    Path("notes.txt").write_text("hello")
    assert_refused(imitate("notes.txt"), "notes.txt is not a tai16 run")
    assert_refused(imitate(run, "--device", "gpu"), "no device 'gpu'")
    assert_refused(imitate(run, "--seat", "E", "--held-out", 1e-9), "too few walls")
    Path("m.checkpoint").write_text("hello")
    assert_refused(imitate(run, "--seat", "E", "--resume"), "m.checkpoint is damaged")
