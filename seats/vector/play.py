"""The moves of one hand, as `rules.reducer` and `rules.claims` make them.

`t` is the shanten tables, `s` a `TABLE` and `own` one of its seats. An action is its number.
The seats in a window answer one by one, and nothing changes until the last has.
"""

import numpy as np

from rules import Rules
from rules.actions import ACTIONS, KONG, PASS, PONG, WIN
from rules.claims import barred_after
from rules.tiles import COPIES, HAND_SIZE, KINDS, TILES
from rules.wall import DEAD_WALL, DEALT
from seats.search.compiled import Record, kernel
from seats.search.model import AN_OPEN_KONG, CLAIMED, FIELDS, MELDED, NONE, lay_meld
from seats.search.shapes import FIRST_HONOUR, SIZE, change, lowest, shanten, useful_kinds
from seats.vector.endings import end_by_flowers, end_by_wins
from seats.vector.state import (
    DEAL,
    DISCARDS,
    EARTHLY_READY,
    HEAVENLY_READY,
    IS_DEAD,
    LAST_DISCARDED,
    MAY_CHI,
    MAY_KONG,
    MAY_PONG,
    MAY_WIN,
    MELDED_TILES,
    N_CHIS,
    N_DISCARDS,
    N_FLOWERS,
    N_HIDDEN_KONGS,
    N_OWN_FLOWERS,
    N_PONGS,
    OPEN_KONG,
    REPLACEMENT,
    WALL,
)

FIRST_KONG, PONG_ACTION, WIN_ACTION, PASS_ACTION = (a.number for a in (KONG[0], PONG, WIN, PASS))
FIRST_CHI = FIRST_KONG + KINDS
PARTNERS = np.array([action.tiles for action in ACTIONS[FIRST_CHI:PONG_ACTION]], np.int64)
"""[chi]: the two tiles from the hand."""
CHIS_ON = np.full((KINDS, 3), NONE)
"""[tile, which]: the chi's action, from the run that ends in the tile to the one that it begins."""
SWAPS = np.zeros((KINDS, len(PARTNERS)), np.int64)
"""[tile, chi]: the kinds that may not be discarded next, where the rules bar swapping."""
for _chi, _action in enumerate(ACTIONS[FIRST_CHI:PONG_ACTION]):
    for _tile in TILES:
        _low, _middle, _high = _run = sorted((_tile, *_action.tiles))
        if (_low + 1, _low + 2) == (_middle, _high) and _low.suit == _high.suit:
            CHIS_ON[_tile, 2 - _run.index(_tile)] = _action.number
            SWAPS[_tile, _chi] = sum(1 << kind for kind in barred_after(_action, _tile, Rules()))


@kernel
def deal(t: Record, terms: Record, s: Record, dice: int) -> None:
    """From the table's `wall`, `dealer` and `round_wind`, and the total of the dice."""
    s.front, s.live, s.streak = DEALT, terms.tiles - DEALT - DEAD_WALL, 0
    s.turn, s.asked, s.origin, s.offer, s.barred = s.dealer, s.dealer, DEAL, NONE, 0
    s.robbing = s.any_melds = s.over = False
    s.winners = s.payers = 0
    for turn in range(4):
        seat = (s.dealer + turn) % 4
        own, s.payments[seat] = s.seats[seat], 0
        _clear(own)
        own.wind = (seat - s.dealer - dice + 1) % 4 if terms.winds_by_dice else seat
        last = replacement = NONE
        for place in range(HAND_SIZE + (turn == 0)):
            tile = last = int(s.wall[terms.dealt[turn, place]])
            while tile >= KINDS:
                show_flower(own, tile)
                tile = replacement = _take_replacement(s)
            change(own.hand, tile, 1)
        if turn == 0:
            s.drawn = last if replacement == NONE else replacement
            change(own.hand, s.drawn, -1)
        own.waits = _waits(t, own)
        own.frozen = HEAVENLY_READY * int(own.waits != 0 and turn != 0)
    change(s.seats[s.dealer].hand, s.drawn, 1)
    end_by_flowers(terms, s)
    list_choices(terms, s)


@kernel
def _clear(own: Record) -> None:
    for field in range(FIELDS):
        own.hand[field] = 0
    for place in range(len(own.planes)):
        own.planes[place] = 0
    for place in range(len(own.facts)):
        own.facts[place] = 0
    own.missed_pongs = own.pongs = own.hidden_kongs = own.flowers = own.claims = 0
    own.missed_win = own.has_discarded = False


@kernel
def show_flower(own: Record, flower: int) -> None:
    own.flowers |= 1 << flower - KINDS
    own.facts[N_FLOWERS] += 1
    own.facts[N_OWN_FLOWERS] += int((flower - KINDS) % 4 == own.wind)


@kernel
def _take_replacement(s: Record) -> int:
    s.live -= 1
    return int(s.wall[s.front + s.live + DEAD_WALL])


