"""What the kernels know of the rules and of one table, and how both are made from `rules`."""

import numpy as np

from rules import Game, Rules
from rules.chairs import SEATS
from rules.invariants import state_of
from rules.scoring.patterns import DEALER, FLOWER_WINS, STREAK
from rules.scoring.scorer import tai_values
from rules.tiles import COPIES, FLOWERS, HAND_SIZE, KINDS, Tile
from rules.wall import DEALT_PLACES, full_set
from seats.learning.encoder import SEAT_FACTS, SEAT_PLANES, Place
from seats.search.compiled import Record, record
from seats.search.model import FIELDS, NONE, model_hand
from seats.search.stakes import usual_win
from seats.search.tai import rows_named

ORIGINS = ("deal", "wall", "replacement", "open_kong")
DEAL, WALL, REPLACEMENT, OPEN_KONG = range(len(ORIGINS))
DISCARDS, LAST_DISCARDED, MELDED_TILES = range(0, len(SEAT_PLANES) * KINDS, KINDS)
"""Where a seat's planes begin."""
N_DISCARDS, N_CHIS, N_PONGS, N_HIDDEN_KONGS, N_FLOWERS, N_OWN_FLOWERS, IS_DEAD = range(7)
MAY_WIN, MAY_KONG, MAY_PONG, MAY_CHI = (1 << place for place in range(4))
"""A seat's claims. The three chis have a bit each, from the run that ends in the tile."""
HEAVENLY_READY, EARTHLY_READY = rows_named("天聽"), rows_named("地聽")

_PIECES = COPIES * KINDS + len(FLOWERS)
_MOST_MOVES = 512
"""At most 64 draws and 20 claims lead to a turn, and three seats can answer each turn."""
_SWITCHES = (
    "flowers", "missed_win_bars", "missed_pong_bars", "swapping_barred", "robbing_kong",
    "open_kong_on_previous_seat", "win_on_open_kong_replacement",
)  # fmt: skip

TERMS = np.dtype(
    [
        *((name, "?") for name in (*_SWITCHES, "winds_by_dice", "cap_on_hand")),
        *((name, "i8") for name in ("per_win", "per_tai", "cap", "dealer_tai", "streak_tai")),
        ("tiles", "i8"),
        ("usual_win", "i8"),
        # [seats that claim a win]: whether all of them are paid.
        ("all_win", "u1", 4),
        # 七搶一, 八仙過海 and 配牌花胡.
        ("flower_tai", "i8", len(FLOWER_WINS)),
        ("pieces", "u1", _PIECES),
        # [turn from the dealer]: places in the wall. Only the dealer has the last.
        ("dealt", "u1", (4, HAND_SIZE + 1)),
    ],
    align=True,
)

_SEAT = np.dtype(
    [
        ("hand", "i4", FIELDS),
        # Sets of kinds, and of the eight flowers.
        *((name, "i8") for name in ("waits", "missed_pongs", "pongs", "hidden_kongs", "flowers")),
        # The rows of 天聽 and 地聽, for as long as it stays frozen.
        ("frozen", "i8"),
        *((name, "i8") for name in ("wind", "claims", "answer")),
        ("missed_win", "?"),
        ("has_discarded", "?"),
        # What the others see of it, as in an observation.
        ("planes", "u1", len(SEAT_PLANES) * KINDS),
        ("facts", "u1", len(SEAT_FACTS)),
    ],
    align=True,
)

TABLE = np.dtype(
    [
        ("seats", _SEAT, 4),
        *((name, "i8") for name in ("dealer", "round_wind", "streak", "front", "live")),
        # `turn` is also the seat that makes an offer. `asked` must answer next.
        *((name, "i8") for name in ("turn", "asked", "drawn", "origin", "offer")),
        # The kinds that `turn` may not discard, and the offer's earlier place in its discards.
        ("barred", "i8"),
        ("earlier", "i8"),
        *((name, "?") for name in ("robbing", "can_win", "any_melds", "over")),
        # Sets of seats.
        ("winners", "i8"),
        ("payers", "i8"),
        ("payments", "i8", 4),
        ("wall", "u1", _PIECES),
    ],
    align=True,
)

LOG = np.dtype(
    [
        *((name, "i8") for name in ("made", "dealer", "round_wind")),
        ("dice", "u1", 3),
        ("wall", "u1", _PIECES),
        ("moves", "u1", _MOST_MOVES),
    ],
    align=True,
)
"""A hand's set-up and the numbers of its moves, from which `Game` can play it again."""


def terms_of(rules: Rules) -> Record:
    terms, tai, pieces = record(TERMS), tai_values(rules), [tile for tile, _ in full_set(rules)]
    for name in _SWITCHES:
        terms[name] = getattr(rules, name)
    terms.per_win, terms.per_tai, terms.cap = rules.base, rules.per_tai, rules.cap
    terms.usual_win = usual_win(rules)
    terms.winds_by_dice, terms.cap_on_hand = rules.seat_wind == "dice", rules.cap_on == "hand"
    terms.dealer_tai, terms.streak_tai = tai[DEALER.name], sum(tai[row.name] for row in STREAK)
    terms.all_win[2:] = rules.winners == "all", rules.winners != "nearest"
    terms.flower_tai = [tai[row.name] for row in FLOWER_WINS.values()]
    terms.tiles, terms.pieces[: len(pieces)] = len(pieces), pieces
    for turn, places in enumerate(DEALT_PLACES[rules.deal]):
        terms.dealt[turn, : len(places)] = places
    return terms


def table_of(game: Game) -> Record:
    """But for the seats' `claims` and `can_win`, which the kernels work out."""
    state, table = state_of(game), record(TABLE)
    wall, _, _, table.dealer, table.round_wind, table.streak = state.setup
    table.wall[: len(wall)] = wall
    table.front, table.live, table.origin = state.front, state.live, ORIGINS.index(state.origin)
    table.turn, table.asked, table.any_melds = state.turn, game.to_act[0], not state.no_melds
    table.drawn, table.offer = NONE if state.drawn is None else state.drawn, NONE
    if offer := state.offer:
        table.turn, table.offer, table.robbing = offer
        before = state.discards[offer.seat][:-1]
        table.earlier = max((n for n, t in enumerate(before, 1) if t == offer.tile), default=0)
    else:
        free = _kinds(tuple(a.tile for a in state.legal[state.turn] if a.kind == "discard"))
        table.barred = _kinds(tuple(state.players[state.turn].hand.kinds())) & ~free
    for seat, player in zip(SEATS, state.players, strict=True):
        melds, flowers = player.melds, state.flowers[seat]
        place = Place(player.wind)
        place.set_discards(state.discards[seat])
        place.set_melds(state.melds_seen_by[seat.after()][seat])
        place.set_flowers(flowers)
        place.facts[IS_DEAD] = state.dead_hands[seat]
        table.seats[seat] = (
            model_hand(player.hand, melds), _kinds(player.waits), _kinds(player.missed_pongs),
            _kinds(tuple(meld.tiles[0] for meld in melds if meld.kind == "pong")),
            _kinds(tuple(meld.tiles[0] for meld in melds if meld.kind == "concealed_kong")),
            _kinds(flowers) >> KINDS,
            HEAVENLY_READY * ("heavenly_ready" in player.frozen)
            | EARTHLY_READY * ("earthly_ready" in player.frozen),
            player.wind, 0, NONE, player.missed_win, player.has_discarded,
            place.planes, place.facts,
        )  # fmt: skip
    return table


def _kinds(tiles: tuple[Tile, ...]) -> int:
    return sum({1 << tile for tile in tiles})
