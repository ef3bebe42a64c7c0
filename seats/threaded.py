"""A plain bot on a thread, for tables where other seats need the loop to stay free."""

from collections.abc import Callable
from functools import partial
from inspect import isawaitable
from typing import Any

import trio

from seats.bot import OPTIONAL_METHODS, Bot
from seats.messages import Request


class Threaded:
    """Calls one method of `bot` at a time. An overrun holds up only that bot's next call."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._turn = trio.CapacityLimiter(1)
        for name in OPTIONAL_METHODS:
            if hasattr(bot, name):
                setattr(self, name, partial(self._call, getattr(bot, name)))

    async def act(self, request: Request) -> Any:
        return await self._call(self._bot.act, request)

    async def _call(self, method: Callable[..., object], *message: object) -> object:
        result = await trio.to_thread.run_sync(
            lambda: [method(*message)], abandon_on_cancel=True, limiter=self._turn
        )
        # In a list, because trio refuses a coroutine as a thread's result.
        return await result[0] if isawaitable(result[0]) else result[0]
