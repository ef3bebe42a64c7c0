"""What a critic that sees all four hands is told of a table. It never sees the order of the wall.

A `POSITION` is the table before the latest draw, with the seats in order from the one whose turn it
is. The draw itself comes as a `SURPRISE`.
"""

from rules.tiles import KINDS, RANKS
from seats.search.compiled import Array, Record, floats, kernel, large_kernel
from seats.search.counts import LOG_OF, Counts, among, counts_in
from seats.search.model import (
    CLAIMED,
    HONOURS,
    MELDED,
    NONE,
    SUIT_BITS,
)
from seats.search.shapes import (
    FIRST_HONOUR,
    SUIT_MASK,
    change,
    count_of,
    lowest,
)
from seats.vector.endings import payment
from seats.vector.guesses import (
    claimable,
    count_left,
    keep,
    kept,
    likely_discard,
    share,
    soon,
    summarise,
    unseen_by,
)
from seats.vector.state import N_OWN_FLOWERS
from seats.vector.surprises import add_draw, honour_tai

_PAIR = floats("deals_in_next may_deal_in will_deal_in feeds_next may_feed will_feed")
_SEAT = floats(
    "deals melds concealed tai tai_pairs flush pairs near pongs chis honours spare log_width"
    " given drawn is_asked wins_offer claims_offer",
    style=4, away=5, width=3, others=(_PAIR, 3),
)  # fmt: skip
POSITION = floats("has_offer has_discarded", live=4, seats=(_SEAT, 4))


@kernel
def describe_all(
    t: Record,
    odds: Record,
    terms: Record,
    tables: Array,
    notes: Array,
    styles: Array,
    which: Array,
    positions: Array,
    surprises: Array,
) -> None:
    for row, n in enumerate(which):
        describe(t, odds, terms, tables[n], notes[n], styles[n], positions[row], surprises[row])


@large_kernel
def describe(
    t: Record,
    odds: Record,
    terms: Record,
    s: Record,
    notes: Record,
    styles: Array,
    position: Record,
    surprise: Record,
) -> None:
    """The two rows must hold zeros. After a claim, the likely discard is taken to be on offer."""
    hand, offer, extra = s.seats[s.turn].hand, s.offer, s.drawn
    count_left(s, notes)
    if offer == NONE and extra == NONE:
        held, unseen = counts_in(hand), unseen_by(notes, hand)
        offer = extra = likely_discard(t, hand, held, unseen, styles[s.turn], s.barred)
        notes.left[offer] -= 1
    if extra != NONE:
        change(hand, extra, -1)
    for seat in range(4):
        summarise(t, odds, s, s.seats[seat], styles[seat], notes.seats[seat])
        keep(unseen_by(notes, s.seats[seat].hand), notes.seats[seat].unseen)
    for seat in range(4):
        for tile in range(KINDS):
            notes.left[tile] -= s.seats[seat].hand[tile]
    wall = counts_in(notes.left)
    for place in range(4):
        seat, row = (s.turn + place) % 4, position.seats[place]
        row.style[styles[seat]] = 1
        _describe_seat(terms, s, notes, wall, seat, offer, row)
    position.has_offer, position.has_discarded = offer != NONE, s.offer != NONE
    live = position.live
    live[0], live[1] = s.live / 30 - 1, max(1 - s.live / 16, 0)
    live[2], live[3] = max(1 - s.live / 5, 0), s.live == 0
    for tile in range(KINDS * (offer == NONE)):
        if notes.left[tile]:
            weight = (tile == extra) - notes.left[tile] / among(-1, wall)
            add_draw(t, terms, s, notes, wall, tile, weight, surprise)
    if extra != NONE:
        change(hand, extra, 1)


@large_kernel
def _describe_seat(
    terms: Record, s: Record, notes: Record, wall: Counts, seat: int, offer: int, row: Record
) -> None:
    own, summary, held = s.seats[seat], notes.seats[seat], kept(notes.seats[seat].held)
    hand, useful, width = own.hand, summary.useful, among(summary.useful, wall)
    scale, triplets = 5 / max(among(-1, wall), 1), held[0] & held[1] | held[2]
    row.away[min(summary.away, 4)], row.width[min(summary.away, 2)] = 1, width * scale
    row.deals, row.is_asked, row.log_width = seat == s.dealer, seat == s.asked, LOG_OF[width] - 2
    row.melds, row.concealed = hand[CLAIMED] / 3, hand[CLAIMED] == 0
    melded = (int(hand[MELDED]) & (1 << SUIT_BITS) - 1) << FIRST_HONOUR
    tai = own.facts[N_OWN_FLOWERS] + honour_tai(s, own, triplets | melded)
    row.tai, summary.usual_tai = tai / 2, tai + 1
    row.tai_pairs = honour_tai(s, own, summary.pairs & ~triplets)
    row.pairs, row.spare = count_of(summary.pairs) / 3, count_of(summary.spare) / 4
    row.near, row.honours = among(summary.near, wall) * scale - 3.5, count_of(useful & HONOURS)
    row.pongs = 3 * among(useful & summary.pairs, wall) * scale
    row.chis = among(useful & summary.runs, wall) * scale
    for suit in range(3):
        if not hand[MELDED] >> SUIT_BITS & 7 & ~(1 << suit):
            strays = among(~(HONOURS | SUIT_MASK << suit * RANKS), held)
            row.flush = max(row.flush, 1 - strays / 5)
    waits = summary.wins[1]
    while waits:
        tile, waits = lowest(waits), waits & waits - 1
        row.drawn += (
            notes.left[tile]
            * scale
            * _in_usual_wins(terms, s, seat, NONE, summary.tai[1, tile])
            / 2
        )
        row.given += summary.tai[0, tile] / count_of(useful) / 2
    for step in range(1, 4):
        giver = (seat + step) % 4
        other, pair, wins = notes.seats[giver], row.others[step - 1], summary.wins[0]
        fed = useful & claimable(summary, step == 3) * (summary.away > 0)
        pair.deals_in_next, pair.feeds_next = (
            share(wins, other.next_out),
            share(fed, other.next_out),
        )
        pair.may_deal_in, pair.may_feed = soon(wins, other), soon(fed, other)
        pair.will_deal_in = 2 * among(wins & ~other.useful, wall) * scale
        pair.will_feed = among(fed & ~other.useful, wall) * scale
        if offer != NONE and giver == s.turn:
            row.claims_offer = fed >> offer & 1
            if wins >> offer & 1:
                row.wins_offer = _in_usual_wins(terms, s, seat, giver, summary.tai[0, offer])


@large_kernel
def _in_usual_wins(terms: Record, s: Record, winner: int, payer: int, tai: int) -> float:
    """`payer` is NONE for a self-draw."""
    points = 0
    for seat in range(4):
        if seat != winner and (payer == NONE) | (payer == seat):
            points += payment(terms, s, winner, seat, tai)
    return float(points / terms.usual_win)
