"""Flat Monte Carlo: each line is played on by one fixed policy, and the results are averaged."""

from collections.abc import Sequence

import numpy as np

from seats.search.budget import Budget
from seats.search.choices import Line
from seats.search.compiled import Array, Record, kernel, record
from seats.search.graph import GRAPH, advance, follow, is_full, node_of, way_at
from seats.search.model import NONE
from seats.search.odds import ROUNDS
from seats.search.shapes import TABLES
from seats.search.shortlist import MOST_LINES, Shortlist, shortlist
from seats.search.values import PROSPECTS

_STRIDES = np.sqrt([1, 2, 3, 5, 7, 11, 13, 17, 19, 23, 29])
"""By shanten. Multiples of these irrationals cover the combinations of tiles evenly."""

_FEWEST_SAMPLES = 24
_SURE = 2.5
"""Standard errors."""
_NEGLIGIBLE = 0.0003
"""A line that could not be better than the leader by more than this is dropped."""

TALLY = np.dtype(
    [
        ("samples", "i8"),
        ("sums", "f8", MOST_LINES),
        # [line, line]: the sum of the squares of their differences.
        ("squares", "f8", (MOST_LINES, MOST_LINES)),
        ("latest", "f8", MOST_LINES),
    ],
    align=True,
)


@kernel
def rollout(t: Record, odds: Record, graph: Record, node: int, shifts: Array, sample: int) -> None:
    """Play on to a ready hand, and leave the chances of winning that way in `graph.after`."""
    steps = 0
    while graph.away[node]:
        away = graph.away[node]
        way = way_at(graph, node, shifts[away] + sample * _STRIDES[away])
        if way == NONE:
            break
        graph.path[steps] = node
        steps += 1
        node = follow(t, odds, graph, node, way, False)
    for turn in range(ROUNDS + 1):
        graph.after[turn] = graph.values[node, turn]
    for step in range(steps - 1, -1, -1):
        advance(graph, graph.path[step], graph.after, graph.after)


@kernel
def sample_lines(
    t: Record,
    odds: Record,
    graph: Record,
    tally: Record,
    hands: Array,
    weights: Array,
    live: Array,
    shifts: Array,
    samples: int,
) -> None:
    """So many rollouts of each live line, all lines on the same random numbers."""
    for _ in range(samples):
        for n in live:
            if is_full(graph):
                graph.nodes = 0  # it only saves working out the policy again
            rollout(t, odds, graph, node_of(t, odds, graph, hands[n]), shifts, tally.samples)
            tally.latest[n] = weights[n, 0] * graph.after[0] + weights[n, 1] * graph.after[1]
        for n in live:
            tally.sums[n] += tally.latest[n]
            for other in live:
                tally.squares[n, other] += (tally.latest[n] - tally.latest[other]) ** 2
        tally.samples += 1


class Rollouts:
    def __init__(self, threads: int) -> None:
        self._graphs = [record(GRAPH) for _ in range(threads)]
        self._prospects = record(PROSPECTS)

    def weigh(self, odds: Record, lines: Sequence[Line], shifts: Array, budget: Budget) -> Array:
        """The worth of each line. One that is dropped keeps its distance from the leader."""
        chosen = shortlist(odds, self._prospects, lines)
        worths, live = chosen.guesses, np.arange(len(chosen.places))
        tallies = [record(TALLY) for _ in self._graphs]
        for graph in self._graphs:
            graph.nodes = 0

        def work(thread: int, quota: int) -> int:
            samples = -(-quota // len(live))
            sample_lines(
                TABLES, odds, self._graphs[thread], tallies[thread],
                chosen.hands, chosen.weights, live, shifts[thread], samples,
            )  # fmt: skip
            return samples * len(live)

        while len({lines[n].action for n in chosen.places[live]}) > 1 and budget.step(work):
            worths, live = _review(chosen, tallies, worths, live)
        return worths


def _review(
    chosen: Shortlist, tallies: Sequence[Record], worths: Array, live: Array
) -> tuple[Array, Array]:
    """The worths as now known, and the lines that could still be the best."""
    samples = sum(tally.samples for tally in tallies)
    if samples < _FEWEST_SAMPLES:
        return worths, live
    means = np.sum([tally.sums[live] for tally in tallies], 0) / samples
    leader, best = live[means.argmax()], means.max()
    worths = worths * (best / worths.max() * (1 - 1e-9)) if worths.max() else worths.copy()
    worths[chosen.places[live]] = means
    gaps = best - means
    squares = sum(tally.squares[leader, live] for tally in tallies)
    errors = np.sqrt(np.maximum(squares / samples - gaps**2, 0) / samples)
    return worths, live[(_SURE * errors - gaps > _NEGLIGIBLE) | (live == leader)]
