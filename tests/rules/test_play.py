"""The clauses of the rulebook's "Play", by number."""

from dataclasses import replace

import pytest

from rules import Game, Hand, IllegalActionError, Rules, Seat, Tile
from tests.rules.stacking import choices, drift, live_tiles, play, stack, told, turn_of

ON_3S_6S = "123m 456m 789m 123p 99s 45s"
ALSO_ON_3S_6S = "456p 789p 234m 678m 11s 45s"


@pytest.fixture(params=["taiwan", "olympiad"])
def rules(request):
    return request.param


def may(game, chair, action):
    return action in game.view(chair).legal


def winners(game):
    return [win.seat.name for win in game.result.wins]


def melds(game, chair, seen_by=None):
    return [str(meld) for meld in game.view(seen_by or chair).melds[Seat(chair)]]


@pytest.mark.parametrize(
    ("dealer", "dice", "winds"),
    [
        ("E", (1, 2, 2), "ESWN"),
        ("E", (1, 2, 3), "NESW"),
        ("E", (1, 1, 1), "WNES"),
        ("E", (4, 4, 4), "SWNE"),
        ("W", (6, 6, 6), "SWNE"),
        ("N", (3, 3, 3), "SWNE"),
        ("N", (1, 3, 6), "ESWN"),
    ],
)
def test_1_the_dice_choose_east_but_at_the_olympiad_the_chair_does(rules, dealer, dice, winds):
    game = Game.deal(rules, 1, dealer=dealer, dice=dice)
    expected = winds if rules == "taiwan" else "ESWN"
    assert "".join(game.view(seat).seat_wind.name for seat in Seat) == expected
    assert game.to_act == (Seat(dealer),)


@pytest.mark.parametrize("dealer", Seat)
def test_2_the_deal_is_in_fours_but_at_the_olympiad_in_blocks(rules, dealer):
    plain = Game.deal("olympiad", 5).setup.wall
    wall = [*plain, *(f"f{n}" for n in range(1, 9) if rules == "taiwan")]
    game = Game.deal(rules, wall=wall, dealer=dealer)
    takes = [4] * 16 + [1] if rules == "taiwan" else [17, 16, 16, 16]
    hands = [[], [], [], []]
    for turn, count in enumerate(takes):
        hands[(dealer + turn) % 4] += [wall.pop(0) for _ in range(count)]
    assert [game.view(seat).hand for seat in Seat] == [Hand(hand) for hand in hands]


def test_2_flowers_are_replaced_from_the_back_dealer_first_and_again():
    game = stack(dealer="W", E="f1", W="f2 f3", replacements="f4 1m 2m 3m")
    assert told(game)[4:] == [
        *("W flower f2", "W replacement f4", "W flower f4", "W replacement 1m"),
        *("W flower f3", "W replacement 2m", "E flower f1", "E replacement 3m"),
    ]
    assert [len(game.view(seat).hand) for seat in Seat] == [16, 16, 17, 16]
    assert game.view("S").live == 144 - 65 - 16 - 4


def test_2_a_flower_drawn_in_play_is_shown_and_replaced():
    game = play(stack(E="N", draws="f1", replacements="f2 5p"), "E discard N")
    assert told(game)[1:] == [
        *("S draw f1", "S flower f1", "S replacement f2", "S flower f2", "S replacement 5p")
    ]
    assert game.view("S").drawn == Tile("5p")


def test_3_sixteen_tiles_are_never_drawn(rules):
    game = drift(stack(rules))
    assert sum(map(len, game.view("E").discards)) == 1 + {"taiwan": 63, "olympiad": 55}[rules]
    assert game.result == ((), (0, 0, 0, 0))


def test_3_a_replacement_costs_a_live_tile(rules):
    game = stack(rules, E="1111m", replacements="9p", draws="8s")
    after = play(game, "E kong 1m")
    assert after.view("E").live == game.view("E").live - 1
    assert told(play(after, "E discard 9p"))[-1] == "S draw 8s"


