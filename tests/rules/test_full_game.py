"""A full game: seating, the deal going round, and the score sheet."""

from collections import Counter
from dataclasses import replace
from itertools import permutations, product

import pytest

from rules import FullGame, Rules, Seat
from tests.rules.playing import played

E, S, W, N = Seat
NOTHING = (0, 0, 0, 0)


def started(rules="taiwan", dealer=W):
    return replace(FullGame.start(rules, 1), first_dealer=dealer)


def after(game, *winners):
    return game.after_outcome(winners, NOTHING)


def test_each_seating_and_first_dealer_is_as_likely_as_the_dice_make_it():
    seeds = 4800
    games = [FullGame.start("taiwan", seed) for seed in range(seeds)]
    seen = Counter((game.seating, game.first_dealer) for game in games)
    rolls = Counter((sum(dice) - 1) % 4 for dice in product(range(1, 7), repeat=3))
    expected = {
        (seating, dealer): seeds / 24 * rolls[dealer] / 216
        for seating, dealer in product(permutations(range(4)), Seat)
    }
    assert seen.keys() == expected.keys()
    chi_squared = sum((seen[key] - mean) ** 2 / mean for key, mean in expected.items())
    assert chi_squared < 144  # p = 0.001 with 95 degrees of freedom


@pytest.mark.parametrize("winners", [[W], [], [S, W]], ids=["wins", "draw", "among the winners"])
def test_the_dealer_stays_and_the_streak_grows(winners):
    game = after(after(started(), *winners), *winners)
    assert (game.dealer, game.round_wind, game.streak, game.hands_played) == (W, E, 2, 2)


@pytest.mark.parametrize("winners", [[E], [S], [N], [E, S]])
def test_otherwise_the_next_seat_deals_whoever_won(winners):
    game = after(after(started()), *winners)
    assert (game.dealer, game.streak) == (N, 0)


def test_four_dealers_make_a_round_and_four_rounds_a_game():
    game, deals = started(), ""
    for _ in range(16):
        assert not game.over
        deals += f"{game.round_wind}{game.dealer} "
        game = after(game, game.dealer.after(2))
    assert deals == "EW EN EE ES SW SN SE SS WW WN WE WS NW NN NE NS "
    assert (game.over, game.round_wind) == (True, N)
    for go_on in (game.deal, lambda: after(game)):
        with pytest.raises(ValueError, match="the game is over"):
            go_on()


def test_the_last_dealer_can_keep_the_game_going():
    last = replace(started(), deals_passed=15)
    assert [after(last, *winners).over for winners in ([S], [], [E])] == [False, False, True]


def test_at_the_olympiad_the_deal_always_moves_on():
    game = started("olympiad")
    for hand in range(16):
        assert (game.over, game.streak) == (False, 0)
        game = after(game, game.dealer) if hand % 2 else after(game)
    assert game.over


def test_scores_run_on_and_earlier_states_stay_as_they_were():
    start = started()
    first = start.after_outcome([E], (2000, 0, -2000, 0))
    second = first.after_outcome([S], (-1500, 5000, -1500, -2000))
    assert (start.scores, first.scores) == (NOTHING, (2000, 0, -2000, 0))
    assert second.scores == (500, 5000, -3500, -2000)


def test_a_hand_is_dealt_with_the_games_rules_dealer_wind_and_streak():
    rules = Rules(base=30)
    hand = replace(started(rules), deals_passed=5, streak=3).deal()
    view = hand.view(E)
    assert (view.rules, view.dealer, view.round_wind, view.streak) == (rules, N, S, 3)


def test_a_wall_depends_on_the_seed_and_the_place_in_the_game_alone():
    game = started()
    short, long = after(game, E), after(after(game), S)
    assert short.deal().setup == long.deal().setup
    others = (game, after(game), short, replace(game, seed=2))
    assert len({other.deal().setup.wall for other in others}) == 4


def test_a_played_hand_counts_as_its_score_sheet_does():
    results = [played("taiwan", seed)[0][-1].result for seed in range(8)]
    result = next(result for result in results if result.wins)
    winner = result.wins[0].seat
    kept, lost = started(dealer=winner).after(result), started(dealer=winner.after(1)).after(result)
    assert (kept.streak, lost.streak, lost.dealer) == (1, 0, winner.after(2))
    assert kept.scores == lost.scores == result.payments
