from rules import Action, View
from rules.actions import DISCARD, PASS, WIN
from rules.chairs import FOLLOWERS
from rules.scoring.payments import dealer_tai, price
from seats.learning.networks import SHARPNESS
from seats.learning.policy import policy_in
from seats.learning.weights import SHIPPED
from seats.search.budget import Budget
from seats.search.choices import for_one_suit, lines_of, own_hand, ranked
from seats.search.compiled import Record
from seats.search.deepening import Deepening
from seats.search.searcher import Searcher
from seats.search.shapes import TABLES, change, useful_kinds
from seats.search.stakes import odds_in_points, tai_in_points, usual_win
from seats.search.tai import winning_tai

_CLOSE = 0.22
"""In tai."""
_BIRD_IN_HAND = 1.1
"""How much more than a sure win playing on must promise."""


class Champion(Searcher):
    """Makes the choice that is worth the most points, by the mean of a search and of `net`."""

    RATE = 500_000
    UNIT = "points"

    def prepare(self) -> None:
        self._search, self._policy = Deepening(self.threads), policy_in(SHIPPED)

    def weigh(self, view: View, budget: Budget, every_action: bool = False) -> dict[Action, float]:
        """`every_action` is for a second look: it searches poor choices too, and asks no network.

        So the network's errors, which may have swayed the first look, do not count twice.
        """
        odds, lines = odds_in_points(view), lines_of(view, declaring=True)
        lines += for_one_suit(lines)
        opinion = {} if every_action else self.opinion(view)
        plain = (DISCARD[a.tile] if a.kind == "ready" else a for a, *_ in lines)
        leanings = [opinion.get(action, 0.0) for action in plain]
        close = _CLOSE * tai_in_points(view.rules)
        sums = self._search.weigh(odds, lines, budget, close, every_action, leanings)
        # The best line keeps the search's worth, and the others fall behind it by the mean of both.
        most, leaning = max(zip(sums, leanings, strict=True))
        worths = [most - leaning + (each - most) / (2 if opinion else 1) for each in sums]
        win = _gain(view, odds) if view.legal[0] is WIN else 0.0
        values = ranked(view, zip(lines, worths, strict=True), win)
        if WIN not in values:
            return values
        # A cheap win on a discard can be worth less than the chance of drawing it, as all then pay.
        # Before its first discard a seat's win is 人胡, which no later one can match.
        may_wait = view.offer and view.discards[view.seat] and not view.rules.missed_win_bars
        by_network = opinion[PASS] - opinion[WIN] if may_wait and opinion else 0.0
        if may_wait and values[PASS] + by_network > win * _BIRD_IN_HAND:
            return {PASS: values[PASS]} | values
        return {WIN: win} | values

    def opinion(self, view: View) -> dict[Action, float]:
        """The points by which the network puts each choice behind its best.

        It has none under a minimum of tai or once a seat has declared, as it sees neither.
        """
        if view.rules.min_tai or any(view.declared):
            return {}
        actions, advantages, _ = self._policy.judge(view)
        unit = usual_win(view.rules) / SHARPNESS
        return dict(zip(actions, (advantages * unit).tolist(), strict=True))


def _gain(view: View, odds: Record) -> float:
    """What the win that is offered brings."""
    hand, is_drawn = own_hand(view), int(not view.offer)
    tile = view.offer.tile if view.offer else view.drawn
    assert tile is not None
    change(hand, int(tile), -is_drawn)
    tai = winning_tai(odds, hand, int(tile), useful_kinds(TABLES, hand))[is_drawn]
    # The win is legal, so any tai that the model lacks are those of the moment.
    tai = max(tai, view.rules.min_tai)
    payers = [view.offer.seat] if view.offer else FOLLOWERS[view.seat]
    extra = sum(dealer_tai(view.streak, view.rules).values())
    dealers = [extra * (view.dealer in (view.seat, payer)) for payer in payers]
    return float(sum(price(tai, view.rules, each) for each in dealers))
