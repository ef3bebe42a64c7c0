"""Action strings, and how a game refuses what is malformed or illegal."""

import pickle

import pytest

from rules import Action, Game, Hand, IllegalActionError, Seat, Tile
from rules.actions import ACTIONS
from tests.rules.stacking import drift, play, stack

WALL = Game.deal("olympiad", 1).setup.wall


def test_every_action_is_its_own_string():
    # A discard and a kong of each kind, 8 + 7 chis in each suit, pong, win and pass.
    assert len(set(ACTIONS)) == 34 + 34 + 3 * 15 + 3
    for action in ACTIONS:
        assert Action(f" {action} ") is pickle.loads(pickle.dumps(action)) is action


@pytest.mark.parametrize(
    ("typed", "action"),
    [
        ("Discard  5M", "discard 5m"),
        ("discard 五萬", "discard 5m"),
        ("discard 7z", "discard C"),
        ("kong f", "kong F"),
        ("chi 6m 4m", "chi 46m"),
        ("WIN\r\n", "win"),
    ],
)
def test_actions_as_people_type_them(typed, action):
    assert Action(typed) == action


def test_an_action_has_parts_that_cannot_be_changed():
    chi = Action("chi 46m")
    assert (chi.kind, chi.tiles) == ("chi", (Tile("4m"), Tile("6m")))
    with pytest.raises(AttributeError):
        chi.kind = "win"


@pytest.mark.parametrize(
    "step",
    [
        *({"E": text} for text in ("", "ron", "discard", "discard 55m", "discard f1", "win 5m")),
        *(
            {"E": text}
            for text in ("chi 47m", "chi 4m5p", "chi ES", "x" * 10_000, None, 3, ["win"])
        ),
        {"X": "pass"},
        {4: "pass"},
        {"E": "discard 5m", Seat.E: "discard 5m"},
        "discard 5m",
        None,
    ],
    ids=lambda step: repr(step)[:30],
)
def test_malformed_input_is_not_called_illegal(step):
    with pytest.raises(ValueError, match=r"action|seat") as caught:
        stack(E="5m").step(step)
    assert not isinstance(caught.value, IllegalActionError)
    assert len(str(caught.value)) < 200


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ({"E": "discard C"}, "E may not discard C: it holds no C"),
        ({"E": "win"}, "E may not win: its choices are discard"),
        ({"E": "pass"}, "E may not pass"),
        ({"S": "discard C"}, "it is for E to act"),
        ({}, "E must act"),
    ],
)
def test_an_illegal_move_is_told_why(step, message):
    with pytest.raises(IllegalActionError, match=message):
        stack(S="CCCC").step(step)


def test_a_window_needs_every_answer():
    game = play(stack(E="3s", S="12s", W="33s"), "E discard 3s")
    with pytest.raises(IllegalActionError, match="S must act too"):
        game.step({"W": "pong"})


def test_a_hand_has_a_result_or_takes_steps_never_both():
    with pytest.raises(ValueError, match="not over"):
        _ = stack().result
    over = drift(stack())
    for step in ({}, {"E": "pass"}):
        with pytest.raises(IllegalActionError, match="the hand is over"):
            over.step(step)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "either a seed"),
        ({"seed": "7"}, "either a seed"),
        ({"seed": 1, "wall": WALL}, "either a seed"),
        ({"rules": "riichi", "seed": 1}, "not a preset"),
        ({"wall": WALL}, "136 tiles; these rules need 144"),
        ({"rules": "olympiad", "wall": [*WALL[1:], "f1"]}, "too many f1"),
        ({"seed": 1, "dealer": "X"}, "not a seat"),
        ({"seed": 1, "streak": -1}, "streak"),
        ({"seed": 1, "dice": (1, 2)}, "three dice"),
        ({"seed": 1, "dice": (1, 2, 7)}, "three dice"),
        ({"seed": 1, "dice": (1.0, 2, 3)}, "three dice"),
        ({"seed": 1, "dice": 9}, "three dice"),
    ],
)
def test_a_bad_deal_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        Game.deal(**arguments)


def test_a_pong_names_no_tile():
    with pytest.raises(AttributeError, match="pong names no tile"):
        _ = Action("pong").tile


def test_a_hand_takes_a_tile_by_its_name():
    hand = Hand("123m EE").plus("5p").minus("1m", "東")
    assert hand == Hand("23m 5p E")
    assert ["5p" in hand, "1m" in hand, "f1" in hand] == [True, False, False]