@kernel
def _waits(t: Record, own: Record) -> int:
    if shanten(t, own.hand):
        return 0
    waits = rest = useful_kinds(t, own.hand) & ~own.hidden_kongs
    while rest:
        tile, rest = lowest(rest), rest & rest - 1
        if own.hand[tile] + own.planes[MELDED_TILES + tile] == COPIES:
            waits ^= 1 << tile
    return int(waits)


@kernel
def list_choices(terms: Record, s: Record) -> None:
    """Whether the seat whose turn it is can win, or else who can claim the offer."""
    if s.offer == NONE:
        own = s.seats[s.turn]
        is_barred = s.origin == OPEN_KONG and not terms.win_on_open_kong_replacement
        is_barred = is_barred or own.missed_win or own.facts[IS_DEAD] != 0
        s.can_win = s.drawn != NONE and own.waits >> s.drawn & 1 != 0 and not is_barred
        return
    for step in range(1, 4):
        own = s.seats[(s.turn + step) % 4]
        own.claims, own.answer = _claims(terms, s, own, step == 1), PASS_ACTION


@kernel
def _claims(terms: Record, s: Record, own: Record, is_next: bool) -> int:
    if own.facts[IS_DEAD] or (s.robbing and not terms.robbing_kong):
        return 0
    tile, hand = s.offer, own.hand
    claims = MAY_WIN * int(own.waits >> tile & 1 != 0 and not own.missed_win)
    if s.robbing or not s.live:
        return claims
    if hand[tile] == 3 and (terms.open_kong_on_previous_seat or not is_next):
        claims |= MAY_KONG
    if hand[tile] >= 2 and not own.missed_pongs >> tile & 1:
        claims |= MAY_PONG * int(hand[SIZE] > (hand[tile] if terms.swapping_barred else 2))
    for which in range(3 * (is_next and tile < FIRST_HONOUR)):
        chi = CHIS_ON[tile, which] - FIRST_CHI
        if chi >= 0 and hand[PARTNERS[chi, 0]] and hand[PARTNERS[chi, 1]]:
            free, barred = hand[SIZE] - 2, SWAPS[tile, chi] * terms.swapping_barred
            while barred:
                free, barred = free - hand[lowest(barred)], barred & barred - 1
            claims |= int(free > 0) * MAY_CHI << which
    return claims


@kernel
def may_kong(s: Record, own: Record, tile: int) -> bool:
    """On its own turn."""
    has_it = own.hand[tile] == COPIES or (own.hand[tile] > 0 and own.pongs >> tile & 1 != 0)
    return bool(has_it and s.drawn != NONE and s.live > 0 and not own.facts[IS_DEAD])


@kernel
def is_legal(s: Record, action: int) -> bool:
    """A hand that is over as it is dealt takes one pass, so that it has a step to pay in."""
    own = s.seats[s.asked]
    if s.over or not 0 <= action <= PASS_ACTION:
        return action == PASS_ACTION
    if s.offer == NONE:
        if action < FIRST_KONG:
            return bool(own.hand[action] > 0 and not s.barred >> action & 1)
        if action < FIRST_CHI:
            return may_kong(s, own, action - FIRST_KONG)
        return bool(action == WIN_ACTION and s.can_win)
    claim = MAY_WIN * (action == WIN_ACTION) | MAY_PONG * (action == PONG_ACTION)
    claim |= MAY_KONG * (action == FIRST_KONG + s.offer)
    for which in range(3):
        claim |= int(action == CHIS_ON[s.offer, which]) * MAY_CHI << which
    return bool(action == PASS_ACTION or own.claims & claim != 0)


@kernel
def step(t: Record, odds: Record, terms: Record, s: Record, action: int) -> None:
    """Make a legal move for the seat that is asked, and go on to the next that must answer."""
    origin, winners = NONE, 0
    if s.offer != NONE:
        s.seats[s.asked].answer = action
    elif action == WIN_ACTION:
        winners = 1 << s.turn
    else:
        origin = _play_turn(t, terms, s, action)
    if s.offer != NONE:
        if s.asked == s.turn:  # the offer is new
            list_choices(terms, s)
        s.asked = (s.asked + 1) % 4
        while s.asked != s.turn and not s.seats[s.asked].claims:
            s.asked = (s.asked + 1) % 4
        if s.asked != s.turn:
            return
        origin, winners = _close_window(terms, s)
    if winners:
        end_by_wins(odds, terms, s, winners)
        return
    s.offer, s.robbing, s.asked = NONE, False, s.turn
    if origin != NONE:
        _draw(t, terms, s, origin)
    list_choices(terms, s)


@kernel
def _miss_win(terms: Record, own: Record) -> None:
    own.missed_win, own.frozen = terms.missed_win_bars, 0


