"""Who pays what when a hand is won, as `rules.endings` and `rules.scoring.payments` have it."""

from seats.search.compiled import Record, kernel
from seats.search.model import NONE
from seats.search.shapes import change
from seats.search.tai import exact_tai, rows_named, set_seat
from seats.vector.state import IS_DEAD, N_FLOWERS, REPLACEMENT

_ROBBED, _ON_REPLACEMENT, _LAST_TILE, _LAST_DISCARD, _HEAVENLY, _EARTHLY, _HUMAN = map(
    rows_named, ("搶槓", "槓上開花", "海底撈月", "河底撈魚", "天胡", "地胡", "人胡")
)


@kernel
def end_by_wins(odds: Record, terms: Record, s: Record, winners: int) -> None:
    """On the offer, or else self-drawn."""
    is_drawn = s.offer == NONE
    tile = s.drawn if is_drawn else s.offer
    for seat in range(4):
        if not winners >> seat & 1:
            continue
        own = s.seats[seat]
        rows, is_first = own.frozen, int(not (own.has_discarded or s.any_melds))
        if is_drawn:
            rows |= _ON_REPLACEMENT * int(s.origin >= REPLACEMENT) | _LAST_TILE * int(s.live == 0)
            rows |= (_HEAVENLY if seat == s.dealer else _EARTHLY) * is_first
        else:
            rows |= (_ROBBED if s.robbing else _LAST_DISCARD * int(s.live == 0)) | _HUMAN * is_first
            change(own.hand, tile, 1)
        set_seat(odds, own.flowers, own.wind, s.round_wind)
        tai = exact_tai(odds, own.hand, tile, own.waits == 1 << tile, rows)[int(is_drawn)]
        _pay(terms, s, seat, NONE if is_drawn else s.turn, tai)


@kernel
def end_by_flowers(terms: Record, s: Record) -> bool:
    """End the hand if the flowers on the table make a win."""
    winner = payer = NONE
    for seat in range(4):
        held = s.seats[seat].facts[N_FLOWERS]
        winner, payer = seat if held >= 7 else winner, seat if held == 1 else payer
    if winner == NONE or s.seats[winner].facts[IS_DEAD]:
        return False
    if payer != NONE:
        _pay(terms, s, winner, payer, terms.flower_tai[0])
    elif s.seats[winner].facts[N_FLOWERS] == 8:
        in_opening = not (s.seats[s.dealer].has_discarded or s.any_melds)
        _pay(terms, s, winner, NONE, terms.flower_tai[1 + int(in_opening)])
    return bool(s.over)


@kernel
def _pay(terms: Record, s: Record, winner: int, only: int, tai: int) -> None:
    for payer in range(4):
        if payer != winner and only in (NONE, payer):
            points = payment(terms, s, winner, payer, tai)
            s.payments[winner] += points
            s.payments[payer] -= points
            s.winners, s.payers = s.winners | 1 << winner, s.payers | 1 << payer
    s.over = True


@kernel
def payment(terms: Record, s: Record, winner: int, payer: int, tai: int) -> int:
    dealers = terms.dealer_tai + s.streak * terms.streak_tai
    dealers *= (s.dealer == winner) | (s.dealer == payer)
    paid = min(tai + dealers, terms.cap + dealers * terms.cap_on_hand)
    return int(terms.per_win + terms.per_tai * paid)
