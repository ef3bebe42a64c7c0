"""The rest of the table, as the one-player model sees it: chances, dangers and prices.

Time goes in rounds. In each, the three others draw and discard, and then the seat draws. Round 0
is a draw alone, so a seat that has just discarded stands before round 1.
"""

import numpy as np

from rules import View
from rules.scoring.patterns import CONDITIONS, HAND_PATTERNS
from rules.tiles import COPIES, KINDS, PLACE_IN_SUIT
from seats.search.compiled import Array, Record, record

ROUNDS = 16
ANY_TILE = KINDS
"""Stands for a discard whose kind the model does not follow."""

DRAW, PONG, CHI = range(3)
"""Where a tile comes from: the wall, any other seat, or the previous seat."""

IDLE_CARE = 0.85
"""A useless draw is thrown back unless a spare tile is safer."""

MOST_SHANTEN = 11
TAI_SPAN = 4
"""`typical` holds the values of hands with no tai and with this many."""

_ROWS = len(HAND_PATTERNS)
HOUSE = np.dtype(
    [
        # [row]: a pattern's tai, and a bit for each row that it replaces.
        ("tai", "i8", _ROWS),
        ("replaces", "i8", _ROWS),
        # The rows, each before all that it replaces.
        ("order", "i8", _ROWS),
        # A bit for each row that has tai, and for each that [condition] bars.
        ("played", "i8"),
        ("barred", "i8", len(CONDITIONS)),
    ],
    align=True,
)

ODDS = np.dtype(
    [
        # [source, kind, round]: the chance that one comes.
        ("comes", "f4", (3, KINDS, ROUNDS)),
        # [source, kind]: the same in an ordinary round.
        ("usually", "f4", (3, KINDS)),
        # [kind, copies held]: the share of those chances that is left once some have come.
        ("left", "f4", (KINDS, COPIES + 1)),
        # [round]: whether the wall still has a tile for the seat, and how many others discard.
        ("draws", "f4", ROUNDS),
        ("turns", "f4", ROUNDS),
        # [round]: the chance that nobody else wins in it, and what their wins cost on average.
        ("lasts", "f4", ROUNDS),
        ("toll", "f4", ROUNDS),
        # [kind, round]: the chance that this discard deals in, and what it costs on average.
        ("risk", "f4", (KINDS + 1, ROUNDS)),
        ("cost", "f4", (KINDS + 1, ROUNDS)),
        # [round]: the value of giving up the hand after that round's draw.
        ("fold", "f4", ROUNDS),
        # [self-drawn]: what a win gains with no tai, and for each tai.
        ("per_win", "f4", 2),
        ("per_tai", "f4", 2),
        # [is a flush, shanten, few or many tai, round]: the value of an ordinary hand.
        ("typical", "f4", (2, MOST_SHANTEN, 2, ROUNDS + 1)),
        # Real hands get nearer this much faster: they skip turns, kong, and learn as they go.
        ("haste", "f4"),
        ("house", HOUSE),
        # A bit for each row that the flowers bring, and [row] how often.
        ("sure", "i8"),
        ("times", "i8", _ROWS),
        # The seat's and the round's as tiles, and the row of 天聽 or 地聽, whichever it could have.
        ("winds", "i8", 2),
        ("early_row", "i8"),
        ("honour_tai", "i8", KINDS),
        ("flower_tai", "i8"),
        ("has_flowers", "i8"),
        ("most_tai", "i8"),
        ("least_tai", "i8"),
        # Past so many tai the cap cuts the dealer's, and [self-drawn] each more loses this much.
        ("room", "i8"),
        ("per_excess", "f4", 2),
        # Whether a ready hand has the choice of 報聽, or is simply taken to declare it.
        ("may_declare", "i8"),
        ("will_declare", "i8"),
        ("swapping_barred", "i8"),
    ],
    align=True,
)

_HASTE = 1.2
_ROUND = np.arange(ROUNDS)
_HELD = np.arange(COPIES + 1)
# How much likelier than its share of the unseen tiles a kind is to be a seat's nth discard:
# terminals, 2 and 8, and so on to 5, and then honours.
_NTH = (1, 3, 5, 9)
_HABITS = np.array(
    [
        [0.4, 0.15, 0.1, 0.1, 0.1, 4.4],
        [1.35, 0.55, 0.25, 0.2, 0.2, 3.4],
        [1.75, 1.0, 0.6, 0.45, 0.45, 1.9],
        [1.4, 1.05, 0.85, 0.7, 0.7, 1.5],
    ]
)[:, PLACE_IN_SUIT]
_HABIT_AT = np.array([np.interp(range(64), _NTH, kind) for kind in _HABITS.T])


def blank_odds(view: View) -> Record:
    """With what follows from the rules and the tiles in sight alone."""
    odds = record(ODDS)
    unseen, held = np.array(view.unseen()), np.frombuffer(bytes(view.hand.counts), np.uint8)
    gained = np.maximum(_HELD - held[:, None], 0)
    odds.left = np.maximum(unseen[:, None] - gained, 0) / np.maximum(unseen, 1)[:, None]
    tiles_left = view.live - 4 * (_ROUND - 1)
    odds.draws = (tiles_left >= 4) & (view.live > 0)
    odds.turns = np.clip(tiles_left, 0, 3) * (_ROUND > 0)
    odds.swapping_barred, odds.haste = view.rules.swapping_barred, _HASTE
    return odds


def set_chances(odds: Record, wall: Array, discards: Array) -> None:
    """`wall` is by kind, and `discards` by other seat (the next one first), kind and round."""
    has_turn = odds.turns > np.arange(3)[:, None]
    discards = discards * has_turn[:, None]
    odds.comes[DRAW] = wall[:, None] * odds.draws
    odds.comes[PONG] = discards.sum(0)
    odds.comes[CHI] = discards[2]
    odds.usually = odds.comes[:, :, 1:4].mean(2)


def odds_of_winning(view: View) -> Record:
    """A win counts 1, nothing costs anything, and the others play like any decent player."""
    odds = blank_odds(view)
    unseen = np.array(view.unseen())
    turn = (sum(map(len, view.discards)) + sum(map(len, view.melds))) / 4 + _ROUND
    discards = unseen[:, None] * _HABIT_AT[:, np.round(turn).astype(int)]
    set_chances(odds, unseen / unseen.sum(), (discards / discards.sum(0))[None])
    odds.lasts = (1 - np.clip((turn - 5) * 0.018, 0, 0.14)) ** odds.turns
    odds.per_win = 1
    return odds
