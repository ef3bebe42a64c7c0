"""The inputs of the network `features`, worked out from observations by a kernel.

Nothing here is learned. Each choice is described by the hand that it leaves and by the tile that it
throws. Suits are never named, and ranks are counted from the nearer end, so one example teaches all
its mirror images. A trained model depends on every number here.
"""

import math

import numpy as np

from rules.actions import ACTIONS
from rules.tiles import COPIES, KINDS, PLACE_IN_SUIT, RANKS, SETS, TILES
from seats.learning.encoder import FACTS, OWN_FACTS, OWN_PLANES, SEAT_FACTS, SEAT_PLANES, SIZE
from seats.learning.inputs import Inputs
from seats.learning.promise import TWOS, gains_ahead, promise
from seats.search.compiled import (
    Array,
    Record,
    as_matrix,
    floats,
    kernel,
    large_kernel,
    record,
    records,
)
from seats.search.counts import LOG_OF, Counts, among, counts_in, one_less
from seats.search.discards import lone_kinds, nearest_discards, widest
from seats.search.model import FIELDS, HONOURS, NONE, TERMINALS, ending_runs, neighbours
from seats.search.shapes import (
    FIRST_DRAGON,
    FIRST_HONOUR,
    SUIT_MASK,
    TABLES,
    change,
    count_of,
    lowest,
    shanten,
    spare_kinds,
    useful_kinds,
)
from seats.vector.play import FIRST_CHI, FIRST_KONG, PARTNERS, PONG_ACTION, SWAPS, WIN_ACTION
from seats.vector.state import (
    DISCARDS,
    LAST_DISCARDED,
    MELDED_TILES,
    N_CHIS,
    N_DISCARDS,
    N_FLOWERS,
    N_HIDDEN_KONGS,
    N_OWN_FLOWERS,
    N_PONGS,
)

_WEIGHINGS = 6
"""The useful tiles that are honours, near an end, worth tai, or that others seem not to want."""

SIGNS = floats(
    "always thrown lately inside outside beside three_away lately_near suit_thrown suit_melded"
)
"""What one other seat has shown of the tile that a choice throws."""
AFTER = floats(
    "wins passes kongs is_barred width log_width kinds pong_share chi_share is_single promise"
    " nearer wider outlook near_spare live_honours pairs triplets sides spare safe safe_spare"
    " concealed melds tai tai_pairs flush is_flush honours all_triplets is_all_triplets"
    " may_be_all_runs all_runs is_all_runs",
    away=5, shares=_WEIGHINGS, lone=5,
)  # fmt: skip
"""The hand that a choice leaves, with nothing of how it came about."""
CHOICE = floats(
    "behind_widest is_widest behind_outlook chis pongs tile_tai two_sided_ways middle_ways lately",
    steps=3, place=5, kept=2, unseen=3, held_near=6, doubled_near=4, unseen_near=4,
    signs=(SIGNS, 3), after=AFTER,
)  # fmt: skip
OTHER_SEAT = floats(
    "live discards pongs tai deals one_suit",
    melds=4, thrown=4, lately=4, place=3,
)  # fmt: skip
WHOLE = floats(
    "deals from_dealer has_flowers missed_win_bars", live=3, offered_by=3, others=(OTHER_SEAT, 3)
)

_BLANK = KINDS
"""Stands beyond a suit's end."""
_SEEN = np.dtype(
    [
        ("observation", "i4", SIZE),
        ("hand", "i4", FIELDS),
        ("unseen", "i4", KINDS + 1),
        ("tai", "i4", KINDS),
        # [other seat, kind or suit]
        *((name, "f4", (3, KINDS + 1)) for name in ("thrown", "lately")),
        *((name, "f4", (3, 4)) for name in ("suit_thrown", "suit_melded")),
        ("weighed", "f4", (KINDS + 1, _WEIGHINGS)),
        *((name, "i8") for name in ("drawn", "offer", "safe", "suits", "valued", "meld_tai")),
    ],
    align=True,
)

