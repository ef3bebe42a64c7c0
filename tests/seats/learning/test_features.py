"""The inputs of the network `features` say what `rules` says of each choice."""

import os
import subprocess
import sys

import numpy as np
import pytest

from rules import shanten, useful_tiles
from rules.actions import ACTIONS
from seats.learning.features import CHOICE, features_of
from seats.learning.symmetry import augment
from seats.lookahead import hands_after
from tests.rules.stacking import play, stack
from tests.seats.learning.decisions import encoded, views

pytestmark = pytest.mark.slow  # the first of them compiles the kernel


def test_each_choice_has_the_shanten_and_the_useful_tiles_of_its_best_hand():
    game = stack(E="1111m 5m", S="555m")
    some = [*views(), game.view("E"), play(game, "E discard 5m").view("S")]
    inputs, kinds = features_of(*encoded(some)), set()
    rows = inputs.outlook.view(CHOICE)[:, 0]["after"]
    for owner, number, tile, row in zip(
        inputs.owner, inputs.action, inputs.tile, rows, strict=True
    ):
        view, action = some[owner], ACTIONS[number]
        if action == "win":
            continue
        unseen, hands = view.unseen(), hands_after(view, action)
        away, width = min((shanten(h), -sum(unseen[t] for t in useful_tiles(h))) for h in hands)
        assert row["away"].argmax() == min(away, 4), (view, action)
        assert np.expm1(row["log_width"] + 2.5) == pytest.approx(-width, abs=1e-3), (view, action)
        assert (tile >= 0) == (action.kind in ("discard", "chi", "pong"))
        kinds.add(action.kind)
    assert kinds == {"discard", "chi", "pong", "kong", "pass"}


def test_a_discard_leaves_the_same_hand_under_any_suits_and_mirrored():
    observations, masks = encoded([view for view in views() if not view.offer])
    actions = masks.argmax(1)

    def described(observations, masks, actions):
        inputs = features_of(observations, masks)
        rows = inputs.outlook.view(CHOICE)[inputs.action == actions[inputs.owner], 0]
        return inputs.facts, np.array(rows["after"]).view(np.float32)

    changed = augment(observations, masks, actions, np.random.default_rng(1))
    assert (changed[2] != actions).mean() > 0.5
    for own, other in zip(
        described(observations, masks, actions), described(*changed), strict=True
    ):
        # Looking ahead, the first of several lone tiles stands for them all.
        assert np.isclose(own, other, atol=1e-5).mean() > 0.999
        np.testing.assert_allclose(own, other, atol=0.05)


def test_plain_python_gives_the_same_and_reads_outside_no_array():
    code = (
        "from tests.seats.learning.decisions import *;"
        " from seats.learning.features import features_of;"
        " i = features_of(*encoded(views()[::3])); print(*i.outlook.sum(0), *i.facts.sum(0))"
    )
    environment = {**os.environ, "NUMBA_DISABLE_JIT": "1"}
    printed = subprocess.check_output([sys.executable, "-W", "error", "-c", code], env=environment)
    inputs = features_of(*encoded(views()[::3]))
    due = [*inputs.outlook.sum(0), *inputs.facts.sum(0)]
    assert list(map(float, printed.split())) == pytest.approx(due, abs=1e-2)
