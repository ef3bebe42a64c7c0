"""The odds in points: what a win gains, what each discard risks, and what waiting costs."""

import numpy as np

from rules import Rules, View
from rules.chairs import FOLLOWERS
from rules.scoring.payments import dealer_tai, price
from rules.scoring.scorer import tai_values
from rules.tiles import KINDS
from seats.search.compiled import Array, Record
from seats.search.odds import ANY_TILE, IDLE_CARE, ROUNDS, blank_odds, odds_of_winning, set_chances
from seats.search.opponent_model import HORIZONS, TURNS_AHEAD, Forecast, read
from seats.search.tai import set_tai

_ROUND = np.arange(ROUNDS)
_TURN_BEFORE = np.clip(_ROUND - 1, 0, TURNS_AHEAD - 1)
_HORIZON = np.array(HORIZONS)[_TURN_BEFORE]

_DRAWS_A_WIN = 0.056
_IS_GIVEN_A_WIN = 0.047
"""A ready seat's chances on each draw, and on each discard of a third seat."""
_USUAL_TAI, _TAI_FOR_DRAWING = 2, 1.2
_READING_HOLDS = 0.8**_ROUND
"""How much of what is read of one seat's waits is still true of it after so many rounds."""
_FEEDING = 0.25
"""In tai: what it costs to let another seat get nearer by a claim."""
_FOLDING_CARE = 0.3
"""The most of an ordinary discard's danger that a seat which has given up must take."""


def odds_in_wins(view: View) -> Record:
    """Tai count only in that a win must have the rules' minimum."""
    odds = odds_of_winning(view)
    if view.rules.min_tai:
        set_tai(odds, view)
        odds.will_declare = view.rules.declaring_ready
    return odds


def odds_in_points(view: View) -> Record:
    odds, others, rules = blank_odds(view), read(view), view.rules
    wall = np.array(view.unseen()) * np.maximum(1 - others.holds.sum(0), 0.05)
    wall /= wall.sum()
    set_chances(odds, wall, others.discards[..., _HORIZON])
    set_tai(odds, view)

    base = _base_prices(view)
    if not view.dead_hands[view.seat]:
        odds.per_win, odds.per_tai = (base.mean(), base.sum()), (rules.per_tai, 3 * rules.per_tai)
        _set_cap(odds, view)
    odds.may_declare = rules.declaring_ready
    declared = np.array([view.declared[other] for other in FOLLOWERS[view.seat]])
    tai = (others.tai + declared * np.float32(tai_values(rules)["報聽"])).clip(rules.min_tai, None)
    prices = base + rules.per_tai * tai.clip(None, rules.cap)
    if rules.cap_on != "hand":
        prices = prices.clip(None, price(rules.cap, rules))

    at_their_turn = others.ready[:, _TURN_BEFORE] * odds.turns / 3
    odds.lasts = (1 - at_their_turn * (_DRAWS_A_WIN + 2 * _IS_GIVEN_A_WIN)).prod(0)
    draws_first = at_their_turn * _DRAWS_A_WIN * (1 + odds.lasts) / 2
    odds.toll = (prices + rules.per_tai * _TAI_FOR_DRAWING) @ draws_first
    _set_dangers(odds, others, prices, wall, tai_in_points(rules))
    _set_folding(odds, view)
    return odds


def tai_in_points(rules: Rules) -> float:
    """The unit of the costs that are tuned in tai. It counts the base in, so any stakes fit."""
    return rules.base / 4 + rules.per_tai / 2


def usual_win(rules: Rules) -> int:
    """The unit of what is learned, so that it fits any stakes."""
    return max(price(_USUAL_TAI, rules), 1)


def _base_prices(view: View) -> Array:
    """What passes between this seat and each other for a win with no tai but the dealer's."""
    for_dealer = view.rules.per_tai * sum(dealer_tai(view.streak, view.rules).values())
    is_dealer_in = [view.dealer in (view.seat, other) for other in FOLLOWERS[view.seat]]
    return np.array([view.rules.base + for_dealer * is_in for is_in in is_dealer_in])


def _set_cap(odds: Record, view: View) -> None:
    """A cap on the payment counts the dealer's tai too, in each payment that has them."""
    rules, payments = view.rules, 3 if view.seat is view.dealer else 1
    if rules.cap_on != "hand":
        odds.room = rules.cap - sum(dealer_tai(view.streak, rules).values())
        odds.per_excess = rules.per_tai * payments / 3, rules.per_tai * payments


def _set_dangers(odds: Record, others: Forecast, prices: Array, wall: Array, tai: float) -> None:
    if_ready = others.waits / np.maximum(others.ready[:, :1], 1e-12)
    usual = if_ready.mean(0)[:, None]
    ready = others.ready[:, None, np.minimum(_ROUND, TURNS_AHEAD)]
    risks = ready * (usual + (if_ready[..., None] - usual) * _READING_HOLDS)
    risk = 1 - (1 - risks).prod(0)
    cost = (prices[:, None, None] * risks).sum(0) * risk / np.maximum(risks.sum(0), 1e-12)
    cost += _FEEDING * tai * others.claims.sum(0)[:, None]
    odds.risk[:KINDS], odds.cost[:KINDS] = risk, cost
    odds.risk[ANY_TILE], odds.cost[ANY_TILE] = IDLE_CARE * wall @ risk, IDLE_CARE * wall @ cost


def _set_folding(odds: Record, view: View) -> None:
    """A seat that has given up throws its safest tiles in turn."""
    counts = list(view.hand.counts)
    shares = np.sort(np.repeat(odds.cost[:KINDS, 1], counts)) / max(odds.cost[ANY_TILE, 1], 1e-12)
    share = np.minimum(shares[np.minimum(_ROUND, len(shares) - 1)], _FOLDING_CARE)
    risks, costs = share * odds.risk[ANY_TILE], share * odds.cost[ANY_TILE]
    rounds = zip(
        *(a[::-1].tolist() for a in (odds.draws, risks, costs, odds.lasts, odds.toll)), strict=True
    )
    later, fold = 0.0, []
    for draws, risk, cost, lasts, toll in rounds:
        fold.append(later * (1 - risk) - cost if draws else later)
        later = lasts * fold[-1] - toll
    odds.fold = fold[::-1]
