"""The one-player model that the searches share: a hand, and the exchanges that bring it nearer.

A hand here is that of `shapes` with a summary of its melds. It can take a tile from the wall or
claim one, and then discards. Kongs are weighed only where the table offers one.
"""

import numpy as np

from rules import Hand, Meld
from rules.tiles import COPIES, KINDS, RANKS
from seats.search.compiled import Array, Record, kernel
from seats.search.odds import ANY_TILE, CHI, DRAW, PONG
from seats.search.shapes import (
    FIRST_HONOUR,
    HAND_FIELDS,
    NUMBERS,
    SIZE,
    as_array,
    change,
    lowest,
    shanten,
    spare_kinds,
    useful_kinds,
)

# WANTED is the kinds that the hand may use. Tiles of others are JUNK: counted, but in no suit.
CLAIMED, MELDED, WANTED, JUNK, FIELDS = range(HAND_FIELDS, HAND_FIELDS + 5)

# MELDED has a bit for each honour and each suit among the melds, and these two.
SUIT_BITS = 7
HAS_RUN, HAS_TRIPLET = 1 << 11, 1 << 12
# Above them: 報聽, whether it came in time for 天聽 or 地聽, and the count of open and added kongs.
DECLARED, DECLARED_EARLY, AN_OPEN_KONG = 1 << 13, 1 << 14, 1 << 15

# An exchange is a row: where TILE comes from, the two that it is melded with, the discard, and
# whether it leaves the hand no nearer.
SOURCE, TILE, ONE, OTHER, DISCARD, IS_DETOUR, EXCHANGE_FIELDS = range(7)
MOST_EXCHANGES = 2 * 5 * KINDS

EVERY_KIND = (1 << KINDS) - 1
HONOURS = EVERY_KIND - ((1 << FIRST_HONOUR) - 1)
TERMINALS = sum(1 << tile for tile in range(FIRST_HONOUR) if tile % RANKS in (0, RANKS - 1))
NONE = -1

_WORTH_A_LOOK = 0.75
"""Of the best discard's pace, what the second best must keep."""
_WORTH_A_DETOUR = 1.12
"""How much an exchange that brings the hand no nearer must raise its pace."""

_LOWS = sum(1 << tile for tile in range(FIRST_HONOUR) if tile % RANKS < RANKS - 2)
"""The kinds that can begin a run."""


def model_hand(hand: Hand, melds: tuple[Meld, ...] = ()) -> Array:
    array = np.zeros(FIELDS, np.int64)
    array[:HAND_FIELDS], array[WANTED] = as_array(hand), EVERY_KIND
    for meld in melds:
        lay_meld(array, int(meld.tiles[0]), meld.kind == "chi")
        array[CLAIMED] -= meld.kind == "concealed_kong"
        array[MELDED] += AN_OPEN_KONG * (meld.kind in ("open_kong", "added_kong"))
    return array


@kernel
def keep_only(hand: Array, wanted: int) -> None:
    hand[WANTED] = wanted
    for tile in range(KINDS):
        if not wanted >> tile & 1:
            hand[JUNK] += hand[tile]
            change(hand, tile, -hand[tile])
    hand[SIZE] += hand[JUNK]


@kernel
def lay_meld(hand: Array, tile: int, is_run: bool) -> None:
    melded = hand[MELDED] | (HAS_RUN if is_run else HAS_TRIPLET) | 1 << SUIT_BITS + tile // RANKS
    if tile >= FIRST_HONOUR:
        melded |= 1 << tile - FIRST_HONOUR
    suits = melded >> SUIT_BITS & 7
    # Which two suits are mixed makes no difference, and more hands are the same this way.
    hand[MELDED] = melded | (7 << SUIT_BITS if suits & suits - 1 else 0)
    hand[CLAIMED] += 1


@kernel
def copy(hand: Array, target: Array) -> None:
    for field in range(FIELDS):
        target[field] = hand[field]


@kernel
def key_of(hand: Array, salt: int) -> int:
    """Never 0. Two hands of one search share a key about once in 2**64."""
    key = np.uint64(salt << 32)
    for field in range(NUMBERS, FIELDS):
        # It wraps round on purpose, of which `*` would warn when not compiled.
        key = np.multiply(key ^ np.uint64(hand[field]), np.uint64(0x9E3779B97F4A7C15))
        key ^= key >> np.uint64(29)
    return int(np.int64(key)) | 1 << 62


@kernel
def discard(hand: Array, tile: int) -> None:
    if tile == ANY_TILE:
        hand[JUNK] -= 1
        hand[SIZE] -= 1
    else:
        change(hand, tile, -1)


@kernel
def exchange(hand: Array, move: Array) -> None:
    if move[SOURCE] == DRAW:
        change(hand, move[TILE], 1)
    else:
        change(hand, move[ONE], -1)
        change(hand, move[OTHER], -1)
        lay_meld(hand, move[TILE], move[SOURCE] == CHI)
    discard(hand, move[DISCARD])


@kernel
def held_kinds(hand: Array) -> int:
    held = 0
    for tile in range(KINDS):
        held |= int(hand[tile] > 0) << tile
    return held


@kernel
def ending_runs(held: int) -> int:
    """The kinds that make a run with two of these."""
    high, middle = (held & held >> 1 & _LOWS) << 2, (held & held >> 2 & _LOWS) << 1
    return held >> 1 & held >> 2 & _LOWS | middle | high


