"""The compiled scorer: what a model hand is worth, to the searches and to the vector table.

The kernels find which patterns a hand holds. Their tai, what each replaces and what bars it are
the house's rows. `exact_tai` tries every reading, and is told the patterns of the moment, such as
海底撈月.
"""

from functools import lru_cache

from rules import Rules, View
from rules.scoring.house import strongest_first
from rules.scoring.patterns import CONDITIONS, HAND_PATTERNS
from rules.scoring.scorer import house_table
from rules.tiles import FLOWERS, KINDS, RANKS, SETS
from seats.search.compiled import Array, Record, kernel, large_kernel, record
from seats.search.model import (
    AN_OPEN_KONG,
    CLAIMED,
    DECLARED,
    DECLARED_EARLY,
    HAS_RUN,
    HAS_TRIPLET,
    MELDED,
    NONE,
    SUIT_BITS,
)
from seats.search.odds import HOUSE
from seats.search.shapes import (
    FIRST_DRAGON,
    FIRST_HONOUR,
    NUMBERS,
    SIZE,
    change,
    count_of,
    lowest,
)

# A set of patterns has a bit for each row.
ROW = {name: row for row, name in enumerate(HAND_PATTERNS)}
_PATTERNS = (
    "門清 自摸 不求 獨聽 半求 全求 平胡 對對胡 湊一色 清一色 小三元 大三元 小四喜 大四喜 字一色"
    " 三暗坎 四暗坎 五暗坎 風牌 風圈 見風 箭字坎 花牌 花槓 無花 無字無花 明槓 暗槓 報聽 見花"
)
(
    _CONCEALED, _SELF_DRAWN, _CONCEALED_SELF_DRAWN, _SINGLE_WAIT, _MELDED_SELF_DRAWN, _MELDED,
    _ALL_RUNS, _ALL_TRIPLETS, _HALF_FLUSH, _FULL_FLUSH, _LITTLE_DRAGONS, _BIG_DRAGONS,
    _LITTLE_WINDS, _BIG_WINDS, _ALL_HONOURS, _THREE_HIDDEN, _FOUR_HIDDEN, _FIVE_HIDDEN,
    _SEAT_WIND, _ROUND_WIND, _ANY_WIND, _DRAGON, _OWN_FLOWER, _FLOWER_SET, _NO_FLOWERS, _PLAIN,
    _OPEN_KONG, _HIDDEN_KONG, _DECLARED, _ANY_FLOWER,
) = map(ROW.__getitem__, _PATTERNS.split())  # fmt: skip

_CONDITIONS = (
    "two_sided_wait", "edge_wait", "middle_wait", "pair_wait", "triplet_wait", "honours", "flowers",
    "self_drawn", "on_discard", "concealed", "melded", "all_melded", "single_wait",
)  # fmt: skip
(
    _TWO_SIDED, _EDGE, _MIDDLE, _PAIR, _TRIPLET,
    IF_HONOURS, IF_FLOWERS, _IF_DRAWN, _IF_GIVEN, _IF_CONCEALED, _IF_MELDED, _IF_ALL_MELDED,
    _IF_SINGLE,
) = range(len(CONDITIONS))  # fmt: skip

_FLOWERS = len(FLOWERS)


@lru_cache(maxsize=32)
def _house(rules: Rules) -> Record:
    house = record(HOUSE)
    rows = {row.name: row for row in house_table(rules) if row.name in ROW}
    order = strongest_first({name: row.replaces for name, row in rows.items()})
    house.order = [ROW[name] for name in order]
    for name, row in rows.items():
        house.tai[ROW[name]] = row.tai
        house.played |= bool(row.tai) << ROW[name]
        house.replaces[ROW[name]] = sum(1 << ROW[other] for other in row.replaces)
        for condition in row.unless:
            house.barred[_CONDITIONS.index(condition)] |= 1 << ROW[name]
    return house


def rows_named(*names: str) -> int:
    return sum(1 << ROW[name] for name in names)


def set_house(odds: Record, rules: Rules) -> None:
    odds.house, odds.times = _house(rules), 1
    odds.most_tai, odds.least_tai = rules.cap, rules.min_tai


@kernel
def set_seat(odds: Record, flowers: int, seat_wind: int, round_wind: int) -> None:
    """`flowers` has a bit for each of the eight."""
    count = count_of(flowers)
    own = (flowers >> seat_wind & 1) + (flowers >> 4 + seat_wind & 1)
    sets = int(flowers & 15 == 15) + int(flowers >> 4 == 15)
    odds.times[_OWN_FLOWER], odds.times[_FLOWER_SET], odds.times[_ANY_FLOWER] = own, sets, count
    sure = int(own > 0) << _OWN_FLOWER | int(sets > 0) << _FLOWER_SET
    odds.sure = sure | 1 << (_ANY_FLOWER if count else _NO_FLOWERS)
    odds.winds[0], odds.winds[1] = FIRST_HONOUR + seat_wind, FIRST_HONOUR + round_wind
    odds.has_flowers = count > 0


