"""What `montecarlo` and `mcts` have in common, and `shapes` where it applies."""

import math
from concurrent.futures import ThreadPoolExecutor

import pytest

from rules import Game
from seats import Request, make_bot
from seats.bots import bot_class
from seats.search.budget import Budget
from tests.rules.stacking import play, stack

SAMPLERS = "montecarlo", "mcts"
READY = "123p 456p 789p 123s 99s 67m"
OPEN_QUESTION = "2356m 889m 13468p 24579s"


def weigh(bot, game, nodes, chair="E", pool=None):
    budget = Budget(bot.RATE, nodes=nodes, threads=bot.threads, pool=pool)
    return bot.weigh(game.view(chair), budget), budget.spent


def best(kind, game, nodes=2000, chair="E"):
    return next(iter(weigh(bot_class(kind)(), game, nodes, chair)[0]))


def on_discard(tile, south):
    return play(stack(E=tile, S=south), f"E discard {tile}")


@pytest.mark.parametrize("kind", [*SAMPLERS, "shapes"])
def test_takes_a_win(kind):
    assert best(kind, stack(E=f"{READY} 5m")) == "win"
    assert best(kind, on_discard("5m", READY), chair="S") == "win"


@pytest.mark.parametrize("nodes", [0, 1, 2000])
@pytest.mark.parametrize("kind", SAMPLERS)
def test_plain_choices_on_any_budget(kind, nodes):
    assert best(kind, stack(E="123p 456p 789p 123s 99s 134m"), nodes) == "discard 1m"
    assert best(kind, stack(E="123p 456p 789p 99s 344m 67s C"), nodes) == "discard C"
    assert best(kind, on_discard("C", "123p 456p 789p 99s 67m CC N"), nodes, "S") == "pong"
    assert best(kind, on_discard("5m", "123p 789p 123s EE 78s 456m"), nodes, "S") == "pass"
    assert best(kind, stack(E="CCCC 123p 456p 99s 34m 67s N"), nodes) == "kong C"


@pytest.mark.parametrize("kind", SAMPLERS)
def test_nodes_and_seed_fix_the_values_whatever_came_before(kind):
    bot, game = bot_class(kind)(), stack(E=OPEN_QUESTION)
    first = weigh(bot, game, 500)
    weigh(bot, Game.deal("taiwan", 1), 500)
    assert weigh(bot, game, 500) == first
    bot.seed += 1
    assert weigh(bot, game, 500) != first


@pytest.mark.parametrize("kind", SAMPLERS)
def test_threads_share_the_nodes_and_their_timing_changes_nothing(kind):
    bot, game = bot_class(kind)(threads=2), stack(E=OPEN_QUESTION)
    with ThreadPoolExecutor(1) as pool:
        values, spent = weigh(bot, game, 600, pool=pool)
    assert (values, spent) == weigh(bot, game, 600)
    assert 600 <= spent < 620
    assert values != weigh(bot_class(kind)(), game, 300)[0]


@pytest.mark.parametrize("kind", SAMPLERS)
def test_a_settled_choice_ends_an_endless_budget(kind):
    _, spent = weigh(bot_class(kind)(), stack(E="123p 456p 789p 99s 344m 67s C"), math.inf)
    assert spent < 10_000


@pytest.mark.parametrize("rules", ["taiwan", "olympiad"])
@pytest.mark.parametrize("kind", ["montecarlo:nodes=100", "mcts:nodes=100", "shapes"])
def test_whole_hands_are_played_with_a_value_for_every_legal_action(kind, rules):
    bot, wins = make_bot(kind), 0
    for seed in range(3):
        game = Game.deal(rules, seed)
        while not game.over:
            answers = {}
            for seat in game.to_act:
                view = game.view(seat)
                values = bot.analyse(view, 1)
                assert sorted(values) == sorted(view.legal)
                assert all(map(math.isfinite, values.values()))
                answers[seat] = bot.act(Request(1, (), view, 3, 0, 0, 3_000_000))
            game = game.step(answers)
        wins += len(game.result.wins)
    assert wins >= 2
