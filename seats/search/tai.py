"""What a model hand is worth. It knows the patterns that a seat can steer for.

It leaves out those that depend on the moment: 搶槓, 槓上開花, 海底撈月, 河底撈魚, 天聽, 地聽, 天胡,
地胡, 人胡 and the flower wins. Of a hand's readings it takes one with many triplets.
"""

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
from seats.search.odds import TAI_ROWS
from seats.search.shapes import FIRST_HONOUR, NUMBERS, SIZE, change, lowest, shanten

_PATTERNS = (
    "門清 自摸 不求 獨聽 半求 全求 平胡 對對胡 湊一色 清一色 小三元 大三元 小四喜"
    " 大四喜 字一色 三暗坎 四暗坎 五暗坎"
)
(
    _CONCEALED, _SELF_DRAWN, _CONCEALED_SELF_DRAWN, _SINGLE_WAIT, _MELDED_SELF_DRAWN, _MELDED,
    _ALL_RUNS, _ALL_TRIPLETS, _HALF_FLUSH, _FULL_FLUSH, _LITTLE_DRAGONS, _BIG_DRAGONS,
    _LITTLE_WINDS, _BIG_WINDS, _ALL_HONOURS, _THREE_HIDDEN, _FOUR_HIDDEN, _FIVE_HIDDEN,
) = range(TAI_ROWS)  # fmt: skip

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
        if values["花槓"] and flowers >= set(group)
        else values["花牌"] * (group[view.seat_wind] in flowers)
        for group in (SEASONS, PLANTS)
    )
    odds.most_tai = view.rules.cap


@kernel
def _suits(hand: Array) -> int:
    """A bit for each of the three, and one for honours."""
    suits = hand[MELDED] >> SUIT_BITS & 15
    for suit in range(4):
        suits |= int(hand[NUMBERS + suit] > 0) << suit
    return int(suits)


@kernel
def _flush_tai(odds: Record, suits: int) -> int:
    if suits & 7 & (suits & 7) - 1:
        return 0
    pattern = _ALL_HONOURS if suits == 8 else _HALF_FLUSH if suits & 8 else _FULL_FLUSH
    return int(odds.pattern_tai[pattern])


@kernel
def _honours_tai(odds: Record, hand: Array) -> int:
    """As everywhere, a pattern that the rules turn off replaces nothing."""
    values = odds.pattern_tai
    winds = dragons = wind_tai = dragon_tai = 0
    for tile in range(FIRST_HONOUR, KINDS):
        held = 3 if hand[MELDED] >> tile - FIRST_HONOUR & 1 else hand[tile]
        if tile < _FIRST_DRAGON:
            winds, wind_tai = winds + held, wind_tai + (held == 3) * odds.honour_tai[tile]
        else:
            dragons, dragon_tai = dragons + held, dragon_tai + (held == 3) * odds.honour_tai[tile]
    if dragons >= 8:
        dragon_tai = values[_LITTLE_DRAGONS if dragons == 8 else _BIG_DRAGONS] or dragon_tai
    if winds == 12:
        wind_tai = values[_BIG_WINDS] or wind_tai
    return int(wind_tai + dragon_tai + (winds == 11) * values[_LITTLE_WINDS])


@kernel
def _has_run(t: Record, hand: Array, low: int) -> bool:
    """Whether a complete hand can be read with the run that begins here."""
    if not (hand[low] and hand[low + 1] and hand[low + 2]):
        return False
    for place in range(3):
        change(hand, low + place, -1)
    has_it = shanten(t, hand) < 0
    for place in range(3):
        change(hand, low + place, 1)
    return has_it


@kernel
def _hidden_triplets(t: Record, hand: Array, tile: int) -> tuple[int, bool]:
    """How many a complete hand has, kongs included, and whether one of them needs this tile."""
    count, taken = SETS - hand[SIZE] // 3 - hand[CLAIMED], 0
    # Those of one reading, so each is set aside. The tile's own comes last, as it may not count.
    for step in range(1, KINDS + 1):
        kind = tile + step - KINDS * (tile + step >= KINDS)
        if hand[kind] >= 3:
            change(hand, kind, -3)
            if shanten(t, hand) < 0:
                count, taken = count + 1, taken | 1 << kind
            else:
                change(hand, kind, 3)
    needs_tile = not hand[tile]
    while taken:
        change(hand, lowest(taken), 3)
        taken &= taken - 1
    return int(count), needs_tile


@kernel
def _sets_tai(odds: Record, hand: Array, hidden: int, for_all_triplets: int) -> int:
    """門清, 對對胡 and the concealed triplets, which replace one another."""
    values = odds.pattern_tai
    if hidden == SETS and values[_FIVE_HIDDEN]:
        return int(values[_FIVE_HIDDEN])
    tai = (hidden >= 4) * values[_FOUR_HIDDEN] or (hidden >= 3) * values[_THREE_HIDDEN]
    return int(tai + for_all_triplets + (hand[CLAIMED] == 0) * values[_CONCEALED])


@kernel
def winning_tai(t: Record, odds: Record, hand: Array, tile: int, waits: int) -> tuple[int, int]:
    """On a discard and self-drawn, for a ready hand whose `waits` include `tile`."""
    values, claimed, rank = odds.pattern_tai, hand[CLAIMED], tile % RANKS
    change(hand, tile, 1)
    suits = _suits(hand)
    hidden, ends_triplet = _hidden_triplets(t, hand, tile)
    is_plain = not (hidden or hand[MELDED] & HAS_TRIPLET or suits & 8 or odds.has_flowers)
    is_all_runs = is_plain and (
        (rank < RANKS - 3 and _has_run(t, hand, tile)) or (rank > 2 and _has_run(t, hand, tile - 2))
    )
    either = odds.flower_tai + _flush_tai(odds, suits) + _honours_tai(odds, hand)
    either += (waits == 1 << tile) * values[_SINGLE_WAIT]
    change(hand, tile, -1)

    is_all_triplets = hidden + claimed == SETS and not hand[MELDED] & HAS_RUN
    is_replaced = suits == 8 and values[_ALL_HONOURS] > 0
    for_all_triplets = (is_all_triplets and not is_replaced) * values[_ALL_TRIPLETS]
    on_discard = either + _sets_tai(odds, hand, hidden - ends_triplet, for_all_triplets)
    on_discard += is_all_runs * values[_ALL_RUNS] + (claimed == SETS) * values[_MELDED]
    drawn = either + _sets_tai(odds, hand, hidden, for_all_triplets)
    drawn += (claimed == 0) * values[_CONCEALED_SELF_DRAWN] or values[_SELF_DRAWN]
    drawn += (claimed == SETS) * values[_MELDED_SELF_DRAWN]
    return min(on_discard, odds.most_tai), min(drawn, odds.most_tai)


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
    return min(tai, float(odds.most_tai))
