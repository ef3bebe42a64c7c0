"""A seat whose bot is an object in the table's own process."""

from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from inspect import isawaitable, iscoroutine, iscoroutinefunction
from time import perf_counter, thread_time

import trio

from rules import Action, Event
from seats.actor import Notice, SeatActor
from seats.bot import NOTICE_METHODS, Bot, as_text, summary
from seats.brake import wait_for_threads
from seats.messages import HandEnd, HandStart, Request, Verdict
from seats.search.searcher import Searcher
from seats.stamps import SECOND, clock_is_virtual, now, sleep_until
from seats.think import Pace, ThinkModel


class BotSeat(SeatActor):
    """A plain `act` blocks the table while it runs, so it is stamped with its own time alone."""

    resources: ExitStack | None = None
    """Closed with the seat."""

    def __init__(self, bot: Bot, think: Pace | ThinkModel | None = None) -> None:
        self._bot = bot
        self._pace = Pace(think) if callable(think) else think
        self._handlers = {
            kind: getattr(bot, name) for kind, name in NOTICE_METHODS.items() if hasattr(bot, name)
        }
        self._talk: Callable[[], object] | None = getattr(bot, "talk", None)
        self.hears_events = Event in self._handlers
        self.hears_verdicts = Verdict in self._handlers
        self._in_transit: set[trio.CancelScope] = set()
        self._thinking: trio.CancelScope | None = None
        self._virtual = False
        self._metered: Searcher | None = None
        """The bot, if its work is counted in place of its time."""

    def take_request(self, request: Request) -> None:
        if self._thinking:
            self._stop_thinking()
        timer = thread_time if self._pace else perf_counter
        began = timer()
        said: str | Awaitable[str]
        try:
            if self._metered:
                said, stated = self._metered.act_on_virtual_clock(request)
            else:
                said, stated = self._bot.act(request), 0.0
        except BaseException as error:
            self.crash(describe(error), stamp=self._own_stamp(request, timer() - began))
            return
        spent = timer() - began
        # A remark in a claim window would show that the seat was asked.
        talk = self._talk if self._talk and not request.view.offer else None
        is_async = type(said) is not Action and isawaitable(said)
        if self._pace or is_async or (talk and iscoroutinefunction(talk)):
            self._thinking = trio.CancelScope(deadline=request.deadline / SECOND)
            self.nursery.start_soon(
                self._answer_later, self._thinking, request, said, spent, stated
            )
        else:
            if talk:
                self._talk_now(talk)
                spent = timer() - began
            self.answer(request.id, as_text(said), self._own_stamp(request, spent))

    def _talk_now(self, talk: Callable[[], object]) -> object:
        try:
            text = talk()
        except BaseException as error:
            self.crash(describe(error), over_notice=True)
            return None
        if isinstance(text, str):
            self.say(text)
        return text

    async def _talk_in_time(self, talk: Callable[[], object]) -> None:
        if isawaitable(pending := self._talk_now(talk)):
            wait_for_threads()
            try:
                if isinstance(text := await pending, str):
                    self.say(text)
            except BaseException as error:
                self.crash(describe(error), over_notice=True)

    def _own_stamp(self, request: Request, spent: float) -> int:
        return request.asked if self._virtual else request.asked + int(spent * SECOND)

    async def _answer_later(
        self,
        scope: trio.CancelScope,
        request: Request,
        said: str | Awaitable[str],
        spent: float,
        stated: float,
    ) -> None:
        with scope:
            try:
                if isawaitable(said):
                    wait_for_threads()
                    said = await said
            except BaseException as error:
                self.crash(describe(error))
                return
            travel = 0
            if self._pace:
                if self.on_wish:
                    self.on_wish(request, as_text(said))
                thought, travel = self._pace.draw(request, spent, stated)
                done = request.asked + thought
                await sleep_until(min(done, request.deadline))
                if done >= request.deadline:
                    return
            if self._talk and not request.view.offer:
                await self._talk_in_time(self._talk)
            if travel:
                self.nursery.start_soon(self._travel, now() + travel, request.id, as_text(said))
            else:
                self.answer(request.id, as_text(said), now())

    async def _travel(self, arrival: int, request_id: int, said: str) -> None:
        """Neither the deadline nor the next request calls back an answer; the hand's end does."""
        with trio.CancelScope() as scope:
            self._in_transit.add(scope)
            await sleep_until(arrival)
            self.answer(request_id, said, now())

    def release(self) -> None:
        if self.resources:
            self.resources.close()

    def _stop_thinking(self) -> None:
        if self._thinking:
            self._thinking.cancel()
            self._thinking = None

    async def take_notice(self, notice: Notice) -> None:
        if type(notice) in (HandEnd, HandStart):  # a void hand has no end
            self._stop_thinking()
            while self._in_transit:
                self._in_transit.pop().cancel()
        if type(notice) is HandStart:
            self._virtual = clock_is_virtual()
            if self._virtual and isinstance(self._bot, Searcher):
                self._metered, self._pace = self._bot, self._pace or Pace()
            if self._pace:
                self._pace.start_hand(notice.seed)
        if handler := self._handlers.get(type(notice)):
            try:
                if iscoroutine(pending := handler(notice)):
                    wait_for_threads()
                    with trio.move_on_after(self.startup) as timer:
                        await pending
                    if timer.cancelled_caught:
                        why = f"a notice took over the start-up limit of {self.startup:g} s"
                        self.crash(why, over_notice=True)
            except BaseException as error:
                self.crash(describe(error), over_notice=True)
        if self._talk and type(notice) is HandEnd:
            with trio.move_on_after(self.startup):
                await self._talk_in_time(self._talk)


def describe(error: BaseException) -> str:
    """A bot's exception on one line. The table's own are raised again."""
    stopping = trio.Cancelled, KeyboardInterrupt, GeneratorExit
    if isinstance(error, BaseExceptionGroup) and (stop := error.subgroup(stopping)):
        raise stop
    if isinstance(error, stopping):
        raise error
    return summary(error)
