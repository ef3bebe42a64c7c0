"""The fixed first layer, against `rules`."""

from functools import cache

import numpy as np
import pytest

from rules import shanten, useful_tiles
from rules.actions import ACTIONS
from rules.claims import barred_after
from seats.learning.encoder import action_mask, encode
from seats.learning.inputs import inputs_of
from tests.rules.playing import played

pytestmark = pytest.mark.parametrize("rules", ["taiwan", "olympiad"])
KINDS_OF_ACTION = ("discard", "kong", "chi", "pong", "win", "pass")


@cache
def batch(rules):
    games = [game for seed in range(8) for game in played(rules, seed)[0]]
    views = [game.view(seat) for game in games for seat in game.to_act]
    return views, inputs_of(*(np.stack([f(view) for view in views]) for f in (encode, action_mask)))


def hands_after(view, action):
    """The hands about to draw that an action can lead to."""
    hand, tile = view.hand, view.offer and view.offer.tile
    if action.kind == "kong":
        return [hand.minus(*action.tiles * hand.counts[action.tile])]
    if action.kind in ("chi", "pong"):
        hand = hand.minus(*(action.tiles or (tile, tile)))
        barred = barred_after(action, tile, view.rules)
        return [hand.minus(kind) for kind in hand.kinds() if kind not in barred]
    return [hand.minus(*action.tiles)]


def test_the_choices_are_the_legal_actions(rules):
    views, inputs = batch(rules)
    choices = [(owner, ACTIONS[n]) for owner, n in zip(inputs.owner, inputs.action, strict=True)]
    assert sorted(choices) == sorted((n, a) for n, view in enumerate(views) for a in view.legal)
    assert {action.kind for _, action in choices} == set(KINDS_OF_ACTION)
    for (owner, action), tile, outlook in zip(choices, inputs.tile, inputs.outlook, strict=True):
        assert KINDS_OF_ACTION[outlook[:6].argmax()] == action.kind
        if views[owner].offer or action.tiles:
            assert tile == (views[owner].offer or action).tile
    assert all(np.isfinite(array).all() for array in inputs)


def test_hands_and_unseen_tiles(rules):
    views, inputs = batch(rules)
    assert inputs.kinds[..., :4].sum(2).tolist() == [list(view.hand.counts) for view in views]
    assert (inputs.kinds[..., 19] * 4).tolist() == [view.unseen() for view in views]


@pytest.mark.parametrize("kind", ["discard", "kong", "chi", "pong", "pass"])
def test_shanten_and_useful_tiles_after_each_choice(rules, kind):
    views, inputs = batch(rules)
    wrong = []
    for owner, number, outlook, useful in zip(
        inputs.owner, inputs.action, inputs.outlook, inputs.useful, strict=True
    ):
        view, action = views[owner], ACTIONS[number]
        if action.kind != kind or (kind == "discard" and owner % 3):
            continue
        unseen = view.unseen()
        outlooks = [
            (shanten(hand), {tile: unseen[tile] for tile in useful_tiles(hand) if unseen[tile]})
            for hand in hands_after(view, action)
        ]
        best = min((away, -sum(copies.values())) for away, copies in outlooks)
        equals = [(min(a, 5), c) for a, c in outlooks if (a, -sum(c.values())) == best]
        found = outlook[6:12].argmax(), {t: n for t, n in enumerate((useful * 4).tolist()) if n}
        if found not in equals:
            wrong.append((view.hand, view.offer, action))
    assert wrong == []
