"""A learner's opponents at the vector table make the moves of the bots that they stand for."""

from collections import Counter

import numpy as np
import pytest

from rules import Rules, Seat
from rules.actions import ACTIONS
from seats import Request, make_bot
from seats.learning.evaluation import evaluate
from seats.vector.engine import Engine
from seats.vector.opponents import LEARNER, Opponents

pytestmark = pytest.mark.slow  # the first of them compiles the kernels


def first_legal(engine):
    return lambda which: engine.observe(which)[1].argmax(1)


@pytest.mark.parametrize("preset", ["taiwan", "olympiad"])
@pytest.mark.parametrize(
    ("spec", "hands"), [("greedy", 120), ("efficient", 120), ("net", 12), ("shapes", 3)]
)
def test_each_move_is_the_bots_own(preset, spec, hands):
    engine, bot, made = Engine(Rules.preset(preset), 1, range(hands)), make_bot(spec), Counter()

    def watch(which, actions):
        for n, action in zip(which, actions, strict=True):
            view = engine.game(n).view(Seat(int(engine.asked[n])))
            assert ACTIONS[action] == bot.act(Request(1, (), view, 3, 0, 0, 0)), view
            made[ACTIONS[action].kind] += 1

    Opponents([spec]).play(engine, np.zeros((hands, 4), int), None, watch)
    assert engine.over.all()
    assert {"discard", "chi", "pong", "pass", "win"} | {"kong" if hands > 100 else "win"} <= {*made}


def test_the_learner_is_asked_for_its_own_chairs_alone():
    engine, asked = Engine(Rules(), 2, range(8)), set()
    seating = np.zeros((8, 4), int)
    seating[np.arange(8), np.arange(8) % 4] = LEARNER

    def learner(which):
        asked.update(zip(which.tolist(), engine.asked[which].tolist(), strict=True))
        return first_legal(engine)(which)

    Opponents(["greedy"]).play(engine, seating, learner)
    assert asked == {(n, n % 4) for n in range(8)}


def test_bots_that_use_chance_repeat_on_any_number_of_tables():
    def play(seed, numbers):
        engine = Engine(Rules(), seed, numbers)
        Opponents(["random"]).play(engine, np.zeros((len(numbers), 4), int), None)
        return [engine.game(n) for n in engine.every]

    assert play(1, range(2)) + play(1, range(2, 4)) == play(1, range(4)) != play(2, range(4))


def test_a_bot_hears_how_each_hand_ended_and_no_hidden_tile(monkeypatch):
    heard = []

    class Listener:
        def on_hand_start(self, start):
            self.seat = start.seat

        def act(self, request):
            assert request.view.seat == self.seat
            return request.view.default_action()

        def on_hand_end(self, end):
            heard.append(self.seat)
            assert not [
                e for e in end.events if e.kind == "draw" and e.seat != self.seat and e.tiles
            ]

    monkeypatch.setattr("seats.spec.bot_class", lambda kind: Listener)
    engine = Engine(Rules(), 1, range(1))
    Opponents(["dummy"]).play(engine, np.array([[LEARNER, 0, 0, 0]]), first_legal(engine))
    assert heard == [Seat.S, Seat.W, Seat.N]


def test_an_evaluation_counts_what_the_games_say():
    judges, games = Opponents(["greedy"] * 3), []

    def play(engine, seating, learner):
        judges.play(engine, seating, learner)
        games.extend(map(engine.game, engine.every))
        return engine.payments

    outcomes = evaluate(make_bot("net").policy.best_actions, Rules(), judges, 60, play)
    wins = [game.result.wins for game in games]
    assert outcomes.points.tolist() == [game.result.payments[Seat.E] for game in games]
    assert outcomes.won.tolist() == [any(w.seat is Seat.E for w in each) for each in wins]
    assert outcomes.dealt_in.tolist() == [any(w.payers == (Seat.E,) for w in each) for each in wins]
    assert ((outcomes.shanten == -1) == outcomes.won).all()
    assert outcomes.won.any()
    assert outcomes.dealt_in.any()