@pytest.mark.parametrize(("last", "live", "allowed"), [("C ?", 1, True), ("C", 0, False)])
def test_3_a_kong_needs_a_live_tile(rules, last, live, allowed):
    chair = "W" if live else "N"
    game = drift(stack(rules, last=last, **{chair: "CCC"}), live_tiles(live))
    assert game.view(chair).hand.counts[Tile("C")] == 4
    assert may(game, chair, "kong C") == allowed


def test_3_a_flower_with_no_live_tile_left_ends_the_hand_drawn():
    game = drift(stack(last="f1"))
    assert told(game)[-2:] == ["N draw f1", "N flower f1"]
    assert game.result == ((), (0, 0, 0, 0))


def test_3_the_last_discard_can_be_claimed_only_to_win(rules):
    game = drift(stack(rules, E="12s", S="33s", W=ON_3S_6S, last="3s"), live_tiles(0))
    game = play(game, "N discard 3s")
    assert choices(game) == {"W": ["win", "pass"]}
    assert play(game, "W win").result.wins[0].score.tai["河底撈魚"] == 1
    assert winners(play(game, "pass")) == []


def test_3_the_discard_before_the_last_can_still_be_melded(rules):
    game = drift(stack(rules, N="12s", S="333s", last="3s ?"), live_tiles(1))
    game = play(game, "W discard 3s")
    assert choices(game) == {"N": ["chi 12s", "pass"], "S": ["kong 3s", "pong", "pass"]}


def test_3_a_replacement_that_uses_up_the_wall_is_the_last_tile(rules):
    game = stack(rules, W="CCC 123m 456m 789m 99s 45s", last="C", replacements="6s")
    game = play(drift(game, live_tiles(1)), "W kong C", "W win")
    assert {"海底撈月", "槓上開花"} <= game.result.wins[0].score.tai.keys()


def test_4_a_turn_offers_win_kong_and_each_kind_held(rules):
    game = play(stack(rules, E="N", S="111123m 555p 777p 999s C", draws="C"), "E discard N")
    discards = [f"discard {tile}" for tile in ("1m", "2m", "3m", "5p", "7p", "9s", "C")]
    assert choices(game) == {"S": ["win", "kong 1m", *discards]}


def test_4_after_a_pong_the_seat_only_discards(rules):
    # The pong leaves a complete hand that also holds four of a kind.
    game = stack(rules, E="C", W="CC 111123m 555p 777p 99s")
    game = play(game, "E discard C", "W pong")
    assert {action.kind for action in game.view("W").legal} == {"discard"}
    assert game.view("W").drawn is None


def test_4_after_a_chi_the_seat_only_discards(rules):
    game = play(stack(rules, E="3s", S="45s CCCC"), "E discard 3s", "S chi 45s")
    assert {action.kind for action in game.view("S").legal} == {"discard"}
    assert melds(game, "S") == ["chi 345s"]
    assert game.view("S").discards[Seat.E] == ()


def test_4_the_added_tile_may_have_been_held_for_long(rules):
    game = stack(rules, E="C", W="CCC 9p", replacements="1s")
    game = drift(play(game, "E discard C", "W pong", "W discard 9p"), turn_of("W"))
    game = play(game, "W kong C")
    assert told(game) == ["W added_kong C", "W replacement 1s"]
    assert melds(game, "W") == ["added kong CCCC"]


def contested(rules):
    game = stack(rules, E="3s", S="12s", W="33s", N=ON_3S_6S)
    return play(game, "E discard 3s")


def test_5_all_who_may_claim_are_asked_together(rules):
    expected = {"S": ["chi 12s", "pass"], "W": ["pong", "pass"], "N": ["win", "pass"]}
    assert choices(contested(rules)) == expected


@pytest.mark.parametrize(
    ("answers", "granted"),
    [
        ("S chi 12s, W pong, N win", "N win 3s"),
        ("S chi 12s, N win", "N win 3s"),
        ("S chi 12s, W pong", "W pong 3s 3s 3s"),
        ("S chi 12s", "S chi 3s 1s 2s"),
    ],
)
def test_5_win_beats_pong_which_beats_chi(rules, answers, granted):
    assert told(play(contested(rules), answers)) == [granted]


def test_5_an_open_kong_beats_chi(rules):
    game = play(stack(rules, E="3s", S="12s", N="333s", replacements="C"), "E discard 3s")
    game = play(game, "S chi 12s, N kong 3s")
    assert told(game) == ["N open_kong 3s 3s 3s 3s", "N replacement C"]