_DRAWN, _OFFER, _, _PLANES = range(KINDS, (len(OWN_PLANES) + 1) * KINDS, KINDS)
_A_SEATS_PLANES, _A_SEATS_FACTS = len(SEAT_PLANES) * KINDS, len(SEAT_FACTS)
(
    _LIVE, _SEAT_WIND, _ROUND_WIND, _DEALER, _, _OFFERED_BY, _ROBBING, _MISSED_WIN, _HAS_FLOWERS,
    _MISSED_WIN_BARS, _SWAPPING_BARRED, _, _OWN,
) = range(SIZE - FACTS, SIZE - FACTS + len(OWN_FACTS) + 1)  # fmt: skip

_DISCARD, _KONG, _CHI, _PONG, _WIN, _PASS = range(6)
_KIND = np.array([("discard", "kong", "chi", "pong", "win", "pass").index(a.kind) for a in ACTIONS])
_FROM_END = np.array([*PLACE_IN_SUIT])
"""0 for a terminal, up to 4 for a five, and 5 for an honour."""
_CLASS = np.array([min(place, 2) if place < 5 else 3 for place in PLACE_IN_SUIT])
_NEAR = np.array(
    [
        [
            tile + step if not tile.is_honour and 0 < tile.rank + step <= RANKS else _BLANK
            for step in np.array([1, -1, 2, -2, 3, -3]) * (1 if tile % RANKS < 5 else -1)
        ]
        for tile in TILES
    ]
)
"""[tile]: the kinds one, two and three ranks away, each inwards and then outwards."""
_FURTHEST_AHEAD = 2
"""Looking ahead from a higher shanten is slow, and says little."""
_FADING = 0.6 ** np.arange(256)


def features_of(observations: Array, masks: Array) -> Inputs:
    count, choices = len(masks), np.flatnonzero(masks != 0)
    owner, action = np.divmod(choices, len(ACTIONS))
    wholes, rows = records(WHOLE, count), records(CHOICE, len(choices))
    tile, nearest = np.empty(len(choices), np.int64), np.empty(count, np.int64)
    seen = np.ascontiguousarray(observations)
    _describe_all(TABLES, record(_SEEN), seen, owner, action, wholes, rows, tile, nearest)
    no_kinds, no_useful = np.empty((count, 0), np.float32), np.empty((len(choices), 0), np.float32)
    return Inputs(
        no_kinds, as_matrix(wholes), owner, action, tile, as_matrix(rows), no_useful, nearest
    )


@kernel
def _describe_all(
    t: Record,
    seen: Record,
    observations: Array,
    owner: Array,
    actions: Array,
    wholes: Array,
    rows: Array,
    tiles: Array,
    nearest: Array,
) -> None:
    end, observation = 0, seen.observation
    for n in range(len(observations)):
        for place in range(SIZE):
            observation[place] = observations[n, place]
        _read_own(seen, observation)
        for other in range(3):
            _read_other(seen, observation, other, wholes[n].others[other])
        away = max(shanten(t, seen.hand), 0)
        _describe_whole(observation, wholes[n])
        first, most = end, -math.inf
        counts = counts_in(seen.hand), counts_in(seen.unseen), counts_in(seen.tai)
        while end < len(owner) and owner[end] == n:
            row = rows[end]
            tiles[end], after = _describe_choice(t, seen, counts, actions[end], away, row)
            merit = 100 * row.after.wins - 10 * after + row.after.log_width
            if merit > most:
                nearest[n], most = end, merit
            end += 1
        best = rows[nearest[n]]
        bars = best.after.wins * observation[_MISSED_WIN_BARS] + observation[_MISSED_WIN] > 0
        for choice in range(first, end):
            row = rows[choice]
            row.after.is_barred = bars and not row.after.wins
            if row.steps[0] == best.steps[0] and row.steps[1] == best.steps[1]:
                row.behind_widest = 6 * (best.after.log_width - row.after.log_width)
                row.is_widest = row.behind_widest == 0
                row.behind_outlook = 8 * (best.after.outlook - row.after.outlook)


