"""Seats `faulty_bot`, and follows the processes that it writes down."""

import shlex
import sys
import time
from pathlib import Path

import pytest

from table import Entrant, run_match
from table.arena.records.runfile import RunFile

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="processes are followed in /proc")


def faulty(folder, *faults):
    folder.mkdir(exist_ok=True)
    script = Path(__file__).with_name("faulty_bot.py")
    return "exec:" + shlex.join([sys.executable, "-I", "-S", str(script), str(folder), *faults])


def play(folder, bot, own=(), **settings):
    """Two hands of the bot, a sound program and two dummies. The first three are asked often."""
    bots = [Entrant(bot=bot, name="bot", **dict(own)), faulty(folder / "sound"), "dummy", "dummy"]
    settings = {"hands": 2, "fair": False, "seed": 5, "ply": 20, "jobs": 1} | settings
    result = run_match(bots, out=folder / "run.db", **settings)
    with RunFile.open(result.path) as run:
        return result, list(run.hands())


def noted(folder, name):
    return [int(pid) for path in folder.rglob(name) for pid in path.read_text().split()]


def state(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
    except OSError:
        return None


def survivors(folder):
    pids = noted(folder, "lives") + noted(folder, "children")
    assert pids
    return [pid for pid in pids if state(pid) not in (None, "Z")]


def wait_for(condition, seconds=30):
    end = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < end, "waited in vain"
        time.sleep(0.005)