def test_5_only_the_next_seat_may_chi(rules):
    game = play(stack(rules, E="5p", S="3467p", W="46p", N="46p"), "E discard 5p")
    assert choices(game) == {"S": ["chi 34p", "chi 46p", "chi 67p", "pass"]}


@pytest.mark.parametrize(
    ("held", "tile"), [("89m", "1p"), ("12p", "9m"), ("ES", "W"), ("46m", "5p")]
)
def test_5_a_run_stays_in_its_suit_and_honours_make_none(rules, held, tile):
    assert play(stack(rules, E=tile, S=held), f"E discard {tile}").offer is None


def two_winners(rules):
    game = stack(rules, dealer="W", W="3s", N=ON_3S_6S, S=ALSO_ON_3S_6S)
    return play(game, "W discard 3s")


def test_5_the_nearest_winner_after_the_discarder_takes_the_tile(rules):
    game = two_winners(rules)
    assert winners(game.step({"S": "win", "N": "win"})) == ["N"]
    assert winners(game.step({"N": "pass", "S": "win"})) == ["S"]


def test_5_under_the_option_all_each_winner_is_paid(rules):
    game = play(two_winners(replace(Rules.preset(rules), winners="all")), "S win, N win")
    each = 1000 + 500 * (16 + 2 + 1)  # 人胡, 平胡, 作莊
    assert winners(game) == ["N", "S"]
    assert game.result.payments == (0, each, -2 * each, each)


@pytest.mark.parametrize("answers", [("chi 12s", "pong", "win"), ("dead-hand",) * 3])
def test_5_the_order_of_the_answers_never_matters(rules, answers):
    game, moves = contested(rules), list(zip("SWN", answers, strict=True))
    assert game.step(dict(moves)) == game.step(dict(reversed(moves)))


def added_kong(rules):
    """West adds 3s to its pong. South waits on it, and North could make a run with it."""
    game = stack(rules, E="3s", S=ON_3S_6S, W="333s C", N="12s", replacements="B")
    game = play(game, "E discard 3s", "W pong", "W discard C")
    return play(drift(game, turn_of("W")), "W kong 3s")


def test_6_an_added_kong_opens_a_window_for_wins_alone():
    game = added_kong("taiwan")
    assert choices(game) == {"S": ["win", "pass"]}
    assert game.offer == (Seat.W, Tile("3s"), True)
    assert game.view("S").unseen()[Tile("3s")] == 0


def test_6_a_robbed_kong_stays_a_pong_and_draws_nothing():
    window = added_kong("taiwan")
    game = play(window, "S win")
    assert melds(game, "W") == ["pong 333s"]
    assert game.view("W").live == window.view("W").live
    assert game.result.wins[0].score.tai == {"門清": 1, "搶槓": 1, "平胡": 2}
    assert game.result.payments == (0, 3000, -3000, 0)


def test_6_a_kong_that_is_not_robbed_stands_and_the_win_is_missed():
    game = play(added_kong("taiwan"), "pass")
    assert told(game) == ["W replacement B"]
    assert melds(game, "W") == ["added kong 3333s"]
    assert game.view("S").missed_win


def test_6_no_kong_is_robbed_at_the_olympiad():
    assert told(added_kong("olympiad")) == ["W added_kong 3s", "W replacement B"]


def test_6_a_concealed_kong_cannot_be_robbed_and_is_hidden_until_the_end(rules):
    game = play(stack(rules, E="3333s", S=ON_3S_6S), "E kong 3s")
    assert game.to_act == (Seat.E,)
    assert melds(game, "E") == ["concealed kong 3333s"]
    assert melds(game, "E", seen_by="S") == ["concealed kong"]
    assert [event.seen_by(Seat.S).tiles for event in game.events] == [(), ()]
    assert game.view("S").unseen()[Tile("3s")] == 4
    assert melds(drift(game), "E", seen_by="S") == ["concealed kong 3333s"]


def after_missed_win(rules, draws):
    return play(stack(rules, E="3s", N=ON_3S_6S, draws=draws), "E discard 3s", "N pass")


