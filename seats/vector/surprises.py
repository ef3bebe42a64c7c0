"""What a draw leads to, less the mean of the same over every tile that could have come.

So each number of a `SURPRISE` has a mean of zero. Seats are in order from the one that draws.
"""

from seats.search.compiled import Record, floats, kernel, large_kernel
from seats.search.counts import LOG_OF, Counts, among
from seats.search.model import NONE
from seats.search.shapes import FIRST_DRAGON, FIRST_HONOUR, count_of
from seats.vector.bots import GREEDY
from seats.vector.endings import payment
from seats.vector.guesses import FAR, claim, claimable, draw, share, soon

_SEAT = floats(
    "gain lacks claims draws_next changes nearer nearer_width wider wait pongs chis tai pairs near"
    " feeds_next deals_in_next may_deal_in waits_soon",
    waits_next=3,
)
SURPRISE = floats("ends", seats=(_SEAT, 4))

_MOST_CLAIMS = 4


@large_kernel
def add_draw(
    t: Record,
    terms: Record,
    s: Record,
    notes: Record,
    wall: Counts,
    tile: int,
    weight: float,
    row: Record,
) -> None:
    """Add what probably follows if this tile is drawn, up to the next draw."""
    giver, drawer = s.turn, notes.seats[s.turn]
    if drawer.wins[1] >> tile & 1:
        _add_win(terms, s, giver, NONE, drawer.tai[1, tile], weight, row)
        return
    thrown = draw(t, drawer, tile, notes.seats[4 + giver])
    changed, claimants = int(thrown != tile) << giver, 0
    for claims in range(_MOST_CLAIMS + 1):
        for step in range(1, 4):
            seat = (giver + step) % 4
            if _latest(notes, seat, changed).wins[0] >> thrown & 1:
                known = notes.seats[seat]
                tai = known.tai[0, thrown] if known.wins[0] >> thrown & 1 else known.usual_tai
                _add_win(terms, s, seat, giver, tai, weight, row)
                return
        if claims == _MOST_CLAIMS or not s.live:
            break
        seat, thrown = _claim_of(t, notes, giver, thrown, changed)
        if seat == NONE:
            break
        giver, changed, claimants = seat, changed | 1 << seat, claimants | 1 << seat
    row.seats[(giver + 1 - s.turn) % 4].draws_next += weight
    for place in range(4):
        seat, own = (s.turn + place) % 4, row.seats[place]
        if changed >> seat & 1:
            own.claims += weight * (claimants >> seat & 1)
            _add_change(s, notes, wall, seat, changed, weight, own)
        elif notes.seats[seat].useful >> tile & 1:
            own.lacks += 4 * weight / among(notes.seats[seat].useful, wall)


@kernel
def _latest(notes: Record, seat: int, changed: int) -> Record:
    return notes.seats[seat + 4 * (changed >> seat & 1)]


@kernel
def _claim_of(t: Record, notes: Record, giver: int, tile: int, changed: int) -> tuple[int, int]:
    """Who would claim the tile, or NONE, and its discard."""
    for step in range(3, 0, -1):  # a pong comes before a chi
        seat = (giver + step) % 4
        own = _latest(notes, seat, changed)
        is_wanted = own.style == GREEDY or (own.away > 0 and own.useful >> tile & 1 != 0)
        if is_wanted and claimable(own, step == 1) >> tile & 1:
            thrown = claim(t, own, tile, step == 1, notes.seats[4 + seat])
            if thrown != NONE:
                return seat, thrown
    return NONE, NONE


@large_kernel
def _add_win(
    terms: Record, s: Record, winner: int, only: int, tai: int, weight: float, row: Record
) -> None:
    row.ends += weight
    for payer in range(4):
        if payer != winner and (only == NONE) | (only == payer):
            paid = weight * payment(terms, s, winner, payer, tai) / terms.usual_win
            row.seats[(winner - s.turn) % 4].gain += paid
            row.seats[(payer - s.turn) % 4].gain -= paid


@large_kernel
def _add_change(
    s: Record, notes: Record, wall: Counts, seat: int, changed: int, weight: float, row: Record
) -> None:
    before, after = notes.seats[seat], notes.seats[4 + seat]
    width, old_width = LOG_OF[among(after.useful, wall)], LOG_OF[among(before.useful, wall)]
    row.changes += weight
    if after.away < before.away:
        row.nearer += weight * (before.away - after.away)
        row.nearer_width += weight * (width - _usual_log_width(after.away))
    else:
        row.wider += weight * (width - old_width)
    _add_standing(s, notes, wall, seat, after, changed, weight, row)
    _add_standing(s, notes, wall, seat, before, 0, -weight, row)


@large_kernel
def _add_standing(
    s: Record,
    notes: Record,
    wall: Counts,
    seat: int,
    own: Record,
    changed: int,
    weight: float,
    row: Record,
) -> None:
    waits, useful = own.wins[0], own.useful * (own.away > 0)
    row.wait += weight * among(waits, wall) / 3
    row.pongs += weight * among(useful & own.pairs, wall) / 3
    row.chis += weight * among(useful & own.runs, wall) / 5
    row.pairs += weight * count_of(own.pairs)
    row.near += weight * count_of(own.near) / 3
    triplets = own.held[0] & own.held[1]
    row.tai += (
        weight
        * (honour_tai(s, s.seats[seat], own.pairs) + honour_tai(s, s.seats[seat], triplets))
        / 2
    )
    for step in range(1, 4):
        other = _latest(notes, (seat + step) % 4, changed)
        row.waits_next[step - 1] += weight * share(waits, other.next_out)
        row.waits_soon += weight * soon(waits, other)
        row.feeds_next += weight * share(useful & claimable(own, step == 3), other.next_out)
        row.deals_in_next += weight * share(other.wins[0], own.next_out)
        row.may_deal_in += weight * soon(other.wins[0], own)


@kernel
def _usual_log_width(away: int) -> float:
    return 1.4 + 0.5 * min(away, FAR)


@kernel
def honour_tai(s: Record, own: Record, kinds: int) -> int:
    """The tai of a triplet of each."""
    winds = (kinds >> FIRST_HONOUR + own.wind & 1) + (kinds >> FIRST_HONOUR + s.round_wind & 1)
    return int(count_of(kinds >> FIRST_DRAGON) + winds)
