"""Guesses at the tai of a hand that is not complete yet."""

from rules.tiles import KINDS
from seats.search.compiled import Array, Record, kernel
from seats.search.model import CLAIMED, EVERY_KIND, HAS_TRIPLET, MELDED, NONE, SUIT_BITS, WANTED
from seats.search.shapes import FIRST_HONOUR, NUMBERS, lowest, shanten, useful_kinds
from seats.search.tai import IF_FLOWERS, IF_HONOURS, ROW, kongs_of, total_of, winning_tai

_HALF_FLUSH, _ALL_RUNS, _CONCEALED, _SELF_DRAWN, _PLAIN, _OPEN_KONG, _HIDDEN_KONG, _DECLARED = map(
    ROW.__getitem__, ("湊一色", "平胡", "門清", "自摸", "無字無花", "明槓", "暗槓", "報聽")
)
_STAYS_CONCEALED = 0.55
"""The chance that a concealed hand gets a step nearer without a claim."""
_DECLARES = 0.7
"""The share of wins that have 報聽, where it is a choice."""
_WINDFALL, _ONE_MORE, _DRAWN_SHARE = 0.3, 0.3, 0.4
"""The tai that the wait brings, the chance of finding one more, and the share of self-draws."""


@kernel
def _uncapped_likely_tai(odds: Record, hand: Array, away: int) -> float:
    values, barred = odds.house.tai, odds.house.barred
    tai = float(odds.flower_tai)
    for tile in range(FIRST_HONOUR, KINDS):
        held = 3 if hand[MELDED] >> tile - FIRST_HONOUR & 1 else min(hand[tile], 3)
        share = 1.0 if held == 3 else (0.0, 0.03 * away, 0.5)[held] * (odds.left[tile, held] > 0)
        tai += share * odds.honour_tai[tile]
    has_honours = hand[NUMBERS + 3] > 0 or hand[MELDED] >> SUIT_BITS & 8 > 0
    bars = barred[IF_HONOURS] * has_honours | barred[IF_FLOWERS] * odds.has_flowers
    if hand[WANTED] != EVERY_KIND:
        tai += values[_HALF_FLUSH]
    elif not (hand[MELDED] & HAS_TRIPLET or bars >> _ALL_RUNS & 1):
        tai += 0.2 * values[_ALL_RUNS]
    if not hand[CLAIMED]:
        tai += _STAYS_CONCEALED**away * (values[_CONCEALED] + values[_SELF_DRAWN] / 2)
    if values[_PLAIN] and not (has_honours or odds.has_flowers):
        tai += total_of(odds, odds.sure | 1 << _PLAIN, 0, 0, (0, 0)) - odds.flower_tai
    kongs = kongs_of(hand)
    tai += kongs[0] * values[_OPEN_KONG] + kongs[1] * values[_HIDDEN_KONG]
    return float(tai + (odds.will_declare + _DECLARES * odds.may_declare) * values[_DECLARED])


@kernel
def likely_tai(odds: Record, hand: Array, away: int) -> float:
    """What a hand that is not ready will probably have, if it wins."""
    tai = max(_uncapped_likely_tai(odds, hand, away), float(odds.least_tai))
    return min(tai, float(odds.most_tai))


@kernel
def chance_of_enough(odds: Record, hand: Array, away: int) -> float:
    """Roughly, that a hand which is not ready will have the rules' minimum once it is complete."""
    short = odds.least_tai - _uncapped_likely_tai(odds, hand, away) - _WINDFALL
    if_drawn = _ONE_MORE ** max(short - odds.house.tai[_SELF_DRAWN], 0.0)
    return float(_DRAWN_SHARE * if_drawn + (1 - _DRAWN_SHARE) * _ONE_MORE ** max(short, 0.0))


@kernel
def share_with_enough(t: Record, odds: Record, hand: Array) -> float:
    """Of the ways to complete any hand, about the share that has the rules' minimum."""
    away = shanten(t, hand)
    if away:
        return chance_of_enough(odds, hand, away)
    waits = rest = useful_kinds(t, hand)
    enough = kinds = 0.0
    while rest:
        given, drawn = winning_tai(odds, hand, lowest(rest), waits)
        rest &= rest - 1
        enough += (1 - _DRAWN_SHARE) * (given != NONE) + _DRAWN_SHARE * (drawn != NONE)
        kinds += 1
    return enough / max(kinds, 1.0)