def test_7_a_missed_win_bars_a_win_on_any_discard(rules):
    game = play(after_missed_win(rules, "6s"), "S discard 6s")
    assert may(game, "N", "win") == (rules == "olympiad")


def test_7_a_missed_win_bars_a_self_draw(rules):
    game = drift(after_missed_win(rules, "? ? 6s"), turn_of("N"))
    assert may(game, "N", "win") == (rules == "olympiad")


def test_7_discarding_a_tile_that_would_not_have_won_lifts_the_bar(rules):
    game = drift(after_missed_win(rules, "? ? C 6s"), turn_of("N"))
    assert may(play(game, "N discard C", "E discard 6s"), "N", "win")


def test_7_discarding_a_winning_tile_keeps_the_bar(rules):
    game = drift(after_missed_win(rules, "? ? 6s 6s"), turn_of("N"))
    game = play(game, "N discard 6s", "E discard 6s")
    assert may(game, "N", "win") == (rules == "olympiad")


@pytest.mark.parametrize(("discard", "offered"), [("6s", "3s"), ("1m", "4m")])
def test_7_a_self_draw_let_go_is_a_missed_win(rules, discard, offered):
    game = stack(rules, E="N", S=ON_3S_6S, draws=f"6s {offered}")
    game = play(game, "E discard N", f"S discard {discard}", "W discard")
    assert may(game, "S", "win") == (rules == "olympiad")


def test_7_taking_a_kong_instead_of_the_win_misses_it(rules):
    game = stack(rules, E="N", S="111123m 555p 777p 999s C", draws="C", replacements="4m")
    game = play(game, "E discard N", "S kong 1m")
    assert may(game, "S", "win") == (rules == "olympiad")


def test_7_a_missed_pong_bars_that_kind_alone(rules):
    game = play(stack(rules, E="C", N="CC FF", draws="C F"), "E discard C", "N pass", "S discard C")
    assert may(game, "N", "pong") == (rules == "olympiad")
    assert may(play(drift(game, turn_of("W")), "W discard F"), "N", "pong")


def test_7_a_missed_pong_is_forgotten_at_the_next_discard(rules):
    game = play(stack(rules, E="C", S="CC", draws="? C"), "E discard C", "S pass")
    assert may(play(game, "S discard", "W discard C"), "S", "pong")


@pytest.mark.parametrize(
    ("held", "tile", "claim", "barred"),
    [
        ("555m 2m 8m", "5m", "pong", "5m"),
        ("2345m", "2m", "chi 34m", "2m 5m"),
        ("2345m", "5m", "chi 34m", "2m 5m"),
        ("123467m", "3m", "chi 24m", "3m"),
        ("6789m 1p", "7m", "chi 89m", "7m"),
        ("9m 1234p", "3p", "chi 12p", "3p"),
        ("6789s E", "9s", "chi 78s", "6s 9s"),
    ],
)
def test_8_no_swapping(rules, held, tile, claim, barred):
    game = play(stack(rules, E=tile, S=held), f"E discard {tile}", f"S {claim}")
    view = game.view("S")
    kept = [str(kind) for kind in view.hand.kinds() if f"discard {kind}" not in view.legal]
    assert kept == (barred.split() if rules == "taiwan" else [])


def test_8_the_bar_lasts_for_one_discard(rules):
    game = play(stack(rules, E="2m", S="2345m C"), "E discard 2m", "S chi 34m", "S discard C")
    assert may(drift(game, turn_of("S")), "S", "discard 5m")


def with_four_pongs(rules, rest):
    """South is left with `rest`, and East is about to discard 2m."""
    game = stack(rules, E="CFBN 2m", S=f"CC FF BB NN 19p 19s {rest}")
    for honour, spare in zip("CFBN", ("1p", "9p", "1s", "9s"), strict=True):
        game = play(game, f"E discard {honour}", "S pong", f"S discard {spare}")
        game = drift(game, turn_of("E"))
    return play(game, "E discard 2m")


@pytest.mark.parametrize("rest", ["3455m", "2345m", "2234m"])
def test_8_a_claim_that_would_leave_no_discard_is_not_legal(rules, rest):
    assert may(with_four_pongs(rules, rest), "S", "chi 34m") == (rules == "olympiad")


