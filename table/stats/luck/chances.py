"""The deal and the draws of a real hand, put to the critic as the vector table's are."""

from rules.tiles import KINDS
from seats.search.compiled import Array, Record, kernel
from seats.search.model import AN_OPEN_KONG, CLAIMED, DECLARED, MELDED, NONE, lay_meld
from seats.search.shapes import HAND_FIELDS, change
from seats.vector.critic_inputs import describe
from seats.vector.guesses import AIMLESS, learn_style
from seats.vector.play import show_flower
from seats.vector.state import DISCARDS, MELDED_TILES

DRAW, DISCARD, GIVE, CHI, PONG, OPEN_KONG, HIDDEN_KONG, DECLARE = range(8)
"""Changes to the table, each with a seat and a tile. GIVE puts a tile of the hand in a meld."""
ROTATIONS = 4


@kernel
def list_chances(
    t: Record,
    odds: Record,
    terms: Record,
    s: Record,
    notes: Record,
    changes: Array,
    styles: Array,
    misses: Array,
    positions: Array,
    surprises: Array,
) -> None:
    """Fill a row for each way to pass the dealt hands round, the true one last, and for each draw.

    `styles` has each seat's first style, and `misses` zeros for `learn_style`.
    """
    for row in range(ROTATIONS):
        change(s.seats[s.dealer].hand, s.drawn, -1)
        for seat in range(3):
            one, other = s.seats[seat].hand, s.seats[seat + 1].hand
            for field in range(HAND_FIELDS):
                one[field], other[field] = other[field], one[field]
        change(s.seats[s.dealer].hand, s.drawn, 1)
        describe(t, odds, terms, s, notes, styles, positions[row], surprises[row])
    row = ROTATIONS
    for n in range(len(changes)):
        kind, tile = changes[n, 0], changes[n, 2]
        s.turn = s.asked = changes[n, 1]
        own = s.seats[s.turn]
        s.live -= kind == DRAW
        if kind == DRAW and tile >= KINDS:
            # Given that a tile is no flower, each other tile is as likely.
            show_flower(own, tile)
        elif kind == DRAW:
            change(own.hand, tile, 1)
            s.drawn, s.offer = tile, NONE
            describe(t, odds, terms, s, notes, styles, positions[row], surprises[row])
            row += 1
        elif kind in (DISCARD, GIVE):
            if kind == DISCARD and not own.hand[MELDED] & DECLARED and styles[s.turn] != AIMLESS:
                styles[s.turn] = learn_style(t, s, notes, tile, misses[s.turn])
            change(own.hand, tile, -1)
            own.planes[(DISCARDS if kind == DISCARD else MELDED_TILES) + tile] += 1
        elif kind == DECLARE:
            own.hand[MELDED] |= DECLARED
        elif kind == OPEN_KONG:
            own.hand[MELDED] += AN_OPEN_KONG
        else:
            lay_meld(own.hand, tile, kind == CHI)
            own.hand[CLAIMED] -= kind == HIDDEN_KONG
