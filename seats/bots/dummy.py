from rules import Action
from seats.messages import Request


class Dummy:
    """Always makes the default move, as the table does for a seat that it has taken over."""

    def act(self, request: Request) -> Action:
        return request.view.default_action()
