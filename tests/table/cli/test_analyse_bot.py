"""``tai16 analyse`` with a bot, and on recorded positions."""

import json
from itertools import combinations

import pytest

from rules import Action
from table import read_hands, run_match
from table.cli import analyse_bot
from table.runs.runfile import RunFile
from tests.seats.search.counting import Counting

READY = "123m 456m 789p 46p 555s EE"


@pytest.fixture
def analyse(tai16):
    return lambda line: tai16("analyse", *line.split())


@pytest.fixture
def bot(monkeypatch):
    counting = Counting(nodes=0)
    monkeypatch.setattr(analyse_bot, "load", lambda entrant, stack: counting)
    return counting


def test_values_stand_beside_the_contract_s_keys(analyse, bot):
    line = json.loads(analyse(f"{READY} --offer 5p --bot greedy --json")[1])
    assert (line["shanten"], line["waits"], line["discards"]) == (0, ["5p"], [])
    assert (line["choice"], line["unit"]) == ("win", "places")
    assert line["values"] == {"win": 0, "chi 46p": -1, "chi 67p": -2, "pass": -3}


def test_net_gives_a_value_and_a_probability_for_each_choice(analyse):
    line = json.loads(analyse(f"{READY} --offer 5p --bot net --json")[1])
    assert (line["choice"], line["unit"]) == ("win", "points")
    assert list(line["values"]) == list(line["probabilities"])
    assert set(line["values"]) == {"win", "chi 46p", "chi 67p", "pass"}
    assert sum(line["probabilities"].values()) == pytest.approx(1)
    assert f"{line['probabilities']['win']:.1%}" in analyse(f"{READY} --offer 5p --bot net")[1]


def test_only_the_previous_seat_offers_a_chi(analyse, bot):
    line = json.loads(analyse(f"{READY} --offer 5p --from W --bot greedy --json")[1])
    assert list(line["values"]) == ["win", "pass"]


def test_the_bot_sees_the_table_as_typed(analyse, bot):
    flags = "--seen 555p --live 9 --seat-wind W --round-wind S --dealer N --streak 2"
    assert analyse(f"{READY} 9s --bot greedy {flags}")[0] == 0
    view = bot.views[-1]
    assert [str(tile) for tiles in view.discards for tile in tiles] == ["5p"] * 3
    facts = view.drawn, view.live, view.seat_wind, view.round_wind, view.dealer, view.streak
    assert " ".join(map(str, facts)) == "9s 9 W S N 2"


def test_a_bot_makes_its_recorded_moves_again(analyse):
    run_match(["efficient"] * 4, hands=4, seed=1, out="run.db")
    with RunFile.open("run.db") as run:
        [(_, record, *_)] = run.hands(2)
    moves = [(n, move.action) for n, move in enumerate(record.moves, 1) if move.seat.name == "S"]
    for number, action in moves[:5]:
        out = analyse(f"run.db --hand 2 --seat S --move {number} --bot efficient --json")[1]
        line = json.loads(out)
        assert (line["played"], line["choice"], line["values"]) == (action, action, None)
    assert analyse("run.db --hand 2")[2].count("--move") == len(record.moves)
    assert f"has {len(record.moves)} moves" in analyse("run.db --hand 2 --move 0")[2]


def test_a_seat_that_has_declared_is_shown_no_discard_but_the_one_it_may_make(analyse):
    run_match(["efficient"] * 4, hands=8, seed=1, fair=False, rules="declaring", out="run.db")
    hand, declares, later, forced = next(
        (hand, declares, later, then.action)
        for hand, saved in enumerate(read_hands("run.db"), 1)
        for (declares, first), (later, then) in combinations(enumerate(saved.record.moves, 1), 2)
        if (first.action.kind, then.action.kind, then.seat) == ("ready", "discard", first.seat)
    )
    move = f"run.db --hand {hand} --move"
    assert len(json.loads(analyse(f"{move} {declares} --json")[1])["discards"]) > 1
    listed = json.loads(analyse(f"{move} {later} --json")[1])["discards"]
    assert [f"discard {each['tile']}" for each in listed] == [forced]
    assert "declared ready" in analyse(f"{move} {later}")[1]


@pytest.mark.parametrize(("listed", "played"), [("ready", "discard"), ("discard", "ready")])
def test_a_move_is_marked_where_net_lists_only_its_twin(capsys, listed, played):
    values = {Action(f"{listed} 5m"): 0.0, Action("discard 1p"): -1.0}
    analyse_bot.Opinion("net", Action(f"{listed} 5m"), "advantage", values).show(
        Action(f"{played} 5m")
    )
    assert capsys.readouterr().out.splitlines()[2].endswith(f"played as {played} 5m")


@pytest.mark.parametrize(
    ("words", "why"),
    [
        ("", "give a hand"),
        ("absent.db", "absent.db"),
        (f"{READY} --bot greedy", "--offer"),
        (f"{READY} 1s --offer 5p --bot greedy", "not 17"),
        (f"{READY} --offer 5p", "goes with --bot"),
        (f"{READY} --offer 56p --bot greedy", "one tile"),
        (f"{READY} --offer C --bot greedy", "no claim"),
        (f"{READY} --offer 5p --from E --bot greedy", "cannot offer"),
        (f"{READY} 1s --bot greedy --live 200", "live tiles"),
        (f"{READY} 1s --bot greedy --move 2", "goes with a file"),
        (f"{READY} 1s --bot exec:cat", "built-in or py:"),
        (f"{READY} 1s --bot expectimax:think=x", "think should be"),
    ],
)
def test_bad_input_gets_one_line(analyse, words, why):
    status, out, err = analyse(words)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert why in err
