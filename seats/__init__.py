"""What sits in a chair: bots, and the messages that they get.

docs/python.md describes each name. Everything not in ``__all__`` is private.
"""

from seats.bot import Bot
from seats.messages import HandEnd, HandStart, Request, Verdict
from seats.spec import make_bot

__all__ = ["Bot", "HandEnd", "HandStart", "Request", "Verdict", "make_bot"]
