"""The hands that sampling has met, each stored once, and the useful tiles that join them.

A sample chooses only which useful tile comes next. When it comes is summed over exactly, by
`advance`, so no time is spent on useless draws and no noise comes from them.
"""

import numpy as np

from rules import View
from rules.rng import SplitMix64, derive_seed
from rules.tiles import KINDS, RANKS
from seats.search.compiled import Array, Record, kernel
from seats.search.model import (
    FIELDS,
    NONE,
    WANTED,
    best_discards,
    copy,
    discard,
    key_of,
    lay_meld,
)
from seats.search.odds import CHI, DRAW, MOST_SHANTEN, PONG, ROUNDS
from seats.search.shapes import FIRST_HONOUR, change, lowest, shanten, useful_kinds
from seats.search.tai import winning_tai
from seats.search.transpositions import add_node, find_node, table_fields
from seats.search.values import claimed_share

MOST_NODES = 1 << 16
_MOST_WAYS = 1 << 21
_NODES_A_PATH = 2 * MOST_SHANTEN
_WAYS_A_NODE = 3 * KINDS

GRAPH = np.dtype(
    [
        ("hands", "i8", (MOST_NODES, FIELDS)),
        ("away", "i4", MOST_NODES),
        # [node, round]: the chances that a useful tile comes in it, and that the hand just goes on.
        ("moves_on", "f4", (MOST_NODES, ROUNDS)),
        ("stays", "f4", (MOST_NODES, ROUNDS)),
        # [node, round]: the chance of winning from before it. Exact for a ready hand.
        ("values", "f4", (MOST_NODES, ROUNDS + 1)),
        ("visits", "i8", MOST_NODES),
        # A node's ways run from its first to that of the next node.
        ("first_way", "i4", MOST_NODES + 1),
        ("source", "i1", _MOST_WAYS),
        ("tile", "i1", _MOST_WAYS),
        # [way]: its share of the node's useful tiles, and the nodes after its two best discards.
        ("share", "f4", _MOST_WAYS),
        ("children", "i4", (_MOST_WAYS, 2)),
        *table_fields(MOST_NODES),
        # Scratch.
        ("hand", "i8", FIELDS),
        ("chances", "f4", (2, ROUNDS)),
        ("after", "f4", ROUNDS + 1),
        ("path", "i8", MOST_SHANTEN),
    ],
    align=True,
)

_CLAIM_WEIGHT = 1.15
"""A discard comes before the draw, so it counts for a little more."""
_ONE = np.float32(1)


def shifts_for(seed: int, view: View, threads: int) -> Array:
    """[thread, shanten]: where in [0, 1) a search's evenly spread samples begin."""
    rng = SplitMix64(derive_seed(seed, "samples", view.live, *view.hand.key))
    return np.array([[rng.next() / 2**64 for _ in range(MOST_SHANTEN)] for _ in range(threads)])


@kernel
def is_full(graph: Record) -> bool:
    """Whether one more path to a ready hand might not fit."""
    ways = graph.first_way[graph.nodes] + _NODES_A_PATH * _WAYS_A_NODE
    return bool(graph.nodes + _NODES_A_PATH > MOST_NODES or ways > _MOST_WAYS)


@kernel
def node_of(t: Record, odds: Record, graph: Record, hand: Array) -> int:
    """Found or added."""
    key = key_of(hand, 0)
    known = find_node(graph, key)
    if known != NONE:
        return known
    node = add_node(graph, key)
    graph.away[node], graph.visits[node] = shanten(t, hand), 0
    copy(hand, graph.hands[node])
    _list_ways(t, odds, graph, node)
    _time_ways(odds, graph, node)
    for turn in range(ROUNDS + 1):
        graph.values[node, turn], graph.after[turn] = 0, 1
    if graph.away[node] == 0:
        advance(graph, node, graph.after, graph.values[node])
    return node


@kernel
def _partners(hand: Array, source: int, tile: int, place: int) -> tuple[int, int]:
    """The two held tiles that meld with a claimed one at this place of the set, or else NONE."""
    if source == PONG:
        return (tile, tile) if place == 0 and hand[tile] >= 2 else (NONE, NONE)
    if tile >= FIRST_HONOUR or not 0 <= tile % RANKS - place < RANKS - 2:
        return NONE, NONE
    one, other = tile - place + (place == 0), tile - place + 2 - (place == 2)
    return (one, other) if hand[one] and hand[other] else (NONE, NONE)


@kernel
def _take_out(hand: Array, one: int, other: int, by: int) -> None:
    change(hand, one, -by)
    change(hand, other, -by)


@kernel
def _claim_helps(t: Record, hand: Array, source: int, tile: int, away: int) -> bool:
    for place in range(3):
        one, other = _partners(hand, source, tile, place)
        if one != NONE:
            _take_out(hand, one, other, 1)
            after = shanten(t, hand)
            _take_out(hand, one, other, -1)
            if after < away:
                return True
    return False


