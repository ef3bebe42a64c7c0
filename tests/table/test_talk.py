"""Remarks, from a bot's `talk` to the replay, and all else that a watcher is told."""

import sys
from pathlib import Path

import pytest
import trio

from rules import Game, Seat
from table.arena.entrants import Entrant
from table.arena.match import run_match
from table.arena.records.jsonl import from_line, to_line
from table.arena.records.sources import read_hands
from table.cli.replay import replay
from table.clocks import run_on_clock
from table.dealer import Occasion
from table.settings import TableSettings
from table.talk import Talk
from table.wiring import open_table
from tests.rules.stacking import stack
from tests.table.scripted import RACE, Scripted, play, say


class Chatty:
    """Says what it did last."""

    def act(self, request):
        self.did = "claim" if request.view.offer else "turn"
        return request.view.legal[0]

    def on_hand_end(self, end):
        self.did = "好牌\x1b[2J\n[b]"

    def talk(self):
        return self.did


class AsyncChatty(Chatty):
    async def talk(self):
        await trio.lowlevel.checkpoint()
        return self.did


def test_a_remark_is_one_short_printable_line():
    talk = Talk()
    assert talk.hear(0, Seat.E, 0, " 碰!\r\n\tso\x1b\u202e  there ") == "碰! so there"
    assert talk.hear(0, Seat.E, 0, "x" * 10_000) == "x" * 80
    assert talk.hear(0, Seat.E, 0, " \n\x00") is None


def test_each_seat_has_twenty_remarks_a_hand():
    talk = Talk()
    for seat in [Seat.S] * 30 + [Seat.E]:
        talk.hear(0, seat, 0, "hm")
    assert [remark.seat for remark in talk.close_hand()] == [Seat.E] + [Seat.S] * 20
    assert talk.hear(0, Seat.S, 0, "hm") == "hm"


@pytest.mark.parametrize(
    ("name", "in_process"), [("Chatty", True), ("Chatty", False), ("AsyncChatty", True)]
)
def test_a_bot_talks_after_turns_and_hands_and_the_record_keeps_it(
    name, in_process, tmp_path, capsys
):
    root = str(Path(__file__).parents[2])
    bot = Entrant(bot=f"py:tests.table.test_talk:{name}", in_process=in_process, cwd=root)
    path = tmp_path / "run.db"
    run_match([bot, *["greedy"] * 3], hands=1, fair=False, seed=2, jobs=1, out=path)
    (hand,) = read_hands(path, 1, None)
    *turns, last = hand.timeline.talk
    steps = list(hand.record.steps())
    asked = [e.step for e in hand.timeline.exchanges if e.seat is last.seat]
    own = [step for step in asked if not steps[step].game.offer]
    assert 0 < len(own) < len(asked)
    assert [(remark.step, remark.text) for remark in turns] == [(step, "turn") for step in own]
    assert from_line(to_line(hand)).timeline == hand.timeline
    replay(path, 1)
    told = capsys.readouterr().out.strip().splitlines()
    assert told[-1].strip() == f'{last.seat} says: "好牌[2J [b]"'
    assert f"{last.seat} " in told[told.index(f'       {last.seat} says: "turn"') + 1]


def test_replay_does_not_trust_the_remarks_of_a_file(tmp_path, capsys):
    path = tmp_path / "run.db"
    run_match([Chatty(), *["greedy"] * 3], hands=1, fair=False, seed=2, out=path)
    line = to_line(*read_hands(path, 1, None)).replace('"text":"turn"', r'"text":"\u001b[2J"')
    (tmp_path / "run.jsonl").write_text(line, encoding="utf-8")
    replay(tmp_path / "run.jsonl", 1)
    told = capsys.readouterr().out
    assert r'says: "\x1b[2J"' in told
    assert "\x1b" not in told


def test_a_program_can_talk(tmp_path):
    example = Path(__file__).parents[2] / "docs/examples/lines_bot.py"
    greeting = """    elif message["type"] == "hand_start":
        print('{"type": "say", "text": "hello"}', flush=True)
"""
    (tmp_path / "bot.py").write_text(example.read_text() + greeting)
    bots = [f"exec:{sys.executable} {tmp_path / 'bot.py'}", *["greedy"] * 3]
    run_match(bots, hands=1, fair=False, seed=2, jobs=1, out=tmp_path / "run.db")
    (hand,) = read_hands(tmp_path / "run.db", 1, None)
    assert ([remark.text for remark in hand.timeline.talk], hand.timeline.faults) == (["hello"], ())


def test_a_failure_in_talk_is_a_crash_that_leaves_the_answer_standing():
    bot = Chatty()
    bot.talk = lambda: 1 / 0
    outcome = play(E=bot, steps=1)
    assert (outcome.faults, outcome.verdicts("E")) == (["E crash"], ["granted"])


class Onlooker:
    def __init__(self):
        self.calls = []

    def __getattr__(self, name):
        return lambda *arguments: self.calls.append((name, *arguments))

    def of(self, name):
        return [call[1:] for call in self.calls if call[0] == name]


def watch(game, *actors):
    async def main():
        async with open_table(actors, TableSettings(bank=2), watcher=onlooker) as dealer:
            return await dealer.play_hand(game, Occasion(label=7))

    onlooker = Onlooker()
    return onlooker, run_on_clock(main, virtual=True)


def test_a_watcher_hears_of_turns_and_remarks_but_not_of_claim_windows():
    class Greeter(Scripted):
        def take_request(self, request):
            self.say(" good\nluck ")
            super().take_request(request)

    onlooker, hand = watch(RACE, Greeter(), Scripted(), Scripted(), Scripted(say("win")))
    assert [call[0] for call in onlooker.calls] == [
        "hand_starts", *["sees"] * 4, "turn_begins", "hears", "sees", "sees", "hand_ends",
    ]  # fmt: skip
    assert onlooker.of("hand_starts") == [(RACE, range(4), 7)]
    assert onlooker.of("turn_begins") == [(Seat.E, 5)]
    assert onlooker.of("hears") == [(Seat.E, "good luck")]
    assert onlooker.of("hand_ends")[0][0].result == hand.result


def test_a_watcher_sees_no_hidden_tile():
    onlooker, _ = watch(Game.deal(seed=3), *(Scripted() for _ in range(4)))
    shown = {event.kind for (event,) in onlooker.of("sees") if event.tiles}
    assert shown == {"discard", "flower"}


def test_a_turn_asked_in_parts_does_not_show_that_a_kong_was_possible():
    east = Scripted(say("pass"))
    east.one_question_at_a_time = True
    onlooker, _ = watch(stack(E="5555m"), east, Scripted(), Scripted(), Scripted())
    assert east.requests[0].view.legal == ("kong 5m", "pass")
    assert [seat for seat, _ in onlooker.of("turn_begins")[:2]] == [Seat.E, Seat.S]
