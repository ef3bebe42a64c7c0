"""The kernels that Python calls: each does one thing to the tables that `which` lists."""

import numpy as np

from rules.tiles import COPIES, KINDS
from seats.learning.encoder import FACTS, OWN_FACTS, OWN_PLANES, SIZE
from seats.search.compiled import Array, Record, kernel
from seats.search.counts import counts_in
from seats.search.model import NONE, ending_runs
from seats.search.shapes import lowest, shanten, useful_kinds
from seats.vector.play import (
    CHIS_ON,
    FIRST_KONG,
    PASS_ACTION,
    PONG_ACTION,
    WIN_ACTION,
    deal,
    is_legal,
    list_choices,
    may_kong,
    step,
)
from seats.vector.state import MAY_CHI, MAY_KONG, MAY_PONG, MAY_WIN, MELDED_TILES

_DRAWN, _OFFER, _MISSED_PONGS, _SEAT_PLANES = range(KINDS, (len(OWN_PLANES) + 1) * KINDS, KINDS)
_OWN_FACTS = SIZE - FACTS
_SEAT_FACTS = _OWN_FACTS + len(OWN_FACTS)


@kernel
def _below(states: Array, n: int, bound: int) -> int:
    """SplitMix64. It wraps round on purpose, of which `+` and `*` would warn when not compiled."""
    z = states[n] = np.add(states[n], np.uint64(0x9E3779B97F4A7C15))
    z = np.multiply(z ^ z >> np.uint64(30), np.uint64(0xBF58476D1CE4E5B9))
    z = np.multiply(z ^ z >> np.uint64(27), np.uint64(0x94D049BB133111EB))
    return int(np.int64((z ^ z >> np.uint64(31)) >> np.uint64(10))) * bound >> 54


@kernel
def deal_anew(
    t: Record, terms: Record, tables: Array, logs: Array, states: Array, dealt: Array, which: Array
) -> None:
    """A table has two logs, which take turns, so the hand that has just ended stays."""
    for n in which:
        dealt[n] += 1
        s, log, total = tables[n], logs[n, dealt[n] % 2], 0
        for place in range(terms.tiles):
            other = _below(states, n, place + 1)
            s.wall[place] = s.wall[other]
            s.wall[other] = terms.pieces[place]
        for place in range(terms.tiles):
            log.wall[place] = s.wall[place]
        for die in range(3):
            log.dice[die] = 1 + _below(states, n, 6)
            total += int(log.dice[die])
        s.dealer = log.dealer = _below(states, n, 4)
        s.round_wind = log.round_wind = _below(states, n, 4)
        log.made = 0
        deal(t, terms, s, total)


@kernel
def list_all_choices(terms: Record, tables: Array) -> None:
    for n in range(len(tables)):
        list_choices(terms, tables[n])


@kernel
def first_illegal(tables: Array, actions: Array) -> int:
    for n in range(len(tables)):
        if not is_legal(tables[n], actions[n]):
            return n
    return NONE


@kernel
def step_all(
    t: Record,
    odds: Record,
    terms: Record,
    tables: Array,
    logs: Array,
    dealt: Array,
    which: Array,
    actions: Array,
    over: Array,
) -> None:
    for row, n in enumerate(which):
        s, log = tables[n], logs[n, dealt[n] % 2]
        if not s.over:
            log.moves[log.made] = actions[row]
            log.made += 1
            step(t, odds, terms, s, actions[row])
        over[row] = s.over


@kernel
def observe_all(
    terms: Record, tables: Array, which: Array, seen: Array, masks: Array, seats: Array
) -> None:
    for row, n in enumerate(which):
        if seats[row] == NONE:
            seats[row] = tables[n].asked
        _observe(terms, tables[n], seats[row], seen[row])
        _mask(tables[n], masks[row])


@kernel
def shanten_of_all(t: Record, tables: Array, which: Array, seats: Array, away: Array) -> None:
    for row, n in enumerate(which):
        away[row] = shanten(t, tables[n].seats[seats[row]].hand)


@kernel
def list_wants(t: Record, tables: Array, which: Array, wants: Array) -> None:
    for row, n in enumerate(which):
        for place in range(1, 4):
            own = tables[n].seats[(tables[n].asked + place) % 4]
            ones, twos, fours = counts_in(own.hand)
            claimable = twos | fours | ending_runs(ones | twos | fours) * (place == 1)
            wants[row, place - 1, 0] = own.waits * (not own.missed_win)
            wants[row, place - 1, 1] = useful_kinds(t, own.hand) & claimable & ~own.waits


@kernel
def _observe(terms: Record, s: Record, seat: int, seen: Array) -> None:
    own = s.seats[seat]
    for tile in range(KINDS):
        seen[tile] = own.hand[tile]
    for place in range(_DRAWN, _SEAT_PLANES):
        seen[place] = 0
    for place in range(4):
        planes, facts = s.seats[(seat + place) % 4].planes, s.seats[(seat + place) % 4].facts
        _copy(planes, seen[_SEAT_PLANES + place * len(planes) :])
        _copy(facts, seen[_SEAT_FACTS + place * len(facts) :])
    _mark(seen[_MISSED_PONGS:], own.missed_pongs, 1)
    for place in range(4 if s.over else 1):  # the end of a hand shows every kong
        melded = seen[_SEAT_PLANES + place * len(own.planes) + MELDED_TILES :]
        _mark(melded, s.seats[(seat + place) % 4].hidden_kongs, COPIES)
    is_offered = s.offer != NONE and not s.over
    if is_offered:
        seen[_OFFER + s.offer] = 1
    elif s.drawn != NONE and not s.over:
        seen[_DRAWN + s.drawn] = 1
    facts = seen[_OWN_FACTS:]
    facts[0], facts[1], facts[2], facts[3] = s.live, own.wind, s.round_wind, (s.dealer - seat) % 4
    facts[4], facts[5], facts[6] = (
        min(s.streak, 255),
        (s.turn - seat) % 4 * is_offered,
        s.robbing and is_offered,
    )
    facts[7], facts[8], facts[9] = own.missed_win, terms.flowers, terms.missed_win_bars
    facts[10], facts[11] = terms.swapping_barred, terms.robbing_kong


@kernel
def _copy(source: Array, target: Array) -> None:
    for place in range(len(source)):
        target[place] = source[place]


@kernel
def _mark(plane: Array, kinds: int, value: int) -> None:
    while kinds:
        plane[lowest(kinds)], kinds = value, kinds & kinds - 1


@kernel
def _mask(s: Record, mask: Array) -> None:
    own = s.seats[s.asked]
    for action in range(len(mask)):
        mask[action] = 0
    if s.over:
        mask[PASS_ACTION] = 1
    elif s.offer == NONE:
        kongs = own.pongs
        for tile in range(KINDS):
            mask[tile] = int(own.hand[tile] > 0) & ~s.barred >> tile
            kongs |= int(own.hand[tile] == COPIES) << tile
        while kongs:
            tile, kongs = lowest(kongs), kongs & kongs - 1
            mask[FIRST_KONG + tile] = may_kong(s, own, tile)
        mask[WIN_ACTION] = s.can_win
    else:
        mask[PASS_ACTION], mask[WIN_ACTION] = 1, own.claims & MAY_WIN != 0
        mask[PONG_ACTION] = own.claims & MAY_PONG != 0
        mask[FIRST_KONG + s.offer] = own.claims & MAY_KONG != 0
        for which in range(3):
            if own.claims & MAY_CHI << which:
                mask[CHIS_ON[s.offer, which]] = 1