def set_tai(odds: Record, view: View) -> None:
    flowers = view.flowers[view.seat]
    set_house(odds, view.rules)
    bits = sum(1 << flower - KINDS for flower in flowers)
    set_seat(odds, bits, int(view.seat_wind), int(view.round_wind))
    all_out = view.rules.flower_wins == "play-on" and sum(map(len, view.flowers)) == _FLOWERS
    if all_out and len(flowers) >= _FLOWERS - 1:
        odds.sure |= rows_named("八仙過海" if len(flowers) == _FLOWERS else "七搶一")
    odds.early_row = ROW["天聽" if view.seat is view.dealer else "地聽"]
    _set_likely(odds)


@kernel
def total_of(odds: Record, rows: int, winds: int, dragons: int, kongs: tuple[int, int]) -> int:
    """As in the scorer, a pattern that is replaced, barred or off replaces nothing."""
    house, total, absorbed = odds.house, 0, 0
    rows &= house.played
    for n in range(len(house.order)):
        if not rows:
            break
        row = house.order[n]
        if rows >> row & 1:
            times, replaced = odds.times[row], house.replaces[row]
            if row == _FLOWER_SET and replaced >> _OWN_FLOWER & 1:  # only those of its own sets
                absorbed, replaced = times, replaced ^ 1 << _OWN_FLOWER
            elif row == _OWN_FLOWER:
                times -= absorbed
            elif row in (_ANY_WIND, _DRAGON):
                times = winds if row == _ANY_WIND else dragons
            elif row in (_OPEN_KONG, _HIDDEN_KONG):
                times = kongs[int(row == _HIDDEN_KONG)]
            total += times * house.tai[row]
            rows &= ~(1 << row | replaced * (times > 0))
    return int(total)


@kernel
def _triplet_rows(odds: Record, honour: int) -> int:
    if honour >= FIRST_DRAGON:
        return 1 << _DRAGON
    own, of_round = int(honour == odds.winds[0]), int(honour == odds.winds[1])
    return 1 << _ANY_WIND | own << _SEAT_WIND | of_round << _ROUND_WIND


@kernel
def _set_likely(odds: Record) -> None:
    """What the flowers bring, and a triplet of each honour."""
    odds.flower_tai = total_of(odds, odds.sure, 0, 0, (0, 0))
    for tile in range(FIRST_HONOUR, KINDS):
        odds.honour_tai[tile] = total_of(odds, _triplet_rows(odds, tile), 1, 1, (0, 0))


@kernel
def _suits(hand: Array) -> int:
    """A bit for each of the three, and one for honours."""
    suits = hand[MELDED] >> SUIT_BITS & 15
    for suit in range(4):
        suits |= int(hand[NUMBERS + suit] > 0) << suit
    return int(suits)


