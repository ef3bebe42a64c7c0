from rules import Action
from seats.messages import Request


class Leftmost:
    """Makes its first legal discard and never melds. It takes a win that falls into its lap."""

    def act(self, request: Request) -> Action:
        return next(a for a in request.view.legal if a.kind in ("win", "discard", "pass"))
