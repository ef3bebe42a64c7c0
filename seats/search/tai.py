"""What a model hand is worth. It knows the patterns that a seat can steer for."""

from rules import View
from rules.scoring.scorer import tai_values
from rules.tiles import DRAGONS, KINDS, PLANTS, RANKS, SEASONS, SETS, WINDS
from seats.search.compiled import Array, Record, kernel
from seats.search.model import (
    CLAIMED,
    EVERY_KIND,
    HAS_RUN,
    HAS_TRIPLET,
    MELDED,
    SUIT_BITS,
    WANTED,
)
from seats.search.shapes import FIRST_HONOUR, NUMBERS, change, shanten

_PATTERNS = (
    "門清 自摸 不求 獨聽 半求 全求 平胡 對對胡 湊一色 清一色 小三元 大三元 小四喜"
    " 三暗坎 四暗坎 五暗坎"
)
(
    _CONCEALED, _SELF_DRAWN, _CONCEALED_SELF_DRAWN, _SINGLE_WAIT, _MELDED_SELF_DRAWN, _MELDED,
    _ALL_RUNS, _ALL_TRIPLETS, _HALF_FLUSH, _FULL_FLUSH, _LITTLE_DRAGONS, _BIG_DRAGONS, _FOUR_WINDS,
    _THREE_HIDDEN, _FOUR_HIDDEN, _FIVE_HIDDEN,
) = range(16)  # fmt: skip

_FIRST_DRAGON = int(DRAGONS[0])
_STAYS_CONCEALED = 0.55
"""The chance that a concealed hand gets a step nearer without a claim."""


def set_tai(odds: Record, view: View) -> None:
    values, flowers = tai_values(view.rules), set(view.flowers[view.seat])
    odds.pattern_tai = [values[name] for name in _PATTERNS.split()]
    odds.honour_tai[_FIRST_DRAGON:] = values["箭字坎"]
    odds.honour_tai[WINDS[view.seat_wind]] += values["風牌"]
    odds.honour_tai[WINDS[view.round_wind]] += values["風圈"]
    odds.has_flowers = bool(flowers)
    odds.flower_tai = sum(
        values["花槓"]
        if flowers >= set(group)
        else values["花牌"] * (group[view.seat_wind] in flowers)
        for group in (SEASONS, PLANTS)
    )
    odds.concealed_kongs = sum(meld.kind == "concealed_kong" for meld in view.melds[view.seat])


@kernel
def _flush_tai(odds: Record, hand: Array) -> int:
    suits = hand[MELDED] >> SUIT_BITS & 15
    for suit in range(4):
        suits |= int(hand[NUMBERS + suit] > 0) << suit
    if suits & 7 & (suits & 7) - 1:
        return 0
    return int(odds.pattern_tai[_HALF_FLUSH if suits & 8 else _FULL_FLUSH])


@kernel
def _honours_tai(odds: Record, hand: Array) -> int:
    winds = dragons = wind_tai = dragon_tai = 0
    for tile in range(FIRST_HONOUR, KINDS):
        held = 3 if hand[MELDED] >> tile - FIRST_HONOUR & 1 else hand[tile]
        if tile < _FIRST_DRAGON:
            winds, wind_tai = winds + held, wind_tai + (held == 3) * odds.honour_tai[tile]
        else:
            dragons, dragon_tai = dragons + held, dragon_tai + (held == 3) * odds.honour_tai[tile]
    if dragons >= 8:
        dragon_tai = odds.pattern_tai[_LITTLE_DRAGONS if dragons == 8 else _BIG_DRAGONS]
    return int(wind_tai + dragon_tai + (winds >= 11) * odds.pattern_tai[_FOUR_WINDS])


@kernel
def _has_set(t: Record, hand: Array, low: int, step: int) -> bool:
    """Whether a complete hand can be read with this run (step 1) or triplet (step 0)."""
    if hand[low] < 3 - 2 * step or not (hand[low + step] and hand[low + 2 * step]):
        return False
    for place in range(3):
        change(hand, low + place * step, -1)
    has_it = shanten(t, hand) < 0
    for place in range(3):
        change(hand, low + place * step, 1)
    return has_it


@kernel
def winning_tai(t: Record, odds: Record, hand: Array, tile: int, waits: int) -> tuple[int, int]:
    """On a discard and self-drawn, for a ready hand whose `waits` include `tile`."""
    values, claimed = odds.pattern_tai, hand[CLAIMED]
    change(hand, tile, 1)
    triplets = odds.concealed_kongs
    is_all_triplets = not hand[MELDED] & HAS_RUN
    for kind in range(KINDS):
        if hand[kind] >= 3:
            triplets += _has_set(t, hand, kind, 0)
    is_all_triplets &= triplets + claimed == SETS
    rank = tile % RANKS
    is_two_sided = tile < FIRST_HONOUR and (
        (rank < RANKS - 3 and _has_set(t, hand, tile, 1))
        or (rank > 2 and _has_set(t, hand, tile - 2, 1))
    )
    ends_triplet = hand[tile] == 3 and not is_two_sided and _has_set(t, hand, tile, 0)
    either = odds.flower_tai + _flush_tai(odds, hand) + _honours_tai(odds, hand)
    either += is_all_triplets * values[_ALL_TRIPLETS] + (waits == 1 << tile) * values[_SINGLE_WAIT]
    is_plain = not (triplets or hand[MELDED] & HAS_TRIPLET or hand[NUMBERS + 3] or odds.has_flowers)
    change(hand, tile, -1)

    on_discard = either + (is_plain and is_two_sided) * values[_ALL_RUNS]
    on_discard += _hidden_tai(odds, triplets - ends_triplet) + (claimed == SETS) * values[_MELDED]
    drawn = either + _hidden_tai(odds, triplets) + (claimed == SETS) * values[_MELDED_SELF_DRAWN]
    if claimed:
        return on_discard, drawn + values[_SELF_DRAWN]
    return on_discard + values[_CONCEALED], drawn + values[_CONCEALED] + values[
        _CONCEALED_SELF_DRAWN
    ]


@kernel
def _hidden_tai(odds: Record, triplets: int) -> int:
    values = odds.pattern_tai
    if triplets == SETS:
        return int(values[_FIVE_HIDDEN] - values[_CONCEALED] - values[_ALL_TRIPLETS])
    return int(values[_THREE_HIDDEN + triplets - 3]) if triplets >= 3 else 0


@kernel
def likely_tai(odds: Record, hand: Array, away: int) -> float:
    """What a hand that is not ready will probably have, if it wins."""
    values = odds.pattern_tai
    tai = float(odds.flower_tai)
    for tile in range(FIRST_HONOUR, KINDS):
        held = 3 if hand[MELDED] >> tile - FIRST_HONOUR & 1 else min(hand[tile], 3)
        share = 1.0 if held == 3 else (0.0, 0.03 * away, 0.5)[held] * (odds.left[tile, held] > 0)
        tai += share * odds.honour_tai[tile]
    if hand[WANTED] != EVERY_KIND:
        tai += values[_HALF_FLUSH]
    elif not (hand[NUMBERS + 3] or hand[MELDED] & HAS_TRIPLET or odds.has_flowers):
        tai += 0.2 * values[_ALL_RUNS]
    if not hand[CLAIMED]:
        tai += _STAYS_CONCEALED**away * (values[_CONCEALED] + values[_SELF_DRAWN] / 2)
    return tai