def test_8_a_turn_with_one_legal_discard_is_still_asked():
    game = play(with_four_pongs("taiwan", "345m W"), "S chi 34m")
    assert choices(game) == {"S": ["discard W"]}


@pytest.mark.parametrize(("chair", "allowed"), [("S", False), ("W", True), ("N", True)])
def test_9_no_open_kong_on_the_previous_seats_discard(rules, chair, allowed):
    game = play(stack(rules, E="C", **{chair: "CCC"}), "E discard C")
    assert choices(game) == {chair: ["kong C"] * allowed + ["pong", "pass"]}


def test_9_an_option_allows_it():
    game = stack(Rules(open_kong_on_previous_seat=True), E="C", S="CCC")
    assert may(play(game, "E discard C"), "S", "kong C")


def after_open_kong(rules, replacements, draws=""):
    game = stack(
        rules, E="C", W="CCC 123m 456m 789m 99s 45s", replacements=replacements, draws=draws
    )
    return play(game, "E discard C", "W kong C")


def test_9_no_self_drawn_win_on_an_open_kongs_replacement(rules):
    assert may(after_open_kong(rules, "6s"), "W", "win") == (rules == "olympiad")


def test_9_at_the_olympiad_that_win_scores_as_a_replacement():
    game = play(after_open_kong("olympiad", "6s"), "W win")
    assert game.result.wins[0].score.tai == {"自摸": 1, "箭字坎": 1, "槓上開花": 1}


def test_9_not_even_after_a_flower_in_between():
    game = after_open_kong("taiwan", "f1 6s")
    assert game.view("W").drawn == Tile("6s")
    assert not may(game, "W", "win")


def test_9_that_win_was_not_legal_and_so_is_not_missed():
    game = play(after_open_kong("taiwan", "6s", draws="3s"), "W discard 6s", "N discard 3s")
    assert may(game, "W", "win")


def test_9_the_replacement_for_an_added_kong_may_win(rules):
    game = stack(rules, E="C", W="CC 123m 456m 789m 99s 45s N", draws="? ? ? C", replacements="6s")
    game = drift(play(game, "E discard C", "W pong", "W discard N"), turn_of("W"))
    assert play(game, "W kong C", "W win").result.wins[0].score.tai == {
        "自摸": 1,
        "箭字坎": 1,
        "槓上開花": 1,
    }


def test_11_a_dead_hand_draws_and_discards_but_neither_wins_nor_kongs(rules):
    game = stack(rules, E="N", S="111123m 555p 777p 999s C", draws="C ? ? ? C")
    game = play(game, "E discard N", "S dead-hand")
    assert told(game) == ["S dead_hand"]
    assert {action.kind for action in game.view("S").legal} == {"discard"}
    game = drift(play(game, "S discard C"), turn_of("S"))
    assert game.view("S").drawn == Tile("C")
    assert {action.kind for action in game.view("S").legal} == {"discard"}


def test_11_a_dead_hand_is_not_asked_about_discards(rules):
    game = stack(rules, E="3s", S=ON_3S_6S, draws="? 9s ? 6s")
    game = play(game, "E discard 3s", "S dead-hand", "S discard", "W discard 9s", "N discard")
    game = play(game, "E discard 6s")
    assert game.offer is None
    assert game.view("N").dead_hands == (False, True, False, False)


def test_11_a_ruling_in_a_window_leaves_the_other_claims(rules):
    game = play(contested(rules), "W pong, N dead-hand")
    assert told(game) == ["N dead_hand", "W pong 3s 3s 3s"]


def test_11_a_ruling_after_a_chi_keeps_the_bar_on_swapping():
    game = play(stack(E="2m", S="2345m"), "E discard 2m", "S chi 34m", "S dead-hand")
    assert not may(game, "S", "discard 5m")


def test_11_only_a_living_seat_that_is_asked_can_be_ruled_dead(rules):
    game = stack(rules)
    with pytest.raises(IllegalActionError, match="it is for E to act"):
        game.step({"S": "dead-hand"})
    with pytest.raises(IllegalActionError, match="E may not dead-hand"):
        play(game, "E dead-hand", "E dead-hand")
