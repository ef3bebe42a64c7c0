"""What a claim window must do, stated afresh and on plain strings.

It shares no code with the dealer or with `rules.claims`, so that it can catch them out.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

_CHAIRS = "ESWN"
_BEST_FIRST = ("win", "kong", "pong", "chi")


class Wish(NamedTuple):
    """What one seat will do. Times are microseconds."""

    seat: str
    choices: tuple[str, ...]
    limit: int
    says: str | None
    after: int = 0


class Prediction(NamedTuple):
    granted: list[str]
    closed: int
    verdicts: dict[str, list[str]]
    faults: list[str]


class _Question(NamedTuple):
    wish: Wish
    asked: int

    @property
    def in_time(self) -> bool:
        return self.wish.says is not None and self.wish.after < self.wish.limit

    @property
    def settled(self) -> int:
        return self.asked + (self.wish.after if self.in_time else self.wish.limit)

    @property
    def claim(self) -> str | None:
        says = self.wish.says
        return says if self.in_time and says in self.wish.choices and says != "pass" else None


class Oracle(NamedTuple):
    discarder: str
    all_winners: bool

    def takers(self, claims: Mapping[str, str | None]) -> list[str]:
        """The rule of priority: the best kind of claim, and of equals the nearest."""
        for kind in _BEST_FIRST:
            seats = [s for s in self._nearest_first() if (claims.get(s) or "").startswith(kind)]
            if seats:
                return seats if kind == "win" and self.all_winners else seats[:1]
        return []

    def predict(self, policy: str, wishes: Sequence[Wish], longest_limit: int) -> Prediction:
        if policy == "ordered":
            questions = list(self._one_by_one(wishes))
        else:
            questions = [_Question(wish, 0) for wish in wishes]
        closed = max(question.settled for question in questions)
        if policy == "decisive":
            closed = min(q.settled for q in questions if self._is_decided(questions, q.settled))
        if policy == "fixed":
            closed = longest_limit
        # The policy decides when the window closes, and never who takes the tile.
        claims = {wish.seat: _Question(wish, 0).claim for wish in wishes}
        takers = self.takers(claims)
        rows = sorted(
            (
                row
                for question in questions
                for row in _verdicts(question, questions, closed, takers)
            ),
            key=lambda row: row[0],
        )
        verdicts = {q.wish.seat: [v for _, s, v in rows if s == q.wish.seat] for q in questions}
        faults = [
            f"{q.wish.seat} {'illegal' if q.in_time else 'timeout'}"
            for q in sorted(questions, key=lambda q: (q.settled, _CHAIRS.index(q.wish.seat)))
            if q.settled <= closed and not (q.in_time and q.wish.says in q.wish.choices)
        ]
        return Prediction([f"{seat} {claims[seat]}" for seat in takers], closed, verdicts, faults)

    def _nearest_first(self) -> str:
        return (_CHAIRS * 2).split(self.discarder)[1]

    def _is_decided(self, questions: Sequence[_Question], moment: int) -> bool:
        """Whether every way in which the open requests could still end gives one result."""
        endings = [[q.claim] if q.settled <= moment else q.wish.choices for q in questions]
        results = set()
        for ending in product(*endings):
            claims = {q.wish.seat: says for q, says in zip(questions, ending, strict=True)}
            results.add(tuple((seat, claims[seat]) for seat in self.takers(claims)))
        return len(results) == 1

    def _one_by_one(self, wishes: Sequence[Wish]) -> Iterator[_Question]:
        by_seat = {wish.seat: wish for wish in wishes}
        moment, taken, asked_before = 0, "", set()
        for kind, seat in product(_BEST_FIRST, self._nearest_first()):
            wish = by_seat.get(seat)
            choices = tuple(c for c in wish.choices if c.startswith(kind)) if wish else ()
            if not wish or not choices or (taken and not (kind == "win" and self.all_winners)):
                continue
            # A seat passes on the questions that its wish is not about, and errs only once.
            errs = wish.says not in wish.choices and seat not in asked_before
            says = wish.says if errs or wish.says in (None, *choices) else "pass"
            question = _Question(wish._replace(choices=(*choices, "pass"), says=says), moment)
            yield question
            asked_before.add(seat)
            moment, taken = question.settled, taken or question.claim or ""


def _verdicts(
    question: _Question, questions: Sequence[_Question], closed: int, takers: Sequence[str]
) -> Iterator[tuple[int, str, str]]:
    (seat, choices, _, says, after), asked = question
    arrives = asked + after
    is_withdrawn = question.settled > closed
    is_stale = any(q.wish.seat == seat and asked < q.asked < arrives for q in questions)
    if says is None or is_stale:
        yield min(question.settled, closed), seat, "withdrawn" if is_withdrawn else "silent"
    if says is None:
        return
    fitting = {
        "stale": is_stale,
        "late": not question.in_time,
        "withdrawn": is_withdrawn,
        "illegal": says not in choices,
        "passed": says == "pass",
        "outranked": seat not in takers,
        "granted": True,
    }
    yield arrives, seat, next(verdict for verdict, fits in fitting.items() if fits)
