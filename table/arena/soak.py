"""Long play with every invariant checked in every position, and every record replayed."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rules import Game, Record, Rules
from rules.chairs import SEATS
from rules.invariants import InvariantError, check_invariants
from rules.record import Move
from rules.rng import SplitMix64, derive_seed
from seats import Bot, HandStart, Request, make_bot
from table.arena.schedule import deal


class Soak(NamedTuple):
    bots: Sequence[str]
    """Each seat of each hand gets one of these, by chance."""
    rule_sets: Sequence[Rules]
    """They take turns, hand by hand."""
    seed: int


class Tally(NamedTuple):
    totals: Counter[str]
    """Of hands, positions, draws and wins."""
    patterns: Counter[str]
    """The wins that each pattern was part of."""


def soak_hands(soak: Soak, numbers: range) -> Tally:
    """Raises `InvariantError`, naming the first hand that goes wrong."""
    tally = Tally(Counter(), Counter())
    benches = [[make_bot(spec) for spec in soak.bots] for _ in SEATS]
    for number in numbers:
        rng = SplitMix64(derive_seed(soak.seed, "soak", number))
        turn, rule_set = divmod(number - 1, len(soak.rule_sets))
        dealt = deal(soak.rule_sets[rule_set], soak.seed, turn + 1)
        try:
            game, positions = _play(dealt, [b[rng.below(len(b))] for b in benches], rng)
        except (InvariantError, ValueError) as error:
            raise InvariantError(f"hand {number} of seed {soak.seed}: {error}") from error
        wins = game.result.wins
        tally.totals.update(hands=1, positions=positions, draws=int(not wins), wins=len(wins))
        tally.patterns.update(name for win in wins for name in win.score.tai)
    return tally


def _play(game: Game, bots: list[Bot], rng: SplitMix64) -> tuple[Game, int]:
    for seat, bot in zip(SEATS, bots, strict=True):
        if start := getattr(bot, "on_hand_start", None):
            start(HandStart.of(game, seat, seed=rng.next()))
    check_invariants(game)
    moves: list[Move] = []
    positions = 1
    while not game.over:
        # The built-in bots need only the view, and with no dealer there is no clock.
        requests = [Request(positions, (), game.view(seat), 1, 0, 0, 0) for seat in game.to_act]
        made = [Move(r.view.seat, bots[r.view.seat].act(r)) for r in requests]  # type: ignore[arg-type]
        before, game = game, game.step({move.seat: move.action for move in made})
        check_invariants(game, before)
        moves += made
        positions += 1
    if Record(game.rules, game.setup, tuple(moves)).replay() != game:
        raise InvariantError("its record replays to another end")
    return game, positions
