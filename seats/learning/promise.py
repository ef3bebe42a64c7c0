"""A rough value of a hand's shape, looking one tile ahead: an input of the network `features`.

A hand races the other seats. Both sides' chances are counted in unseen tiles for each round, and a
tile that can be claimed counts more than once. The network learns how far to trust the result.
"""

import numpy as np

from rules.tiles import PLACE_IN_SUIT
from seats.search.compiled import Array, Record, kernel, large_kernel
from seats.search.counts import Counts, among, one_less, one_more
from seats.search.discards import lone_kinds, outermost
from seats.search.model import HONOURS, TERMINALS, ending_runs, neighbours
from seats.search.shapes import change, lowest, shanten, spare_kinds, useful_kinds

TWOS = sum(1 << tile for tile, place in enumerate(PLACE_IN_SUIT) if place == 1)
"""And eights."""
_RIVALS = 17
"""The chance that another seat ends the hand in a round, in tiles."""
_DRAWN, _GIVEN = 3.4, 1.3
"""What a win brings, with the loss that it spares, in usual wins."""
_USUAL = np.array([0.95, 0.6, 0.43, 0.34, 0.28, 0.24, 0.2, 0.18, 0.16, 0.15, 0.14])
"""[shanten]: the promise of an ordinary hand."""


@kernel
def _thrown(kinds: int, unseen: Counts) -> float:
    """How often one seat discards one of these, where a tile that is drawn counts 1."""
    outer = 1.2 * among(kinds & HONOURS, unseen) + 0.9 * among(kinds & TERMINALS, unseen)
    return 0.6 * among(kinds, unseen) + 0.4 * among(kinds & TWOS, unseen) + outer


@large_kernel
def pace(useful: int, held: Counts, unseen: Counts) -> float:
    """The chances in a round to take one of these, by a draw, a pong or a chi."""
    pairs = held[1] | held[2]
    chis = useful & ending_runs(held[0] | pairs) & ~pairs
    return among(useful, unseen) + 3 * _thrown(useful & pairs, unseen) + _thrown(chis, unseen)


@large_kernel
def promise(t: Record, hand: Array, held: Counts, unseen: Counts) -> float:
    """Of a hand that is about to draw, without looking ahead."""
    away, useful = shanten(t, hand), useful_kinds(t, hand)
    if away:
        speed = pace(useful, held, unseen)
        return float(_USUAL[away - 1] * speed / (speed + _RIVALS))
    draws, gifts = among(useful, unseen), 3 * _thrown(useful, unseen)
    return (_DRAWN * draws + _GIVEN * gifts) / (draws + gifts + _RIVALS)


@large_kernel
def gains_ahead(t: Record, hand: Array, held: Counts, unseen: Counts) -> tuple[float, float]:
    """What one more tile adds to the promise, by those that lower the shanten and by others."""
    away, useful, now = shanten(t, hand), useful_kinds(t, hand), promise(t, hand, held, unseen)
    kinds = held[0] | held[1] | held[2]
    draws = (useful | kinds | neighbours(kinds)) & (unseen[0] | unseen[1] | unseen[2])
    draws &= ~(useful * (away == 0))
    nearer = wider = 0.0
    while draws:
        tile, draws = lowest(draws), draws & draws - 1
        change(hand, tile, 1)
        best = _after_discard(t, hand, one_more(held, tile), one_less(unseen, tile), tile)
        change(hand, tile, -1)
        if useful >> tile & 1:
            nearer += pace(1 << tile, held, unseen) * (best - _USUAL[away - 1])
        else:
            wider += among(1 << tile, unseen) * max(best - now, 0)
    chances = _RIVALS + (pace(useful, held, unseen) if away else 4 * among(useful, unseen))
    return nearer / chances, wider / chances


@kernel
def _after_discard(t: Record, hand: Array, held: Counts, unseen: Counts, drawn: int) -> float:
    kinds, best = spare_kinds(t, hand) & ~(1 << drawn), 0.0
    lone = outermost(kinds & lone_kinds(held))
    if lone and shanten(t, hand) > 0:  # lone tiles are all alike to the rest of the hand
        kinds = lone & -lone
    while kinds:
        tile, kinds = lowest(kinds), kinds & kinds - 1
        change(hand, tile, -1)
        best = max(best, promise(t, hand, one_less(held, tile), unseen))
        change(hand, tile, 1)
    return best
