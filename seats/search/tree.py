"""Monte Carlo tree search on the graph of hands.

A playout draws useful tiles only, each as often as its share, and adds the hands that it meets.
A hand's values are then those of its tried ways, weighted by their true chances.
"""

from collections.abc import Sequence

import numpy as np

from seats.search.budget import Budget
from seats.search.choices import Line
from seats.search.compiled import Array, Record, kernel, record
from seats.search.graph import GRAPH, advance, follow, is_full, node_of, way_at
from seats.search.model import NONE
from seats.search.odds import ROUNDS
from seats.search.shapes import TABLES
from seats.search.shortlist import shortlist
from seats.search.values import PROSPECTS

_GOLDEN = (5**0.5 - 1) / 2
"""Its multiples spread a node's visits over its ways as evenly as can be."""
_CURIOSITY = 0.35
"""UCB's constant, as a share of the best value among the choices."""
_VISITS_BEFORE_SECOND = 4


@kernel
def _doubt(best: float, all_visits: int) -> float:
    """What a choice with one visit may be worth beyond its value. It shrinks as their root."""
    return float(_CURIOSITY * (best + 1e-3) * np.sqrt(np.log(all_visits + 1)))


@kernel
def _is_valued(graph: Record, node: int) -> bool:
    return bool(node != NONE and (graph.visits[node] > 0 or graph.away[node] == 0))


@kernel
def _discard_to_try(graph: Record, way: int) -> int:
    first, second = int(graph.children[way, 0]), int(graph.children[way, 1])
    if second == NONE or graph.visits[first] < _VISITS_BEFORE_SECOND:
        return first
    if not graph.visits[second]:
        return second
    one, other = graph.values[first, 1], graph.values[second, 1]
    doubt = _doubt(max(one, other), graph.visits[first] + graph.visits[second])
    hope = one + doubt / np.sqrt(graph.visits[first])
    return second if other + doubt / np.sqrt(graph.visits[second]) > hope else first


@kernel
def _revalue(graph: Record, node: int) -> None:
    after, values, tried = graph.after, graph.values, np.float32(0)
    for turn in range(ROUNDS + 1):
        after[turn] = 0
    for way in range(graph.first_way[node], graph.first_way[node + 1]):
        first, second, share = graph.children[way, 0], graph.children[way, 1], graph.share[way]
        if _is_valued(graph, first):
            if _is_valued(graph, second) and values[second, 1] > values[first, 1]:
                first = second
            tried += share
            for turn in range(ROUNDS + 1):
                # A tile that would spoil the hand can be let go.
                after[turn] += share * max(values[first, turn], values[node, turn])
    for turn in range(ROUNDS + 1):
        after[turn] /= tried
    advance(graph, node, after, values[node])


@kernel
def playout(t: Record, odds: Record, graph: Record, node: int, shifts: Array) -> None:
    steps = 0
    while True:
        away = graph.away[node]
        way = way_at(graph, node, shifts[away] + graph.visits[node] * _GOLDEN) if away else NONE
        graph.visits[node] += 1
        if way == NONE:
            break
        graph.path[steps] = node
        steps += 1
        follow(t, odds, graph, node, way, True)
        node = _discard_to_try(graph, way)
    for step in range(steps - 1, -1, -1):
        _revalue(graph, graph.path[step])


@kernel
def _line_to_try(visits: Array, worths: Array) -> int:
    best, all_visits = 0.0, 0
    for n in range(len(visits)):
        if not visits[n]:
            return n
        best, all_visits = max(best, worths[n]), all_visits + visits[n]
    line, most, doubt = 0, -np.inf, _doubt(best, all_visits)
    for n in range(len(visits)):
        hope = worths[n] + doubt / np.sqrt(visits[n])
        if hope > most:
            line, most = n, hope
    return line


@kernel
def grow(
    t: Record,
    odds: Record,
    graph: Record,
    hands: Array,
    weights: Array,
    visits: Array,
    worths: Array,
    shifts: Array,
    playouts: int,
) -> int:
    """Each playout goes to the line with the most hope. Returns how many there was room for."""
    for done in range(playouts):
        if is_full(graph):
            return done
        line = _line_to_try(visits, worths)
        root = node_of(t, odds, graph, hands[line])
        playout(t, odds, graph, root, shifts)
        visits[line] += 1
        values = graph.values[root]
        worths[line] = weights[line, 0] * values[0] + weights[line, 1] * values[1]
    return playouts


class Tree:
    """Each thread grows a tree of its own, and their visits are added."""

    def __init__(self, threads: int) -> None:
        self._graphs = [record(GRAPH) for _ in range(threads)]
        self._prospects = record(PROSPECTS)

    def weigh(self, odds: Record, lines: Sequence[Line], shifts: Array, budget: Budget) -> Array:
        """Each line's share of the visits. Its worth is added as part of a visit, to break ties."""
        chosen, graphs = shortlist(odds, self._prospects, lines), self._graphs
        visits = np.zeros((len(graphs), len(chosen.places)), np.int64)
        worths = np.zeros(visits.shape)
        for graph in graphs:
            graph.nodes = 0

        def work(thread: int, quota: int) -> int:
            return grow(
                TABLES, odds, graphs[thread], chosen.hands, chosen.weights,
                visits[thread], worths[thread], shifts[thread], quota,
            )  # fmt: skip

        nodes = 0
        is_open = len({lines[n].action for n in chosen.places}) > 1
        while is_open and budget.step(work):
            before, nodes = nodes, sum(graph.nodes for graph in graphs)
            is_open = nodes > before or visits.sum(0).argmax() != worths.sum(0).argmax()
        counts = chosen.guesses
        if visits.any():
            counts[chosen.places] = visits.sum(0) + worths.mean(0)
        return counts / (counts.sum() or 1)