@kernel
def kongs_of(hand: Array) -> tuple[int, int]:
    """Open and concealed."""
    return int(hand[MELDED] // AN_OPEN_KONG), int(SETS - hand[SIZE] // 3 - hand[CLAIMED])


@kernel
def _honour_rows(odds: Record, hand: Array) -> tuple[int, int, int]:
    """Of a complete hand, with its triplets of winds and of dragons."""
    rows = winds = dragons = 0
    for tile in range(FIRST_HONOUR, KINDS):
        held = 3 if hand[MELDED] >> tile - FIRST_HONOUR & 1 else hand[tile]
        if held == 3:
            rows |= _triplet_rows(odds, tile)
        winds += held * (tile < FIRST_DRAGON)
        dragons += held * (tile >= FIRST_DRAGON)
    rows |= int(dragons == 8) << _LITTLE_DRAGONS | int(dragons == 9) << _BIG_DRAGONS
    rows |= int(winds == 11) << _LITTLE_WINDS | int(winds == 12) << _BIG_WINDS
    return int(rows), int(winds // 3), int(dragons // 3)


@kernel
def _wait_in_run(low: int, place: int) -> int:
    """For the tile at this place of a run whose first tile has rank `low`, counted from 0."""
    is_edge = low == (0 if place == 2 else RANKS - 3)
    return _MIDDLE if place == 1 else _EDGE if is_edge else _TWO_SIDED


@kernel
def _tile_rows(odds: Record, hand: Array, suits: int, triplets: int, no_runs: bool) -> int:
    """But for the honours', those that hold however the last tile came. `triplets` are unmelded."""
    melded, claimed = hand[MELDED], hand[CLAIMED]
    rows = odds.sure | int(claimed == 0) << _CONCEALED
    if not suits & 7 & (suits & 7) - 1:
        rows |= 1 << (_ALL_HONOURS if suits == 8 else _HALF_FLUSH if suits & 8 else _FULL_FLUSH)
    rows |= int(not (suits & 8 or odds.has_flowers)) << _PLAIN
    rows |= int(not (triplets or melded & HAS_TRIPLET)) << _ALL_RUNS
    rows |= int(no_runs and not melded & HAS_RUN) << _ALL_TRIPLETS
    rows |= int(melded & DECLARED != 0 or odds.will_declare != 0) << _DECLARED
    return int(rows | int(melded & DECLARED_EARLY != 0) << odds.early_row)


@kernel
def _barred(odds: Record, claimed: int, suits: int, is_single: bool) -> int:
    barred = odds.house.barred
    rows = barred[_IF_MELDED if claimed else _IF_CONCEALED] | barred[_IF_SINGLE] * is_single
    rows |= barred[IF_HONOURS] * (suits >> 3) | barred[IF_FLOWERS] * odds.has_flowers
    return int(rows | barred[_IF_ALL_MELDED] * (claimed == SETS))


@kernel
def _moment_rows(claimed: int, is_drawn: int) -> int:
    rows = int(claimed == SETS) << (_MELDED_SELF_DRAWN if is_drawn else _MELDED)
    return rows | is_drawn * (1 << _SELF_DRAWN | int(claimed == 0) << _CONCEALED_SELF_DRAWN)


@kernel
def _hidden_rows(hidden: int) -> int:
    rows = int(hidden >= 3) << _THREE_HIDDEN | int(hidden >= 4) << _FOUR_HIDDEN
    return rows | int(hidden == SETS) << _FIVE_HIDDEN


@kernel
def _as_runs(hand: Array, pair: int, triplets: int) -> int:
    """The kinds that begin a run, if all the other tiles make runs. Otherwise NONE."""
    lows = begun = older = 0
    for tile in range(KINDS):
        left = hand[tile] - 2 * int(tile == pair) - 3 * (triplets >> tile & 1) - begun - older
        if left < 0 or (left and (tile >= FIRST_HONOUR or tile % RANKS >= RANKS - 2)):
            return NONE
        lows |= int(left > 0) << tile
        begun, older = left, begun
    return lows


@kernel
def _waits_in(tile: int, pair: int, triplets: int, lows: int) -> int:
    """A bit for each kind of wait by which the tile can have completed this reading."""
    waits = int(tile == pair) << _PAIR | (triplets >> tile & 1) << _TRIPLET
    for place in range(min(tile + 1, 3)):
        waits |= (lows >> tile - place & 1) << _wait_in_run((tile - place) % RANKS, place)
    return waits


@large_kernel
def exact_tai(odds: Record, hand: Array, tile: int, is_single: bool, rows: int) -> tuple[int, int]:
    """Of a complete hand's best reading, on a discard and self-drawn, with its moment's `rows`."""
    house, claimed, suits, kongs = odds.house, int(hand[CLAIMED]), _suits(hand), kongs_of(hand)
    honours, winds, dragons = _honour_rows(odds, hand)
    rows |= honours | int(kongs[0] > 0) << _OPEN_KONG | int(kongs[1] > 0) << _HIDDEN_KONG
    barred = _barred(odds, claimed, suits, is_single)
    given = drawn = possible = pairs = 0
    for suit in range(4):
        held = doubled = 0
        for kind in range(suit * RANKS, min(suit * RANKS + RANKS, KINDS)):
            held, doubled = held + hand[kind], doubled | int(hand[kind] >= 2) << kind
            possible |= int(hand[kind] >= 3) << kind
        pairs |= doubled * (held % 3 == 2)
    while pairs:
        pair, pairs, triplets = lowest(pairs), pairs & pairs - 1, possible
        while triplets != NONE:
            lows, count = _as_runs(hand, pair, triplets), count_of(triplets)
            waits = 0 if lows == NONE else _waits_in(tile, pair, triplets, lows)
            while waits:
                wait, waits = lowest(waits), waits & waits - 1
                held = rows | _tile_rows(odds, hand, suits, count, lows == 0)
                held |= int(is_single & (wait >= _EDGE) & (wait <= _PAIR)) << _SINGLE_WAIT
                for is_drawn in range(2):
                    own = _hidden_rows(count + kongs[1] - int(wait == _TRIPLET and not is_drawn))
                    bars = house.barred[wait] | house.barred[_IF_DRAWN if is_drawn else _IF_GIVEN]
                    own = (held | own | _moment_rows(claimed, is_drawn)) & ~(barred | bars)
                    tai = total_of(odds, own, winds, dragons, kongs)
                    given, drawn = (
                        (given, max(drawn, tai)) if is_drawn else (max(given, tai), drawn)
                    )
            triplets = triplets - 1 & possible if triplets else NONE  # the next subset
    return given, drawn


@kernel
def winning_tai(odds: Record, hand: Array, tile: int, waits: int) -> tuple[int, int]:
    """On a discard and self-drawn, for a ready hand whose `waits` include `tile`.

    Either is NONE if it is under the rules' minimum. The patterns of the moment are left out.
    """
    change(hand, tile, 1)
    given, drawn = exact_tai(odds, hand, tile, waits == 1 << tile, 0)
    change(hand, tile, -1)
    return _allowed(odds, given), _allowed(odds, drawn)


@kernel
def _allowed(odds: Record, tai: int) -> int:
    return NONE if tai < odds.least_tai else min(tai, int(odds.most_tai))
