"""From the legal actions to the model hands that they lead to, and from their values back."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rules import Action, View
from rules.actions import PONG, WIN
from rules.claims import barred_after
from seats.search.compiled import Array, Record
from seats.search.model import CLAIMED, lay_meld, model_hand
from seats.search.shapes import TABLES, change, shanten


class Line(NamedTuple):
    """An action, with the discard that follows a claim, up to where the seat waits for a tile."""

    action: Action
    hand: Array
    away: int
    thrown: int | None = None
    """The tile that others could win on."""
    wait: float = 1.0
    """The share of round 1 that comes before the seat's next draw."""

    def worth(self, odds: Record, values: Array) -> float:
        """Given the values of `hand`."""
        value = float(values[0] + self.wait * (values[1] - values[0]))
        if self.thrown is None:
            return value
        return value * (1 - float(odds.risk[self.thrown, 0])) - float(odds.cost[self.thrown, 0])


def lines_of(view: View) -> list[Line]:
    """At least one for each legal action but a win."""
    start = model_hand(view.hand, view.melds[view.seat])
    return [
        Line(action, hand, shanten(TABLES, hand), thrown, wait)
        for action in view.legal
        if action is not WIN
        for hand, thrown, wait in _outcomes(view, action, start.copy())
    ]


def _outcomes(view: View, action: Action, hand: Array) -> Iterator[tuple[Array, int | None, float]]:
    if action.kind == "discard":
        change(hand, int(action.tile), -1)
        yield hand, int(action.tile), 1.0
    elif action.kind == "kong":
        tile, rules = int(action.tile), view.rules
        is_added = hand[tile] == 1
        if not is_added:
            lay_meld(hand, tile, False)
            hand[CLAIMED] -= not view.offer
        change(hand, tile, -hand[tile])
        wastes_a_win = view.offer and not rules.win_on_open_kong_replacement
        wait = 1.0 if wastes_a_win and shanten(TABLES, hand) == 0 else 0.0
        yield hand, tile if is_added and rules.robbing_kong else None, wait
    elif view.offer and action.kind != "pass":
        claimed = view.offer.tile
        for tile in (claimed, claimed) if action is PONG else action.tiles:
            change(hand, int(tile), -1)
        lay_meld(hand, int(claimed), action is not PONG)
        barred = barred_after(action, claimed, view.rules)
        for tile in view.hand.kinds():
            if hand[tile] and tile not in barred:
                change(after := hand.copy(), int(tile), -1)
                yield after, int(tile), 1.0
    elif view.offer:
        still_to_draw = (view.seat - view.offer.seat - 1) % 4 + view.offer.robbing
        yield hand, None, still_to_draw / 3


def ranked(
    view: View, worths: Iterable[tuple[Line, float]], win: float = 1.0
) -> dict[Action, float]:
    """Each legal action with the worth of its best line, best first."""
    best = {WIN: win} if view.legal[0] is WIN else {}
    for line, worth in worths:
        best[line.action] = max(worth, best.get(line.action, worth))
    return dict(sorted(best.items(), key=lambda item: -item[1]))
