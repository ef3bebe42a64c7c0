"""Every way in which one claim window can go, each played at a real table and checked."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple, get_args

from rules import Game
from rules.chairs import SEATS
from seats.stamps import SECOND, micros
from table.lab.oracle import Oracle, Prediction, Wish
from table.lab.outcome import RaceOutcome
from table.lab.race import Race
from table.lab.runner import play_race
from table.lab.scenario import Expect, Say
from table.lab.scripted import ScriptedSeat
from table.settings import WindowPolicy

POLICIES: tuple[WindowPolicy, ...] = get_args(WindowPolicy)
MOST_FAILURES_KEPT = 20
_SHORTEST_LIMIT = 10
_EDGES = (-1, 0, 1)
_ORACLE_ASSUMES = {
    "then": (), "expect": None, "bank": 0.0, "increment": 0.0, "margin": 0.0,
    "on_timeout": "default-move", "on_illegal": "default-move", "on_crash": "default-move",
}  # fmt: skip


class Failure(NamedTuple):
    race: Race
    """A scenario that shows it, and expects what the oracle does."""
    reasons: list[str]


class Exploration(NamedTuple):
    schedules: int
    failed: int
    failures: list[Failure]
    """The first few."""


async def explore(race: Race, progress: Callable[[int, int], None] | None = None) -> Exploration:
    """Try the race's first window with every schedule. The caller provides the virtual clock."""
    position = race.position()
    window = position.step({race.turn: race.move}) if race.move else position
    if window.offer is None:
        raise ValueError("nobody can claim here, so there is no window to explore")
    limits = [micros(race.plan(seat).claim_time or race.claim_time) for seat in SEATS]
    if min(limits) < _SHORTEST_LIMIT:
        raise ValueError(f"a limit below {_SHORTEST_LIMIT} µs leaves no room for early answers")
    oracle = Oracle(race.turn, race.rules.winners == "all")
    schedules = list(_schedules(window, limits))
    total, failed, failures = len(schedules) * len(POLICIES), 0, []
    for done, (wishes, policy) in enumerate(product(schedules, POLICIES), 1):
        prediction = oracle.predict(policy, wishes, max(limits))
        trial = _scenario(race, policy, wishes, prediction)
        seats = [ScriptedSeat() for _ in SEATS]
        outcome = await play_race(trial, position, seats)
        if reasons := [*outcome.unmet, *_miscounts(outcome, seats)]:
            failed += 1
            if failed <= MOST_FAILURES_KEPT:
                failures.append(Failure(trial, reasons))
        if progress:
            progress(done, total)
    return Exploration(total, failed, failures)


def _schedules(window: Game, limits: Sequence[int]) -> Iterator[list[Wish]]:
    """Each legal answer, an illegal one and silence for each seat, at every telling time."""
    silent = [
        Wish(seat.name, tuple(map(str, window.view(seat).legal)), limits[seat], None)
        for seat in window.to_act
    ]
    assert window.offer is not None
    illegal = f"discard {window.offer.tile}"
    tick = min(limits) // (len(silent) + 2)
    for words in product(*[(*wish.choices, illegal, None) for wish in silent]):
        speakers = [wish for wish, says in zip(silent, words, strict=True) if says]
        for times in _arrivals(speakers, tick):
            after = dict(zip(speakers, times, strict=True))
            yield [
                wish._replace(says=says, after=after.get(wish, 0))
                for wish, says in zip(silent, words, strict=True)
            ]


def _arrivals(speakers: Sequence[Wish], tick: int) -> Iterator[tuple[int, ...]]:
    """Every order of arrival with ties, and just before, on and just after each deadline."""
    early = [tick * place for place in range(1, len(speakers) + 1)]
    for times in product(*[[*early, *(wish.limit + edge for edge in _EDGES)] for wish in speakers]):
        used = sorted(set(times).intersection(early))
        if used == early[: len(used)]:  # only the order matters, so gaps would repeat it
            yield times


def _scenario(race: Race, policy: str, wishes: Sequence[Wish], prediction: Prediction) -> Race:
    answers = {w.seat: (Say(say=w.says, after=w.after / SECOND),) for w in wishes if w.says}
    seats = {
        seat.name: race.plan(seat).model_copy(
            update={"answers": answers.get(seat.name, ()), "bank": None, "one_at_a_time": False}
        )
        for seat in SEATS
    }
    expect = Expect.model_construct(
        granted=tuple(prediction.granted),
        closed_at=prediction.closed / SECOND,
        verdicts={wish.seat: tuple(prediction.verdicts.get(wish.seat, ())) for wish in wishes},
        faults=tuple(prediction.faults),
    )
    changes = {"window": policy, "seats": seats, "expect": expect}
    return race.model_copy(update=_ORACLE_ASSUMES | changes)


def _miscounts(outcome: RaceOutcome, seats: Sequence[ScriptedSeat]) -> Iterator[str]:
    """Signs of a request that was settled twice, or never."""
    for chair, seat in zip(SEATS, seats, strict=True):
        listed = sum(exchange.seat is chair for _, exchange in outcome.exchanges())
        if listed != len(seat.requests):
            yield f"{chair} got {len(seat.requests)} requests, but {listed} are listed"
        if len(seat.heard) != seat.answers_sent:
            yield f"{chair} gave {seat.answers_sent} answers, but heard {len(seat.heard)} verdicts"
