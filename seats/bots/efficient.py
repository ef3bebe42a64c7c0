from rules import Action, Hand, shanten, useful_tiles
from rules.actions import PASS, WIN
from rules.tiles import RANKS, TILES
from seats.bots._lookahead import hands_after
from seats.messages import Request

# The nearer a tile is to the middle of its suit, the more runs it can join.
_WORTH = tuple(0 if t.is_honour else min(t.rank, RANKS + 1 - t.rank, 3) for t in TILES)


class Efficient:
    """Keeps the least shanten, then the most useful unseen tiles. It claims only to get nearer."""

    def act(self, request: Request) -> Action:
        view = request.view
        if view.legal[0] is WIN:
            return WIN
        options = [
            (shanten(hand), action, hand)
            for action in view.legal
            for hand in hands_after(view, action)
        ]
        least = min(distance for distance, _, _ in options)
        if view.offer and shanten(view.hand) == least:
            return PASS
        unseen = view.unseen()

        def promise(option: tuple[Action, Hand]) -> tuple[bool, int, int]:
            action, hand = option
            useful = sum([unseen[tile] for tile in useful_tiles(hand)])
            worth = _WORTH[action.tile] if action.kind == "discard" else 0
            return action.kind == "kong", useful, -worth

        nearest = [(action, hand) for distance, action, hand in options if distance == least]
        return max(nearest, key=promise)[0]