@kernel
def neighbours(held: int) -> int:
    """The other kinds that could share a run with one of these."""
    low, middle, high = held & _LOWS, held >> 1 & _LOWS, held >> 2 & _LOWS
    return (middle | high) | (low | high) << 1 | (low | middle) << 2


@kernel
def pace(t: Record, odds: Record, hand: Array, is_ready: bool) -> float:
    """About how many chances to get nearer an ordinary round brings."""
    useful, total = useful_kinds(t, hand) & hand[WANTED], np.float32(0)
    runs = ending_runs(held_kinds(hand))
    while useful:
        tile = lowest(useful)
        useful &= useful - 1
        by_anyone = is_ready | (hand[tile] >= 2)
        claims = odds.usually[PONG if by_anyone else CHI, tile] * (by_anyone | runs >> tile & 1)
        total += (odds.usually[DRAW, tile] + np.float32(claims)) * odds.left[tile, hand[tile]]
    return float(total)


@kernel
def _promise(odds: Record, hand: Array, tile: int) -> float:
    """How likely a tile is to find partners, and what an honour would then be worth."""
    total = odds.usually[DRAW, tile] * odds.left[tile, hand[tile]] * (1 + odds.honour_tai[tile])
    near = neighbours(1 << tile)
    while near:
        other = lowest(near)
        near &= near - 1
        total += odds.usually[DRAW, other] + 0.03 * (hand[other] > 0)
    return float(total * hand[tile] ** 2)


@kernel
def best_discards(t: Record, odds: Record, hand: Array, barred: int) -> tuple[int, int, float]:
    """The two that keep the shanten and the most pace, and the pace after the first.

    The second is NONE unless it is a real alternative, and both are if all such are barred.
    """
    is_ready = shanten(t, hand) <= 0
    if hand[JUNK]:
        hand[SIZE] -= 1
        speed = pace(t, odds, hand, is_ready)
        hand[SIZE] += 1
        return ANY_TILE, NONE, speed
    spare, held = spare_kinds(t, hand) & ~barred, held_kinds(hand)
    # Lone tiles are all alike to the rest of the hand, so only the poorest need be tried.
    lone, poorest, least = spare & ~neighbours(held), 0, np.inf
    while lone and not is_ready:
        tile = lowest(lone)
        lone &= lone - 1
        promise = _promise(odds, hand, tile)
        if hand[tile] == 1 and promise < least:
            poorest, least = 1 << tile, promise
    spare = poorest or spare
    first = second = NONE
    most = next_most = -np.inf
    while spare:
        tile = lowest(spare)
        spare &= spare - 1
        tie_break = _promise(odds, hand, tile) / 1000
        change(hand, tile, -1)
        merit = pace(t, odds, hand, is_ready) - tie_break
        change(hand, tile, 1)
        if merit > most:
            first, second, most, next_most = tile, first, merit, most
        elif merit > next_most:
            second, next_most = tile, merit
    return first, second if next_most > _WORTH_A_LOOK * most else NONE, most


@kernel
def barred_after(tile: int, one: int, other: int) -> int:
    """The kinds that may not follow a claim where swapping is barred. `one` is the lower."""
    far_end = other + 1 if tile < one else one - 1 if tile > other else tile
    return 1 << tile | int(far_end // RANKS == tile // RANKS) << max(far_end, 0)


@kernel
def exchanges(t: Record, odds: Record, hand: Array, detours: bool, moves: Array) -> int:
    """Fill `moves`, and return their number. Those of one source and tile stand together.

    Each lowers the shanten or, with `detours`, keeps it and gains pace or tai. Wins are left out.
    """
    if hand[MELDED] & DECLARED:
        return 0
    away, held, useful = shanten(t, hand), held_kinds(hand), useful_kinds(t, hand)
    tiles = useful if away else 0
    to_beat = np.inf
    if detours:
        tiles |= (held | neighbours(held)) & ~useful
        to_beat = pace(t, odds, hand, away == 0) * _WORTH_A_DETOUR
        if odds.least_tai and away == 0:  # a narrower wait may be the one with enough tai
            to_beat = 0.0
    tiles &= hand[WANTED]
    count = 0
    while tiles:
        tile = lowest(tiles)
        tiles &= tiles - 1
        if hand[tile] == COPIES or not odds.left[tile, hand[tile]]:
            continue
        pays = detours and odds.honour_tai[tile] > 0 and hand[tile] < 3
        # Drawing, ponging, and a chi with the tile at each place in the run.
        for way in range(5):
            source, low = min(way, CHI), tile + 2 - way
            one, other = low + (low == tile), low + 2 - (low + 2 == tile)
            if source != CHI:
                one = other = tile
            if source == PONG and hand[tile] < 2:
                continue
            if source == CHI and not (low >= 0 and _LOWS >> low & held >> one & held >> other & 1):
                continue
            barred = 1 << tile
            if source == DRAW:
                change(hand, tile, 1)
            else:
                change(hand, one, -1)
                change(hand, other, -1)
                barred = barred_after(tile, one, other) * odds.swapping_barred
            after = shanten(t, hand)
            if after < away or (detours and after == away):
                first, second, speed = best_discards(t, odds, hand, barred)
                if first != NONE and (after < away or pays or speed > to_beat):
                    for thrown in (first, second if after < away else NONE):
                        move = moves[count]
                        move[SOURCE], move[TILE], move[DISCARD] = source, tile, thrown
                        move[ONE], move[OTHER], move[IS_DETOUR] = one, other, after == away
                        count += thrown != NONE
            if source == DRAW:
                change(hand, tile, -1)
            else:
                change(hand, one, 1)
                change(hand, other, 1)
    return count
