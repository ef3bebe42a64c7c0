"""``tai16 train dqn`` learns, repeats, resumes and refuses bad input."""

import csv
import json
import signal
from pathlib import Path

import pytest

from tests.table.cli.training import differing, needs_torch

TINY = "--tables 2 --batch 32 --reuse 1 --buffer 150 --target-every 2 --evaluate-hands 2"


@pytest.fixture
def tai16(tai16):
    return lambda line: tai16(*line.split())


@pytest.fixture
def train(tai16, monkeypatch):
    """A tiny training with no plot, which takes longer to draw than the rest to run."""
    monkeypatch.setattr("table.cli.train_run.write_curve", lambda *_: None)

    def run(name, flags):
        status, _, err = tai16(f"train dqn --out {name}.safetensors --device cpu {TINY} {flags}")
        return status, err

    return run


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--against gredy", "--against: 'gredy' is not a kind of bot"),
        ("--against exec:bot", "is not a built-in bot"),
        ("--against greedy --against dummy", "or three times, not 2"),
        ("--from absent.safetensors", "absent.safetensors: No such file"),
        ("--rules japan", "japan is neither a file nor a preset"),
        ("--rules declaring", "--rules: the vector table cannot play a house with declaring_ready"),
        ("--network deep", "--network: 'deep' is not one of"),
        ("--discount 1.5", "--discount: "),
        ("--learning-rate nan", "--learning-rate: "),
        ("--buffer 1000000000", "--buffer: "),
        ("--hands 0", "--hands"),
        ("--resume", "there is no checkpoint"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(tai16, tmp_path, flags, cause):
    status, out, err = tai16(f"train dqn --out q.safetensors {flags}")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
    assert not list(tmp_path.iterdir())


def test_it_never_overwrites(tai16):
    Path("q.safetensors").write_text("mine")
    status, _, err = tai16("train dqn --out q.safetensors")
    assert (status, Path("q.safetensors").read_text()) == (2, "mine")
    assert "already exists" in err


@needs_torch
def test_a_seed_repeats_even_across_ctrl_c(train, monkeypatch):
    from seats.learning.dqn import QLearning

    flags = "--network dense --hands 8 --evaluate-every 8 --seed"
    assert train("whole", f"{flags} 1")[0] == train("other", f"{flags} 2")[0] == 0
    play_round = QLearning.play_round

    def interrupted(self, most):
        if self.hands == 2:
            signal.raise_signal(signal.SIGINT)
        return play_round(self, most)

    monkeypatch.setattr(QLearning, "play_round", interrupted)
    status, err = train("halves", f"{flags} 1")
    assert status == 130
    assert "stopped after 4 hands" in err
    assert differing("whole", "halves")
    stopped = Path("halves.safetensors").read_bytes()

    status, err = train("halves", f"{flags} 2 --resume")
    assert status == 2
    assert "--seed 1, and cannot resume with 2" in err
    Path("halves.safetensors").write_bytes(Path("other.safetensors").read_bytes())
    status, err = train("halves", f"{flags} 1 --resume")
    assert (status, "is another model" in err) == (2, True)
    Path("halves.safetensors").write_bytes(stopped)
    assert train("halves", f"{flags} 1 --resume")[0] == 0
    assert not differing("whole", "halves")
    assert differing("whole", "other")


@needs_torch
def test_from_a_model_the_policy_is_held_at_first_and_then_anchored(train, tai16):
    train("first", "--hands 2")
    flags = "--from first.safetensors --against greedy --evaluate-every 99 --learning-rate 0.003"
    assert "makes the same moves" in train("held", f"{flags} --hands 8 --warm-up 8")[1]
    assert {"worth"} <= differing("first", "held") <= {"worth", "worth_bias", "scale"}

    drifts = []
    for anchor in (0.000001, 100):
        more = f"{TINY} {flags} --hands 40 --warm-up 0 --anchor {anchor} --json"
        _, out, _ = tai16(f"train dqn --out {anchor}.safetensors {more}")
        drifts.append(json.loads(out)["curve"][-1]["drift"])
    assert 0 < drifts[1] < drifts[0] / 3


@needs_torch
def test_a_training_from_the_shipped_model_resumes_after_another_is_shipped(train, monkeypatch):
    flags = "--from shipped --warm-up 0 --evaluate-every 2 --hands"
    with monkeypatch.context() as earlier:
        released = Path(__file__).parents[2] / "released/v1/weights.safetensors"
        earlier.setattr("seats.learning.weights.SHIPPED", released)
        assert train("whole", f"{flags} 4")[0] == train("halves", f"{flags} 2")[0] == 0
    assert train("halves", f"{flags} 4 --resume")[0] == 0
    assert not differing("whole", "halves")


@needs_torch
def test_a_checkpoint_without_the_first_policy_resumes_as_those_of_version_1_do(train, monkeypatch):
    from seats.learning.dqn import QLearning

    train("first", "--hands 2 --against itself")
    flags, state = "--from first.safetensors --warm-up 0 --evaluate-every 2", QLearning.state_dict
    assert train("whole", f"{flags} --hands 4")[0] == 0
    monkeypatch.setattr(
        QLearning, "state_dict", lambda self: {k: v for k, v in state(self).items() if k != "first"}
    )
    assert (
        train("old", f"{flags} --hands 2")[0] == train("old", f"{flags} --hands 4 --resume")[0] == 0
    )
    assert not differing("whole", "old")


@needs_torch
def test_a_short_training_from_scratch_learns_to_win(tai16):
    status, _, _ = tai16(
        "train dqn --out q.safetensors --rules olympiad --hands 120 --tables 8 --reuse 1"
        " --warm-up 32 --evaluate-every 120 --evaluate-hands 64 --seed 1"
    )
    assert status == 0
    with Path("q.curve.csv").open() as file:
        before, after = csv.DictReader(file)
    assert float(after["shanten"]) < float(before["shanten"]) - 1
    assert Path("q.curve.png").read_bytes().startswith(b"\x89PNG")

    bots = "net:weights=q.safetensors dummy dummy dummy"
    _, out, _ = tai16(
        f"match {bots} --rules olympiad --hands 40 --no-fair --seed 7 --jobs 1 --json"
    )
    net = json.loads(out)["players"][0]
    # Random play wins under one hand in a hundred, so it gets four in one match of a thousand.
    assert net["wins"] >= 4
    assert net["illegal"] == 0
