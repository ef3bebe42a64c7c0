from itertools import permutations

import numpy as np

from rules import Game
from rules.actions import ACTIONS
from rules.notation.tiles import format_tiles
from rules.tiles import KINDS, TILES
from seats.learning.encoder import ACTION_NUMBER
from seats.learning.symmetry import augment
from tests.seats.learning.decisions import encoded


def played(order, mirrored):
    """The first decisions of one hand, with the wall itself and the moves relabelled."""

    def image(tile):
        if tile >= KINDS or tile.is_honour:
            return tile
        return TILES[9 * order[tile.suit] + (9 - tile.rank if mirrored else tile.rank - 1)]

    def moved(action):
        return type(action)(f"{action.kind} {format_tiles(sorted(map(image, action.tiles)))}")

    plain = Game.deal("taiwan", seed=3)
    game = Game.deal(
        "taiwan", wall=[image(tile) for tile in plain.setup.wall], dice=plain.setup.dice
    )
    for _ in range(40):
        moves = {seat: plain.view(seat).legal[0] for seat in plain.to_act}
        for seat, action in moves.items():
            observations, masks = encoded([game.view(seat)])
            yield observations[0], masks[0], ACTION_NUMBER[moved(action)]
        plain, game = plain.step(moves), game.step({s: moved(a) for s, a in moves.items()})


def test_augmenting_gives_the_decisions_of_the_twelve_relabelled_walls():
    hands = [list(played(order, m)) for order in permutations(range(3)) for m in (False, True)]
    assert {"chi", "discard"} <= {ACTIONS[action].kind for *_, action in hands[0]}
    rng = np.random.default_rng(1)
    for images in zip(*hands, strict=True):
        found = augment(*(np.array([part] * 200) for part in images[0]), rng)
        assert {(o.tobytes(), m.tobytes(), a) for o, m, a in zip(*found, strict=True)} == {
            (o.tobytes(), m.tobytes(), a) for o, m, a in images
        }
