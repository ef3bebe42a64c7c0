"""`efficient` and `greedy` at the vector table. A test holds them to the bots, move for move."""

from rules.tiles import COPIES, KINDS
from seats.search.compiled import Array, Record, kernel, large_kernel
from seats.search.counts import Counts, counts_in
from seats.search.discards import merit_of, nearest_discards, outermost, widest
from seats.search.model import NONE
from seats.search.shapes import change, lowest, shanten
from seats.vector.play import (
    CHIS_ON,
    FIRST_CHI,
    FIRST_KONG,
    PARTNERS,
    PASS_ACTION,
    PONG_ACTION,
    SWAPS,
    WIN_ACTION,
    may_kong,
    step,
)
from seats.vector.state import DISCARDS, MAY_CHI, MAY_KONG, MAY_PONG, MAY_WIN, MELDED_TILES

COMPILED = ("greedy", "efficient")
GREEDY, EFFICIENT = range(len(COMPILED))
_NEARER = 1 << 32
"""What a step of shanten adds to a merit."""


@kernel
def choose_all(
    t: Record, terms: Record, tables: Array, which: Array, bot: int, unseen: Array, actions: Array
) -> None:
    """`unseen` is room to work in."""
    for row, n in enumerate(which):
        actions[row] = _choice(t, terms, tables[n], bot, unseen)


@kernel
def play_out_all(
    t: Record, odds: Record, terms: Record, tables: Array, seat: int, first: int, unseen: Array
) -> None:
    """`seat`, unless that is NONE, makes `first` as its next move."""
    for n in range(len(tables)):
        s, due = tables[n], seat
        while not s.over:
            if s.asked == due:
                action, due = first, NONE
            else:
                action = _choice(t, terms, s, EFFICIENT, unseen)
            step(t, odds, terms, s, action)


@large_kernel
def _choice(t: Record, terms: Record, s: Record, bot: int, unseen: Array) -> int:
    own = s.seats[s.asked]
    if s.can_win if s.offer == NONE else own.claims & MAY_WIN != 0:
        return WIN_ACTION
    for tile in range(KINDS):
        unseen[tile] = COPIES * (1 - (own.hidden_kongs >> tile & 1)) - own.hand[tile]
    for seat in range(4):
        planes = s.seats[seat].planes
        for tile in range(KINDS):
            unseen[tile] -= planes[DISCARDS + tile] + planes[MELDED_TILES + tile]
    left = counts_in(unseen)
    return _turn(t, s, own, bot, left) if s.offer == NONE else _claim(t, terms, s, bot, left)


@kernel
def _turn(t: Record, s: Record, own: Record, bot: int, unseen: Counts) -> int:
    """A kong comes before a discard, if it leaves the hand as near."""
    hand, held = own.hand, counts_in(own.hand)
    kongs, best, most = held[2] | own.pongs, NONE, -1
    while kongs:
        tile, kongs = lowest(kongs), kongs & kongs - 1
        if may_kong(s, own, tile):
            away, copies = max(shanten(t, hand), 0), hand[tile]
            change(hand, tile, -copies)
            merit = merit_of(t, hand, counts_in(hand), unseen) if bot == EFFICIENT else 0
            if shanten(t, hand) <= away and merit > most:
                best, most = FIRST_KONG + tile, merit
            change(hand, tile, copies)
    if best != NONE:
        return best
    kinds = nearest_discards(t, hand, held, s.barred)
    return widest(t, hand, held, unseen, kinds)[0] if bot == EFFICIENT else lowest(outermost(kinds))


@kernel
def _claim(t: Record, terms: Record, s: Record, bot: int, unseen: Counts) -> int:
    """The best-ranked kind of claim that brings the hand nearer or, for `greedy`, no further."""
    own, tile = s.seats[s.asked], s.offer
    hand, furthest = own.hand, shanten(t, own.hand) - (bot == EFFICIENT)
    if own.claims & MAY_KONG:
        change(hand, tile, -3)
        away = shanten(t, hand)
        change(hand, tile, 3)
        if away <= furthest:
            return int(FIRST_KONG + tile)
    best, most = PASS_ACTION, -1
    for which in range(-1, 3):
        if best == PONG_ACTION or not own.claims & (MAY_CHI << which if which >= 0 else MAY_PONG):
            continue
        action, one, other, barred = PONG_ACTION, tile, tile, 1 << tile
        if which >= 0:
            action = CHIS_ON[tile, which]
            one, other = PARTNERS[action - FIRST_CHI, 0], PARTNERS[action - FIRST_CHI, 1]
            barred = SWAPS[tile, action - FIRST_CHI]
        change(hand, one, -1)
        change(hand, other, -1)
        held = counts_in(hand)
        kinds = nearest_discards(t, hand, held, barred * terms.swapping_barred)
        change(hand, lowest(kinds), -1)
        spare_steps = furthest - shanten(t, hand)
        change(hand, lowest(kinds), 1)
        if spare_steps >= 0:
            merit = widest(t, hand, held, unseen, kinds)[1] >> 8 if bot == EFFICIENT else 0
            if spare_steps * _NEARER + merit > most:
                best, most = action, spare_steps * _NEARER + merit
        change(hand, one, 1)
        change(hand, other, 1)
    return best