@kernel
def _list_ways(t: Record, odds: Record, graph: Record, node: int) -> None:
    hand, away, way = graph.hands[node], int(graph.away[node]), int(graph.first_way[node])
    waits = useful_kinds(t, hand)
    useful = waits & hand[WANTED]
    while useful:
        tile = lowest(useful)
        useful &= useful - 1
        if not odds.left[tile, hand[tile]]:
            continue
        tai = winning_tai(odds, hand, tile, waits) if odds.least_tai and not away else (0, 0)
        for source in range(3):
            if tai[int(source == DRAW)] == NONE:
                continue
            if source == DRAW or (
                _claim_helps(t, hand, source, tile, away) if away else source != CHI
            ):
                graph.source[way], graph.tile[way] = source, tile
                graph.children[way, 0] = graph.children[way, 1] = NONE
                way += 1
    graph.first_way[node + 1] = way


@kernel
def _time_ways(odds: Record, graph: Record, node: int) -> None:
    """Set the ways' shares, and the node's chances in each round as `back_up` reckons them."""
    chances, total = graph.chances, 0.0
    for turn in range(ROUNDS):
        chances[DRAW, turn] = chances[PONG, turn] = 0
    for way in range(graph.first_way[node], graph.first_way[node + 1]):
        source, tile = graph.source[way], graph.tile[way]
        left, side = odds.left[tile, graph.hands[node, tile]], min(source, PONG)
        for turn in range(ROUNDS):
            chances[side, turn] += odds.comes[source, tile, turn] * left
        # The small term keeps the shares defined once no ordinary round is left.
        share = odds.usually[source, tile] * left * (_CLAIM_WEIGHT if side else 1.0) + 1e-9
        graph.share[way], total = share, total + share
    for way in range(graph.first_way[node], graph.first_way[node + 1]):
        graph.share[way] /= total
    for turn in range(ROUNDS):
        drawn, taken, lasts = chances[DRAW, turn], chances[PONG, turn], odds.lasts[turn]
        claimed = taken * claimed_share(taken, lasts)
        graph.moves_on[node, turn] = claimed + (lasts - claimed) * drawn
        graph.stays[node, turn] = (lasts - claimed) * (_ONE - drawn)


@kernel
def advance(graph: Record, node: int, after: Array, values: Array) -> None:
    """Fill `values` for a node whose useful tile leads to the values `after`; they may be one."""
    later, nearer = np.float32(0), after[ROUNDS]
    values[ROUNDS] = later
    for turn in range(ROUNDS - 1, -1, -1):
        later = graph.moves_on[node, turn] * nearer + graph.stays[node, turn] * later
        nearer, values[turn] = after[turn], later


@kernel
def way_at(graph: Record, node: int, point: float) -> int:
    """The way whose share covers the fractional part of `point`. NONE if no tile can help."""
    first, end = int(graph.first_way[node]), int(graph.first_way[node + 1])
    rest = point - int(point)
    for way in range(first, end):
        rest -= graph.share[way]
        if rest < 0:
            return way
    return end - 1 if end > first else NONE


@kernel
def follow(t: Record, odds: Record, graph: Record, node: int, way: int, both: bool) -> int:
    """The node after the way's best discard. With `both`, a good second one gets its node too.

    A discard that swapping bars never leaves the hand nearer, so none need be ruled out.
    """
    if graph.children[way, 0] != NONE:
        return int(graph.children[way, 0])
    hand, source, tile = graph.hand, int(graph.source[way]), int(graph.tile[way])
    copy(graph.hands[node], hand)
    if source == DRAW:
        change(hand, tile, 1)
        first, second, _ = best_discards(t, odds, hand, 0)
    else:
        first, second = _claim(t, odds, hand, source, tile, int(graph.away[node]))
    discard(hand, first)
    graph.children[way, 0] = node_of(t, odds, graph, hand)
    if both and second != NONE:
        change(hand, first, 1)
        discard(hand, second)
        graph.children[way, 1] = node_of(t, odds, graph, hand)
    return int(graph.children[way, 0])


@kernel
def _claim(
    t: Record, odds: Record, hand: Array, source: int, tile: int, away: int
) -> tuple[int, int]:
    """Lay the meld that leaves the most pace, and return the best discards after it."""
    best, most = (NONE, NONE, NONE, NONE), -np.inf
    for place in range(3):
        one, other = _partners(hand, source, tile, place)
        if one != NONE:
            _take_out(hand, one, other, 1)
            if shanten(t, hand) < away:
                first, second, speed = best_discards(t, odds, hand, 0)
                if speed > most:
                    best, most = (one, other, first, second), speed
            _take_out(hand, one, other, -1)
    _take_out(hand, best[0], best[1], 1)
    lay_meld(hand, tile, source == CHI)
    return best[2], best[3]
