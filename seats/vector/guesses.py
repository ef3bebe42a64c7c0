"""Guesses at what each seat will discard and claim, for the critic.

They decide nothing in play. Where one is wrong, less luck is taken out, and no bias is put in.
"""

import numpy as np

from rules.tiles import COPIES, KINDS
from seats.search.compiled import Array, Record, kernel, large_kernel
from seats.search.counts import Counts, counts_in, one_less, one_more
from seats.search.discards import lone_kinds, nearest_discards, outermost, partners, widest
from seats.search.model import (
    DECLARED,
    FIELDS,
    HONOURS,
    MELDED,
    NONE,
    TERMINALS,
    copy,
    ending_runs,
    key_of,
    neighbours,
)
from seats.search.shapes import (
    SIZE,
    change,
    count_of,
    lowest,
    shanten,
    spare_kinds,
    useful_kinds,
)
from seats.search.tai import set_seat, winning_tai
from seats.vector.bots import EFFICIENT, GREEDY
from seats.vector.play import CHIS_ON, FIRST_CHI, PARTNERS
from seats.vector.state import DISCARDS, IS_DEAD, MELDED_TILES

AIMLESS, OTHER = 2, 3
"""Styles of play, after `GREEDY` and `EFFICIENT`."""
FAR = 3
"""From this shanten on, a rough guess at a discard is enough."""

_SUMMARY = np.dtype(
    [
        *((name, "i8") for name in ("key", "away", "style", "usual_tai")),
        ("hand", "i4", FIELDS),
        # Sets of kinds. `next_out` is those among which its next discard probably is.
        *((name, "i8") for name in ("useful", "pairs", "runs", "near", "spare", "next_out")),
        # The `Counts` of its hand, and of what it cannot see.
        *((name, "i8", 3) for name in ("held", "unseen")),
        # [self-drawn]: the kinds that win, and [kind] with how many tai.
        ("wins", "i8", 2),
        ("tai", "u1", (2, KINDS)),
    ],
    align=True,
)
NOTES = np.dtype(
    [
        # What was worked out of each hand, kept until it changes, and then of what each might be.
        ("seats", _SUMMARY, 8),
        # Copies that are not on the table, and room to work in.
        ("left", "i4", KINDS),
        ("room", "i4", KINDS),
    ],
    align=True,
)


@large_kernel
def count_left(s: Record, notes: Record) -> None:
    kongs = 0
    for seat in range(4):
        kongs |= s.seats[seat].hidden_kongs
    for tile in range(KINDS):
        notes.left[tile] = COPIES * (1 - (kongs >> tile & 1))
    for seat in range(4):
        planes = s.seats[seat].planes
        for tile in range(KINDS):
            notes.left[tile] -= planes[DISCARDS + tile] + planes[MELDED_TILES + tile]


@large_kernel
def unseen_by(notes: Record, hand: Array) -> Counts:
    for tile in range(KINDS):
        notes.room[tile] = notes.left[tile] - hand[tile]
    return counts_in(notes.room)


@kernel
def keep(counts: Counts, field: Array) -> None:
    field[0], field[1], field[2] = counts


@kernel
def kept(field: Array) -> Counts:
    return int(field[0]), int(field[1]), int(field[2])


@large_kernel
def likely_discard(
    t: Record, hand: Array, held: Counts, unseen: Counts, style: int, barred: int
) -> int:
    kinds = nearest_discards(t, hand, held, barred)
    if style == GREEDY or not kinds & kinds - 1:
        return lowest(outermost(kinds))
    lone, best, least = kinds & lone_kinds(held), NONE, 1 << 30
    if not lone or shanten(t, hand) < FAR:
        return widest(t, hand, held, unseen, kinds)[0]
    while lone:
        tile, lone = lowest(lone), lone & lone - 1
        if partners(tile, unseen) < least:
            best, least = tile, partners(tile, unseen)
    return best


@large_kernel
def _read_shape(t: Record, hand: Array, counts: Counts, style: int, summary: Record) -> None:
    held, spare = counts[0] | counts[1] | counts[2], spare_kinds(t, hand)
    summary.away, summary.useful, summary.spare = shanten(t, hand), useful_kinds(t, hand), spare
    summary.pairs, summary.runs = counts[1] | counts[2], ending_runs(held)
    summary.near, summary.style = held | neighbours(held), style
    keep(counts, summary.held)
    if style == GREEDY:
        first = outermost(spare)
        summary.next_out = first & -first
    else:
        summary.next_out = outermost(spare & lone_kinds(counts)) or spare


@large_kernel
def summarise(t: Record, odds: Record, s: Record, own: Record, style: int, summary: Record) -> None:
    cannot_win = int(own.missed_win or own.facts[IS_DEAD] != 0)
    key = key_of(own.hand, own.flowers << 3 | style << 1 | cannot_win)
    if key == summary.key:
        return
    summary.key, style = key, AIMLESS if own.hand[MELDED] & DECLARED else style
    _read_shape(t, own.hand, counts_in(own.hand), style, summary)
    copy(own.hand, summary.hand)
    summary.wins[0] = summary.wins[1] = 0
    waits = 0 if summary.away or cannot_win else summary.useful
    set_seat(odds, own.flowers, own.wind, s.round_wind)
    while waits:
        tile, waits = lowest(waits), waits & waits - 1
        for is_drawn, tai in enumerate(winning_tai(odds, own.hand, tile, summary.useful)):
            summary.tai[is_drawn, tile] = min(max(tai, 0), 255)
            summary.wins[is_drawn] |= int(tai != NONE) << tile