@large_kernel
def _read_own(seen: Record, observation: Array) -> None:
    for field in range(FIELDS):
        seen.hand[field] = 0
    seen.drawn = seen.offer = NONE
    seen.safe = seen.suits = seen.valued = 0
    seen.meld_tai = observation[_OWN + N_OWN_FLOWERS]
    for tile in range(KINDS):
        change(seen.hand, tile, observation[tile])
        if observation[_DRAWN + tile]:
            seen.drawn = tile
        if observation[_OFFER + tile]:
            seen.offer = tile
        unseen = COPIES - seen.hand[tile] - observation[_OFFER + tile] * observation[_ROBBING]
        for planes in range(_PLANES, _PLANES + 4 * _A_SEATS_PLANES, _A_SEATS_PLANES):
            unseen -= observation[planes + DISCARDS + tile]
            unseen -= observation[planes + MELDED_TILES + tile]
        seen.unseen[tile] = unseen = max(unseen, 0)
        tai = int(tile >= FIRST_DRAGON) + (tile - FIRST_HONOUR == observation[_SEAT_WIND])
        seen.tai[tile] = tai = tai + (tile - FIRST_HONOUR == observation[_ROUND_WIND])
        if observation[_PLANES + MELDED_TILES + tile]:
            seen.suits |= 1 << tile // RANKS
            seen.meld_tai += tai
        seen.valued |= (tai * unseen > 0) << tile
        seen.safe |= (tile >= FIRST_HONOUR and unseen < 2) << tile
        weighed = seen.weighed[tile]
        weighed[0], weighed[1] = tile >= FIRST_HONOUR, max(1 - _FROM_END[tile] / 2, 0)
        weighed[2], weighed[3], weighed[4], weighed[5] = tai, 0, 0, 0


