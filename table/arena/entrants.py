"""Who plays: a name, and the way to put that bot in a seat."""

from collections.abc import Container, Mapping, Sequence
from inspect import iscoroutinefunction
from typing import NamedTuple

from seats import Bot, make_bot
from seats.actor import SeatActor
from seats.bot_seat import BotSeat
from seats.spec import BotSpec
from seats.threaded import Threaded
from table.arena.paces import paces
from table.settings import TableSettings

Bots = Sequence[str | Bot] | Mapping[str, str | Bot]

DEFAULT_BOTS = ("efficient", "greedy", "random", "leftmost")
LONGEST_NAME = 100


class Entrant(NamedTuple):
    name: str
    bot: str | Bot
    """``KIND[:ARG]``, or the caller's own object."""

    @property
    def spec(self) -> str | None:
        return self.bot if isinstance(self.bot, str) else None

    @property
    def needs_free_loop(self) -> bool:
        """Whether its answers would be stamped late if another seat held up the loop."""
        return not isinstance(self.bot, str) and iscoroutinefunction(self.bot.act)


def seat_actors(
    entrants: Sequence[Entrant], settings: TableSettings, unlimited: Container[str] = ()
) -> list[SeatActor]:
    """`unlimited` names the players whom the table will wait for, however long they think."""
    pace_of = paces([entrant.name for entrant in entrants], settings, unlimited)
    keep_loop_free = settings.clock == "real" and any(e.needs_free_loop for e in entrants)

    def actor(entrant: Entrant) -> SeatActor:
        think = pace_of[entrant.name]
        if isinstance(entrant.bot, str):
            return BotSeat(make_bot(entrant.bot), think)
        blocks = keep_loop_free and not entrant.needs_free_loop
        return BotSeat(Threaded(entrant.bot) if blocks else entrant.bot, think)

    return [actor(entrant) for entrant in entrants]


def enter(bots: Bots) -> list[Entrant]:
    """Check each bot, and give it a name that no other has."""
    if isinstance(bots, str):
        raise ValueError(f"give a list of bots, not the one string {bots!r}")
    named = bots.items() if isinstance(bots, Mapping) else [(None, bot) for bot in bots]
    entrants: list[Entrant] = []
    for given, bot in named:
        name, bot = _check(given, bot)
        taken = {entrant.name for entrant in entrants}
        candidates = [name, *(f"{name}#{number}" for number in range(2, len(taken) + 2))]
        entrants.append(Entrant(next(n for n in candidates if n not in taken), bot))
    return entrants


def _check(name: str | None, bot: str | Bot) -> Entrant:
    if isinstance(bot, str):
        spec = BotSpec.parse(bot)
        make_bot(bot)
        name, bot = name or spec.name or str(spec)[:LONGEST_NAME], str(spec)
    elif isinstance(bot, type):
        raise ValueError(f"{bot.__name__} is a class: pass an instance, {bot.__name__}()")
    elif not isinstance(bot, Bot):
        raise ValueError(f"{bot!r} is not a bot: it has no act method")
    name = name or type(bot).__name__
    if len(name) > LONGEST_NAME or not "".join(name.split(" ")).replace("　", "").isprintable():
        raise ValueError(
            f"the name {name[:40]!r} is not {LONGEST_NAME} printable characters or fewer"
        )
    return Entrant(name, bot)