@kernel
def _play_turn(t: Record, terms: Record, s: Record, action: int) -> int:
    """Returns where the seat must draw from, if it must. Otherwise it has made an offer."""
    own, tile = s.seats[s.turn], action % KINDS
    if s.can_win:
        _miss_win(terms, own)
    if action >= FIRST_KONG and own.hand[tile] == COPIES:
        change(own.hand, tile, -COPIES)
        _lay(s, own, tile, N_HIDDEN_KONGS)
        own.hand[CLAIMED] -= 1
        own.hidden_kongs |= 1 << tile
        return REPLACEMENT
    change(own.hand, tile, -1)
    if action < FIRST_KONG:
        _note_discard(t, s, own, tile)
    s.offer, s.robbing, s.drawn, s.barred = tile, action >= FIRST_KONG, NONE, 0
    return NONE


@kernel
def _note_discard(t: Record, s: Record, own: Record, tile: int) -> None:
    if tile != s.drawn:
        own.waits, own.frozen = _waits(t, own), 0
    own.missed_win = own.missed_win and own.waits >> tile & 1 != 0
    if not own.has_discarded and own.waits and not s.any_melds:
        own.frozen |= HEAVENLY_READY if s.turn == s.dealer else EARTHLY_READY
    own.has_discarded, own.missed_pongs = True, 0
    own.facts[N_DISCARDS] += 1
    own.planes[DISCARDS + tile] += 1
    s.earlier = own.planes[LAST_DISCARDED + tile]
    own.planes[LAST_DISCARDED + tile] = own.facts[N_DISCARDS]


@kernel
def _lay(s: Record, own: Record, tile: int, fact: int) -> None:
    lay_meld(own.hand, tile, fact == N_CHIS)
    own.facts[fact] += 1
    own.frozen, s.any_melds = 0, True


@kernel
def _close_window(terms: Record, s: Record) -> tuple[int, int]:
    """Returns where the seat whose turn it then is must draw from, and the seats that win."""
    tile, winners, wins, nearest, claimant = s.offer, 0, 0, 0, NONE
    for step in range(1, 4):
        seat = (s.turn + step) % 4
        own = s.seats[seat]
        if own.answer == WIN_ACTION:
            winners, wins, nearest = winners | 1 << seat, wins + 1, nearest or 1 << seat
        elif own.claims & MAY_WIN:
            _miss_win(terms, own)
        if own.claims & MAY_PONG and own.answer != PONG_ACTION and terms.missed_pong_bars:
            own.missed_pongs |= 1 << tile
        # Only the first seat can chi, and only one can pong or kong, so the last claim is the best.
        if own.answer < WIN_ACTION:
            claimant = seat
    giver = s.seats[s.turn]
    if winners:
        return NONE, winners if terms.all_win[wins] else nearest
    if s.robbing:
        giver.pongs ^= 1 << tile
        giver.planes[MELDED_TILES + tile] += 1
        giver.hand[MELDED] += AN_OPEN_KONG
        return REPLACEMENT, 0
    if claimant == NONE:
        s.turn = (s.turn + 1) % 4
        return WALL, 0
    giver.facts[N_DISCARDS] -= 1
    giver.planes[DISCARDS + tile] -= 1
    giver.planes[LAST_DISCARDED + tile] = s.earlier
    s.turn = claimant
    return _claim_meld(terms, s, s.seats[claimant]), 0


@kernel
def _claim_meld(terms: Record, s: Record, own: Record) -> int:
    tile, is_kong = s.offer, own.answer < FIRST_CHI
    is_chi = not is_kong and own.answer != PONG_ACTION
    own.planes[MELDED_TILES + tile] += 1
    for place in range(2 + is_kong):
        partner = PARTNERS[own.answer - FIRST_CHI, place] if is_chi else tile
        change(own.hand, partner, -1)
        own.planes[MELDED_TILES + partner] += 1
    _lay(s, own, tile, N_CHIS if is_chi else N_PONGS)
    if is_kong:
        own.hand[MELDED] += AN_OPEN_KONG
        return OPEN_KONG
    own.pongs |= int(not is_chi) << tile
    barred = SWAPS[tile, own.answer - FIRST_CHI] if is_chi else 1 << tile
    s.barred = barred * terms.swapping_barred
    return NONE


@kernel
def _draw(t: Record, terms: Record, s: Record, origin: int) -> None:
    own = s.seats[s.turn]
    if origin != WALL:
        own.waits = _waits(t, own)
    while s.live:
        if origin == WALL:
            tile = int(s.wall[s.front])
            s.front, s.live = s.front + 1, s.live - 1
        else:
            tile = _take_replacement(s)
        if tile < KINDS:
            change(own.hand, tile, 1)
            s.drawn, s.origin = tile, origin
            return
        show_flower(own, tile)
        if end_by_flowers(terms, s):
            return
        origin = max(origin, REPLACEMENT)
    s.over = True
