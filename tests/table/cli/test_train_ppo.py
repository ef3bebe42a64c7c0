"""``tai16 train ppo`` learns, repeats, resumes and refuses bad input."""

import json
import shlex
import signal
from pathlib import Path

import pytest

from seats.learning.settings import PpoSettings
from seats.learning.weights import SHIPPED, load
from tests.table.cli.training import differing, needs_torch

TINY = "--device cpu --tables 4 --batch 64 --evaluate-hands 2 --evaluate-every 99"


@pytest.fixture
def train(tai16, monkeypatch):
    monkeypatch.setattr("table.cli.train_run.write_curve", lambda *_: None)
    return lambda name, flags: tai16(*f"train ppo --out {name}.safetensors {TINY} {flags}".split())


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--against itself --against pats", "--against: 'pats' is not a kind of bot"),
        ("--from absent.safetensors", "absent.safetensors: No such file"),
        ("--rules taiwan --rules declaring", "--rules: the vector table cannot play a house with"),
        ("--trace 1.5", "--trace: "),
        ("--entropy nan", "--entropy: "),
        ("--tables 1000000", "--tables: "),
        ("--resume", "there is no checkpoint"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(train, tmp_path, flags, cause):
    status, out, err = train("p", flags)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
    assert not list(tmp_path.iterdir())


@needs_torch
def test_a_seed_repeats_even_across_ctrl_c(train, monkeypatch):
    from seats.learning.ppo import Ppo

    flags = "--rules taiwan --rules olympiad --hands 18 --warm-up 4 --seed"
    assert train("whole", f"{flags} 1")[0] == train("other", f"{flags} 2")[0] == 0
    play_round = Ppo.play_round

    def interrupted(self, last):
        if self.hands == 4:
            signal.raise_signal(signal.SIGINT)
        return play_round(self, last)

    monkeypatch.setattr(Ppo, "play_round", interrupted)
    status, _, err = train("halves", f"{flags} 1")
    assert (status, "stopped after 8 hands" in err) == (130, True)
    assert differing("whole", "halves")
    status, _, err = train("halves", f"{flags} 1 --resume --against greedy")
    assert (status, "cannot resume with greedy" in err) == (2, True)
    assert train("halves", f"{flags} 1 --resume")[0] == 0
    assert not differing("whole", "halves")
    assert differing("whole", "other")


@needs_torch
def test_it_improves_any_network_once_the_critic_is_warm(train):
    released = Path(__file__).parents[2] / "released/v1/weights.safetensors"
    Path("first.safetensors").write_bytes(released.read_bytes())
    flags = "--from first.safetensors --against Past --against random --warm-up 4"
    assert "makes the same moves" in train("held", f"{flags} --hands 4")[2]
    assert not differing("first", "held")
    assert train("moved", f"{flags} --hands 8")[0] == 0
    assert "advantage" in differing("first", "moved")


@needs_torch
def test_the_policy_gradient_alone_moves_towards_what_pays(tai16):
    """A network that claims and wins by chance learns to take its wins."""
    import numpy as np

    from rules.actions import PASS, WIN
    from seats.learning.weights import save
    from tests.seats.learning.untrained import untrained

    model = untrained("dense")
    for weight in model.weights.values():
        weight[:] = 0
    model.weights["advantage_bias"][27:34] = 5  # without honours, a few hands get ready
    save(model, Path("flat.safetensors"))
    flags = "--from flat.safetensors --against itself --warm-up 0 --hands 1000 --tables 250"
    more = "--learning-rate 0.02 --entropy 0 --evaluate-hands 2 --evaluate-every 1000"
    assert tai16(*f"train ppo --out keen.safetensors {flags} {more}".split())[0] == 0
    liking = load(Path("keen.safetensors")).weights["advantage_bias"]
    assert np.argmax(liking - model.weights["advantage_bias"]) == WIN.number
    assert liking[WIN.number] > liking[PASS.number] + 0.2


@needs_torch
def test_a_short_training_of_a_new_network_beats_greedy(tai16):
    flags = "--hands 3000 --warm-up 2500 --tables 250 --batch 256 --evaluate-hands 300"
    _, out, _ = tai16(
        *f"train ppo --out p.safetensors {flags} --evaluate-every 3000 --json".split()
    )
    before, after = json.loads(out)["curve"]
    # Against three `efficient`, `greedy` wins 15% of the hands.
    assert before["won"] < 0.05 < 0.16 < after["won"]
    assert Path("p.curve.png").read_bytes().startswith(b"\x89PNG")


def test_the_manual_has_the_command_that_made_the_shipped_model():
    manual = (Path(__file__).parents[3] / "docs/learning.md").read_text("utf-8")
    line = manual.split("## The shipped model")[1].split("```sh\n")[1].split("```")[0]
    words, notes = shlex.split(line.replace("\\\n", "")), load(SHIPPED).notes
    flags = dict(zip(words[3::2], words[4::2], strict=True))
    assert words[:3] == ["tai16", "train", notes["trainer"]]
    assert (notes["from"], notes["the number of --rules"]) == ("None", str(words.count("--rules")))
    defaults = {name.replace("_", "-"): str(value) for name, value in PpoSettings()}
    for name in (*defaults, "hands", "seed"):
        assert flags.get(f"--{name}", defaults.get(name)) == notes[name]