@large_kernel
def _read_other(seen: Record, observation: Array, other: int, row: Record) -> None:
    planes = _PLANES + (other + 1) * _A_SEATS_PLANES
    facts = _OWN + (other + 1) * _A_SEATS_FACTS
    discards, tai = observation[facts + N_DISCARDS], int(observation[facts + N_OWN_FLOWERS])
    for suit in range(4):
        seen.suit_thrown[other, suit] = seen.suit_melded[other, suit] = 0
    for tile in range(KINDS):
        thrown, lately = observation[planes + DISCARDS + tile], 0.0
        if thrown:
            lately = _FADING[discards - observation[planes + LAST_DISCARDED + tile]]
            row.thrown[_CLASS[tile]] += thrown / 3
            row.lately[_CLASS[tile]] += lately
            seen.suit_thrown[other, tile // RANKS] += thrown / 3
            seen.safe |= (lately > 0.5) << tile
            seen.weighed[tile, 3] += 0.5
            for place in range(4):
                seen.weighed[_NEAR[tile, place], 4] += 0.4 if place < 2 else 0.2
                seen.weighed[_NEAR[tile, place], 5] += 0.6 * (other == 2)
        seen.thrown[other, tile], seen.lately[other, tile] = thrown > 0, lately
        if observation[planes + MELDED_TILES + tile]:
            seen.suit_melded[other, tile // RANKS] += observation[planes + MELDED_TILES + tile] / 6
            is_own_wind = tile - FIRST_HONOUR == (observation[_SEAT_WIND] + other + 1) % 4
            tai += int(tile >= FIRST_DRAGON) + is_own_wind
            tai += tile - FIRST_HONOUR == observation[_ROUND_WIND]
    pongs = observation[facts + N_PONGS] + observation[facts + N_HIDDEN_KONGS]
    for count in range(min(pongs + observation[facts + N_CHIS], 4)):
        row.melds[count] = 1
    melded = seen.suit_melded[other]
    longest = max(melded[0], melded[1], melded[2])
    row.one_suit = longest * (longest == melded[0] + melded[1] + melded[2])
    row.live, row.discards = observation[_LIVE] / 30 - 1, discards / 6 - 1
    row.pongs, row.tai, row.deals = pongs / 2, tai / 2, observation[_DEALER] == other + 1
    row.place[other] = 1


@kernel
def _describe_whole(observation: Array, row: Record) -> None:
    live, offered_by, dealer = observation[_LIVE], observation[_OFFERED_BY], observation[_DEALER]
    row.live[0], row.live[1] = live / 30 - 1, max(1 - live / 24, 0)
    row.live[2], row.deals = max(1 - live / 8, 0), dealer == 0
    if offered_by:
        row.offered_by[offered_by - 1], row.from_dealer = 1, offered_by == dealer
    row.has_flowers, row.missed_win_bars = observation[_HAS_FLOWERS], observation[_MISSED_WIN_BARS]


@large_kernel
def _describe_choice(
    t: Record,
    seen: Record,
    counts: tuple[Counts, Counts, Counts],
    action: int,
    away: int,
    row: Record,
) -> tuple[int, int]:
    """Returns the tile that others could win on, or NONE, and the shanten that is left.

    A claim is described with the discard that `efficient` would make after it.
    `counts` are those of the hand, of the unseen tiles, and of each triplet's tai.
    """
    (held, unseen, tai), observation = counts, seen.observation
    hand, kind, offer = seen.hand, _KIND[action], seen.offer
    one = other = thrown = NONE
    copies, barred, laid = 1, 0, offer
    if kind == _DISCARD:
        thrown = action
    elif kind == _KONG:
        one = laid = action - FIRST_KONG
        copies = hand[one]
    elif action == PONG_ACTION:
        one, other, barred = offer, offer, 1 << offer
    elif kind == _CHI:
        one, other = PARTNERS[action - FIRST_CHI, 0], PARTNERS[action - FIRST_CHI, 1]
        barred = SWAPS[offer, action - FIRST_CHI]
    elif action == WIN_ACTION and offer == NONE:
        one = seen.drawn
    _move(hand, one, -copies)
    _move(hand, other, -1)
    if one != NONE:
        held = counts_in(hand)
    if barred:
        kinds = nearest_discards(t, hand, held, barred * observation[_SWAPPING_BARRED])
        thrown = widest(t, hand, held, unseen, kinds)[0]
    _move(hand, thrown, -1)
    if thrown != NONE:
        held = one_less(held, thrown)

    row.chis, row.pongs, left = kind == _CHI, kind == _PONG, row.after
    left.wins, left.passes, left.kongs = kind == _WIN, kind == _PASS, kind == _KONG
    is_new_meld = barred != 0 or (kind == _KONG and copies > 1)
    after = _describe_speed(t, seen, held, unseen, away, left)
    row.steps[0], row.steps[1], row.steps[2] = after < away, after > away, after > away + 1
    _describe_tai(seen, held, tai, laid if is_new_meld else NONE, kind == _CHI, after, left)
    if thrown != NONE:
        _describe_tile(seen, thrown, row)

    _move(hand, thrown, 1)
    _move(hand, other, 1)
    _move(hand, one, copies)
    return thrown, after


@kernel
def _move(hand: Array, tile: int, by: int) -> None:
    if tile != NONE:
        change(hand, tile, by)


@large_kernel
def _describe_speed(
    t: Record, seen: Record, counts: Counts, unseen: Counts, before: int, row: Record
) -> int:
    hand, pairs = seen.hand, counts[1] | counts[2]
    away, useful = shanten(t, hand), useful_kinds(t, hand)
    held, spare = counts[0] | pairs, spare_kinds(t, hand)
    width = among(useful, unseen)
    share = 1 / max(width, 1)
    row.away[min(away, 4)] = 1
    row.width, row.log_width = width / (6 if away == 0 else 25) - 1, LOG_OF[width] - 2.5
    row.kinds, row.is_single = count_of(useful) / 8 - 1, count_of(useful) == 1
    row.pong_share = 3 * share * among(useful & pairs, unseen)
    row.chi_share = share * among(useful & ending_runs(held), unseen)
    rest = useful
    while rest:
        tile, rest = lowest(rest), rest & rest - 1
        part = np.float32(2 * share * seen.unseen[tile])
        for way in range(_WEIGHINGS):
            row.shares[way] += part * seen.weighed[tile, way]
    now, nearer, wider = promise(t, hand, counts, unseen), 0.0, 0.0
    if away <= min(before, _FURTHEST_AHEAD):
        nearer, wider = gains_ahead(t, hand, counts, unseen)
    row.promise, row.outlook = 4 * now - 2, 4 * (now + nearer + wider) - 2.4
    row.nearer, row.wider = 8 * nearer, 8 * wider
    lone = lone_kinds(counts)
    row.lone[0], row.lone[1] = count_of(lone & HONOURS) / 2, count_of(lone & TERMINALS)
    row.lone[2], row.lone[3] = (
        count_of(lone & TWOS),
        count_of(lone & ~HONOURS & ~TERMINALS & ~TWOS),
    )
    row.lone[4], row.live_honours = count_of(lone & seen.valued), among(lone & HONOURS, unseen) / 3
    row.near_spare = among(spare | neighbours(spare), unseen) / 20 - 1
    inner = held & ~HONOURS & ~TERMINALS
    row.sides, row.spare = count_of(inner & inner >> 1) / 2 - 1, count_of(spare) / 4 - 1
    row.safe, row.safe_spare = among(seen.safe, counts) / 3, min(count_of(spare & seen.safe), 2)
    return away


@large_kernel
def _describe_tai(
    seen: Record, counts: Counts, worth: Counts, laid: int, is_chi: bool, away: int, row: Record
) -> None:
    """`laid` is a tile of the meld that the choice makes, or NONE."""
    observation = seen.observation
    suits, tai = seen.suits, seen.meld_tai
    chis, pongs = observation[_OWN + N_CHIS] + is_chi, int(observation[_OWN + N_PONGS])
    row.concealed = chis + pongs == 0 and (laid == NONE or seen.offer == NONE)
    pongs += observation[_OWN + N_HIDDEN_KONGS] + (laid != NONE and not is_chi)
    if laid != NONE:
        suits, tai = suits | 1 << laid // RANKS, tai + seen.tai[laid]
    triplets = counts[0] & counts[1] | counts[2]
    pairs = counts[1] & ~counts[0]
    row.pairs, row.triplets = count_of(pairs) / 2 - 1, count_of(triplets)
    row.melds, row.tai = (chis + pongs) / 2, tai + among(triplets, worth)
    row.tai_pairs = among(pairs & seen.valued, worth)
    honours, numbers = among(HONOURS, counts), among(~HONOURS, counts)
    for suit in range(3):
        if not suits & 7 & ~(1 << suit):
            held = among(SUIT_MASK << suit * RANKS, counts)
            row.flush = max(row.flush, 2 * (1 - (numbers - held) / 7))
            row.is_flush = max(row.is_flush, held == numbers)
    row.honours = honours / 3
    if not chis:
        lacking = SETS - pongs - count_of(triplets)
        detour = 2 * lacking - min(count_of(pairs), lacking + 1) - away
        row.all_triplets, row.is_all_triplets = max(1 - detour / 3, 0), detour == 0
    if not (pongs or observation[_OWN + N_FLOWERS]):
        in_the_way = 2 * count_of(triplets | pairs & HONOURS) + max(count_of(pairs) - 1, 0) / 2
        row.may_be_all_runs, row.all_runs = 1, 1 / (1 + in_the_way + honours / 4)
        row.is_all_runs = not (triplets or honours or row.is_single) and count_of(pairs) < 2 + away


@large_kernel
def _describe_tile(seen: Record, tile: int, row: Record) -> None:
    near, unseen = _NEAR[tile], seen.unseen
    row.place[4 if tile >= FIRST_HONOUR else min(_FROM_END[tile], 3)] = 1
    row.kept[0], row.kept[1], row.tile_tai = (
        seen.hand[tile] > 0,
        seen.hand[tile] > 1,
        seen.tai[tile],
    )
    for count in range(3):
        row.unseen[count] = unseen[tile] <= count
    for place in range(6):
        held = 0 if near[place] == _BLANK else seen.hand[near[place]]
        row.held_near[place] = held > 0
        if place < 4:
            row.doubled_near[place], row.unseen_near[place] = held > 1, unseen[near[place]] / 3
    ways = unseen[near[0]] * unseen[near[2]] + unseen[near[1]] * unseen[near[3]]
    row.two_sided_ways, row.middle_ways = (
        LOG_OF[ways] / 2,
        LOG_OF[unseen[near[0]] * unseen[near[1]]] / 2,
    )
    for other in range(3):
        signs, thrown, lately = row.signs[other], seen.thrown[other], seen.lately[other]
        row.lately = max(row.lately, lately[tile])
        signs.always, signs.thrown, signs.lately = 1, thrown[tile], lately[tile]
        signs.inside = thrown[near[0]] + thrown[near[2]]
        signs.outside = thrown[near[1]] + thrown[near[3]]
        signs.beside = thrown[near[0]] + thrown[near[1]]
        signs.three_away = thrown[near[4]] + thrown[near[5]]
        signs.lately_near = lately[near[0]] + lately[near[1]] + lately[near[2]] + lately[near[3]]
        signs.suit_thrown = seen.suit_thrown[other, tile // RANKS]
        signs.suit_melded = seen.suit_melded[other, tile // RANKS]
