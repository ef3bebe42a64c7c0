"""Wins when it can, claims nothing else, and discards towards a ready hand."""

from rules import shanten


class MyBot:
    def act(self, request):
        view = request.view
        if "win" in view.legal:
            return "win"
        if "pass" in view.legal:
            return "pass"
        discards = [action for action in view.legal if action.kind == "discard"]
        return min(discards, key=lambda action: shanten(view.hand.minus(action.tile)))