@kernel
def claimable(summary: Record, is_next: bool) -> int:
    """The kinds that it has the tiles to claim."""
    return 0 if summary.style == AIMLESS else int(summary.pairs | summary.runs * is_next)


@kernel
def share(kinds: int, others: int) -> float:
    return count_of(kinds & others) / count_of(others) if kinds & others else 0.0


@kernel
def soon(kinds: int, summary: Record) -> float:
    """0 unless the seat can spare one of these, and more the sooner that it will throw one."""
    kinds &= summary.spare
    if not kinds or summary.style != GREEDY:
        return 1.0 if kinds else 0.0
    first = 1 << lowest(outermost(kinds))
    earlier = 0 if first & HONOURS else HONOURS if first & TERMINALS else HONOURS | TERMINALS
    alike = HONOURS if first & HONOURS else TERMINALS if first & TERMINALS else -1
    return 2 / (1 + count_of(summary.spare & (earlier | alike & first - 1)))


@large_kernel
def draw(t: Record, before: Record, tile: int, after: Record) -> int:
    """The seat's likely discard once it has the tile. If that is another, `after` is its hand."""
    is_idle = not (before.near | before.useful) >> tile & 1
    if is_idle and before.style != GREEDY:
        is_idle = not before.spare & lone_kinds(kept(before.held))
    elif is_idle:
        is_idle = lowest(outermost(before.spare | 1 << tile)) == tile
    if before.style == AIMLESS or is_idle:
        return tile
    copy(before.hand, after.hand)
    change(after.hand, tile, 1)
    held, unseen = one_more(kept(before.held), tile), one_less(kept(before.unseen), tile)
    return _discard(t, before, held, unseen, tile, after)


@large_kernel
def claim(t: Record, before: Record, tile: int, may_chi: bool, after: Record) -> int:
    """Its likely discard once it has claimed the tile, or NONE if it would not."""
    one, other = _partners_for(t, before.hand, tile, may_chi, before)
    if one == NONE:
        return NONE
    copy(before.hand, after.hand)
    change(after.hand, one, -1)
    change(after.hand, other, -1)
    held = one_less(one_less(kept(before.held), one), other)
    return _discard(t, before, held, kept(before.unseen), NONE, after)


@large_kernel
def _discard(
    t: Record, before: Record, held: Counts, unseen: Counts, drawn: int, after: Record
) -> int:
    thrown = likely_discard(t, after.hand, held, unseen, before.style, 0)
    if thrown != drawn:
        change(after.hand, thrown, -1)
        _read_shape(t, after.hand, one_less(held, thrown), before.style, after)
        keep(unseen, after.unseen)
        after.wins[0] = after.useful * (after.away == 0)
    return thrown


@kernel
def _partners_for(
    t: Record, hand: Array, tile: int, may_chi: bool, summary: Record
) -> tuple[int, int]:
    """The two with which the seat would meld the tile, or NONE. Only `greedy` needs no gain."""
    best, least = (NONE, NONE), summary.away + (summary.style == GREEDY)
    for which in range(-1, 3 * may_chi):
        chi, one, other = CHIS_ON[tile, max(which, 0)] - FIRST_CHI, tile, tile
        if which >= 0:
            one, other = PARTNERS[max(chi, 0), 0], PARTNERS[max(chi, 0), 1]
        if (
            (which < 0 or chi >= 0)
            and hand[one]
            and hand[other] > (one == other)
            and hand[SIZE] > 2
        ):
            change(hand, one, -1)
            change(hand, other, -1)
            away = max(shanten(t, hand), 0)
            change(hand, one, 1)
            change(hand, other, 1)
            if away < least:
                best, least = (one, other), away if which >= 0 else NONE
    return best


@kernel
def learn_style(t: Record, s: Record, notes: Record, tile: int, misses: Array) -> int:
    """The style of the seat that is about to discard this tile. `misses` are its own, by style.

    Only this hand's discards count, so nothing later leaks.
    """
    hand = s.seats[s.turn].hand
    count_left(s, notes)
    held, unseen = counts_in(hand), unseen_by(notes, hand)
    for style in range(AIMLESS):
        misses[style] += likely_discard(t, hand, held, unseen, style, 0) != tile
    misses[AIMLESS] += 1 - (spare_kinds(t, hand) >> tile & 1)
    if misses[AIMLESS] >= 3:
        return AIMLESS
    if misses[GREEDY] == 0 and misses[EFFICIENT] > 0:
        return GREEDY
    return EFFICIENT if misses[EFFICIENT] < 2 else OTHER
