"""Each built-in bot does what it says."""

from collections import Counter

import pytest

from rules import Game
from seats import HandStart, Request, make_bot
from table import run_match
from tests.rules.stacking import play, stack

READY = "123p 456p 789p 123s 99s 67m"


def request_for(game, chair):
    return Request(1, (), game.view(chair), 3, 0, 0, 3_000_000)


def choice(kind, game, chair="E"):
    return make_bot(kind).act(request_for(game, chair))


def on_discard(tile, south):
    return play(stack(E=tile, S=south), f"E discard {tile}")


@pytest.mark.parametrize("kind", ["random", "leftmost", "greedy", "efficient"])
def test_takes_a_win(kind):
    assert choice(kind, stack(E=f"{READY} 5m")) == "win"
    assert choice(kind, on_discard("5m", READY), "S") == "win"


def test_dummy_makes_the_default_move_even_over_a_win():
    assert choice("dummy", stack(E=f"{READY} 5m")) == "discard 5m"
    assert choice("dummy", on_discard("5m", READY), "S") == "pass"


def test_leftmost_makes_its_first_legal_discard_and_never_melds():
    assert choice("leftmost", stack(E="CCCC 147p 147s ESWN 9m 2m 5m")) == "discard 2m"
    assert choice("leftmost", on_discard("5m", "55m 46m"), "S") == "pass"


def test_random_is_even_and_follows_its_seed():
    request = request_for(Game.deal("taiwan", 1), "E")

    def choices(seed):
        bot = make_bot("random")
        bot.on_hand_start(HandStart(*[None] * 7, seed=seed))
        return [bot.act(request) for _ in range(200 * len(request.view.legal))]

    assert choices(1) == choices(1) != choices(2)
    counts = Counter(choices(1))
    assert all(150 < counts[action] < 250 for action in request.view.legal)


@pytest.mark.parametrize(
    ("hand", "discard"),
    [
        ("123p 456p 789p 123s 99s 1m 5m C", "C"),
        ("123p 456p 789p 123s 99s 2m 5m 9m", "9m"),
        ("123p 456p 789p 123s CC 12m 6s", "6s"),
    ],
)
def test_greedy_keeps_least_shanten_then_sheds_honours_then_terminals(hand, discard):
    assert choice("greedy", stack(E=hand)) == f"discard {discard}"


def test_efficient_keeps_the_most_useful_unseen_tiles():
    # 34m waits on eight tiles, 13m on four.
    assert choice("efficient", stack(E="123p 456p 789p 123s 99s 134m")) == "discard 1m"
    # 13m and 35m each wait on one kind, but a 2m lies on the table.
    game = stack(dealer="N", N="2m", E="123p 456p 789p 123s 99s 15m", draws="3m")
    assert choice("efficient", play(game, "N discard 2m")) == "discard 1m"
    game = stack(dealer="N", N="4m", E="123p 456p 789p 123s 99s 15m", draws="3m")
    assert choice("efficient", play(game, "N discard 4m")) == "discard 5m"


@pytest.mark.parametrize(
    ("tile", "hand", "greedy", "efficient"),
    [
        ("C", "123p 456p 789p 99s 67m CC N", "pong", "pong"),  # nearer
        ("9s", READY, "pong", "pass"),  # ready before and after
        ("5m", "123p 789p 123s EE 78s 456m", "pass", "pass"),  # no longer ready
    ],
)
def test_greedy_claims_unless_it_harms_and_efficient_only_if_it_helps(
    tile, hand, greedy, efficient
):
    game = on_discard(tile, hand)
    assert (choice("greedy", game, "S"), choice("efficient", game, "S")) == (greedy, efficient)


@pytest.mark.parametrize("rules", ["taiwan", "olympiad"])
def test_no_built_in_bot_commits_a_fault(rules):
    for bots in (["efficient", "greedy", "random", "leftmost"], ["dummy", "random"] * 2):
        result = run_match(bots, hands=8, seed=1, rules=rules)
        assert [player.first_fault for player in result.players] == [None] * 4
