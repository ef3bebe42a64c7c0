"""Wins that depend on how play went, each from a stacked wall, and their near misses."""

import pytest

from rules import Rules, Seat
from rules.notation.tiles import parse_tiles
from tests.rules.scoring.hands import tai
from tests.rules.stacking import choices, drift, live_tiles, play, stack, told, turn_of

READY = "123m 456m 789m 123p 99s 45s"
ALSO_READY = "456p 789p 234m 678m 11s 45s"
NEEDS_5S = "123m 456m 789m 123p 99s 4s N"
WITH_CCC = "CCC 123m 456m 789m 99s 45s"
SIX, SEVEN, EIGHT = (" ".join(f"f{n + 1}" for n in range(count)) for count in (6, 7, 8))


def scored(game):
    (win,) = game.result.wins
    return win.score.tai


def outcome(game):
    (win,) = game.result.wins
    return win.seat.name, win.score.tai, game.result.payments


def at_turn(game, chair):
    return drift(game, turn_of(chair))


@pytest.mark.parametrize("rules", ["taiwan", "olympiad"])
def test_heavenly_win_the_dealer_is_complete_as_dealt(rules):
    game = play(stack(rules, dealer="W", W="123m 456m 789m 123p 99s 46s 5s"), "W win")
    assert outcome(game) == ("W", tai("天胡16"), (-9500, -9500, 28500, -9500))


def test_heavenly_win_holds_after_an_opening_flower():
    game = play(stack(E=f"f1 {READY}", replacements="6s"), "E win")
    assert scored(game) == tai("天胡16 花牌1")


def test_no_heavenly_win_after_a_concealed_kong():
    game = play(stack(E=f"C {WITH_CCC}", replacements="6s"), "E kong C", "E win")
    assert scored(game) == tai("門清1 不求2 箭字坎1 槓上開花1")


@pytest.mark.parametrize(("chair", "draws"), [("S", "6s"), ("N", "? ? 6s")])
def test_earthly_win_a_non_dealer_wins_on_its_first_draw(chair, draws):
    game = play(at_turn(stack(E="N", draws=draws, **{chair: READY}), chair), f"{chair} win")
    assert scored(game) == tai("地胡16")
    assert sorted(game.result.payments) == [-9500, -9000, -9000, 27500]


def test_earthly_win_holds_when_the_first_draw_is_a_flower():
    game = play(stack(E="N", S=READY, draws="f1", replacements="6s"), "E discard N", "S win")
    assert scored(game) == tai("地胡16 槓上開花1")


def test_no_earthly_win_on_the_second_draw():
    game = play(stack(E="N", S=READY, draws="C ? ? ? 6s"), "E discard N", "S discard C")
    assert scored(play(at_turn(game, "S"), "S win")) == tai("天聽8 自摸1")


def test_no_earthly_win_after_another_seats_concealed_kong():
    game = play(stack(E="CCCC N", S=READY, draws="6s"), "E kong C", "E discard N", "S win")
    assert scored(game) == tai("天聽8 自摸1")


def test_human_win_a_non_dealer_wins_on_a_discard_before_its_first_draw():
    game = play(stack(E="N", N=READY, draws="6s"), "E discard N", "S discard 6s", "N win")
    assert outcome(game) == ("N", tai("人胡16 平胡2"), (0, -10000, 0, 10000))


def test_no_human_win_after_the_first_draw():
    game = stack(E="N", S=READY, draws="C 6s")
    game = play(game, "E discard N", "S discard C", "W discard 6s", "S win")
    assert scored(game) == tai("天聽8 平胡2")


def test_no_human_win_after_a_pong():
    game = play(stack(E="C", S="CC 6s", N=READY), "E discard C", "S pong", "S discard 6s", "N win")
    assert scored(game) == tai("天聽8 平胡2")


def test_heavenly_ready_the_dealer_is_ready_after_its_first_discard():
    game = play(stack(E=f"N {READY}", draws="6s"), "E discard N", "S discard 6s", "E win")
    assert outcome(game) == ("E", tai("天聽8 平胡2"), (6500, -6500, 0, 0))


def test_heavenly_ready_counts_the_hand_after_its_opening_flowers():
    game = stack(E="C", S="123m 456m 789m 123p 99s 4s f1", replacements="5s", draws="F 6s")
    game = play(game, "E discard C", "S discard F", "W discard 6s", "S win")
    assert scored(game) == tai("天聽8")


def test_heavenly_ready_outlasts_a_flower():
    game = stack(E=f"{READY} N", draws="? ? ? f2 6s", replacements="C")
    game = play(at_turn(play(game, "E discard N"), "E"), "E discard C", "S discard 6s", "E win")
    assert scored(game) == tai("天聽8")


def test_no_heavenly_ready_for_a_dealer_that_makes_a_kong_first():
    game = stack(E=f"C {WITH_CCC}", replacements="N", draws="6s")
    game = play(game, "E kong C", "E discard N", "S discard 6s", "E win")
    assert scored(game) == tai("門清1 箭字坎1")


def test_neither_heavenly_ready_nor_earthly_ready_for_a_dealer_ready_after_its_second_discard():
    game = at_turn(play(stack(E=f"{NEEDS_5S} C", draws="? ? ? 5s 6s"), "E discard C"), "E")
    assert scored(play(game, "E discard N", "S discard 6s", "E win")) == tai("門清1 平胡2")


def test_changing_the_hand_at_the_first_discard_turns_heavenly_ready_into_earthly_ready():
    game = stack(E="N", S=READY, draws="4p 6s")
    game = play(game, "E discard N", "S discard 1p", "W discard 6s", "S win")
    assert scored(game) == tai("地聽4 平胡2")


def ready_after_first_discard(draws, hand=NEEDS_5S, **more):
    game = stack(E="F", S=hand, draws=f"5s {draws}", **more)
    return play(game, "E discard F", "S discard N")


def test_earthly_ready_a_non_dealer_is_ready_after_its_first_discard():
    game = play(ready_after_first_discard("6s"), "W discard 6s", "S win")
    assert outcome(game) == ("S", tai("地聽4 平胡2"), (0, 4000, -4000, 0))


def test_earthly_ready_outlasts_discards_of_the_drawn_tile_and_self_draw_adds():
    game = at_turn(ready_after_first_discard("? ? ? C ? ? ? 6s"), "S")
    assert scored(play(at_turn(play(game, "S discard C"), "S"), "S win")) == tai("地聽4 自摸1")


def test_earthly_ready_outlasts_another_seats_later_meld():
    game = ready_after_first_discard("C", N="CC 6s")
    game = play(game, "W discard C", "N pong", "N discard 6s", "S win")
    assert scored(game) == tai("地聽4 平胡2")


def test_no_earthly_ready_with_a_meld_already_on_the_table():
    game = stack(E="CCCC F", S=NEEDS_5S, draws="5s 6s")
    game = play(game, "E kong C", "E discard F", "S discard N", "W discard 6s", "S win")
    assert scored(game) == tai("門清1 平胡2")


def test_no_earthly_ready_when_ready_only_after_the_second_discard():
    game = play(stack(E="F", S=NEEDS_5S, draws="C ? ? ? 5s 6s"), "E discard F", "S discard C")
    game = play(at_turn(game, "S"), "S discard N", "W discard 6s", "S win")
    assert scored(game) == tai("門清1 平胡2")


def test_a_discard_from_the_hand_ends_the_freeze():
    game = at_turn(ready_after_first_discard("? ? ? 4p 6s"), "S")
    assert scored(play(game, "S discard 1p", "W discard 6s", "S win")) == tai("門清1 平胡2")


def test_a_win_let_go_ends_the_freeze():
    game = play(ready_after_first_discard("3s ? ? C 6s"), "W discard 3s", "S pass")
    game = play(at_turn(game, "S"), "S discard C", "W discard 6s", "S win")
    assert scored(game) == tai("門清1 平胡2")


def test_the_seats_own_concealed_kong_ends_the_freeze():
    game = ready_after_first_discard("? ? ? C", "CCC 123m 456m 789m 99s 4s N", replacements="6s")
    game = play(at_turn(game, "S"), "S kong C", "S win")
    assert scored(game) == tai("門清1 不求2 箭字坎1 槓上開花1")


@pytest.mark.parametrize(
    ("move", "expected"), [("kong 6s", "門清1 平胡2 搶槓1"), ("discard 6s", "門清1 平胡2")]
)
def test_robbing_is_for_the_added_tile_and_its_owner_pays(move, expected):
    game = stack(E="6s", W="66s C", N=NEEDS_5S, draws="5s ? ? 6s")
    game = play(game, "E discard 6s", "W pong", "W discard C", "N discard N")
    game = play(at_turn(game, "W"), f"W {move}", "N win")
    price = 1000 + 500 * sum(tai(expected).values())
    assert outcome(game) == ("N", tai(expected), (0, 0, -price, price))


def after_a_pong(draws="", **wall):
    """West has ponged 中 and waits on 3s and 6s."""
    game = stack(E="C", W="CC 123m 456m 789m 99s 45s N", draws=draws, **wall)
    return play(game, "E discard C", "W pong", "W discard N")


def test_replacement_win_on_a_flowers_replacement():
    game = play(at_turn(after_a_pong("? ? ? f1", replacements="6s"), "W"), "W win")
    assert scored(game) == tai("自摸1 箭字坎1 槓上開花1")


def test_no_replacement_win_on_the_draw_after_the_replacement():
    game = at_turn(after_a_pong("? ? ? C ? ? ? 6s", replacements="F"), "W")
    game = at_turn(play(game, "W kong C", "W discard F"), "W")
    assert scored(play(game, "W win")) == tai("自摸1 箭字坎1")


def test_no_replacement_win_for_a_win_on_the_discarded_replacement():
    game = at_turn(after_a_pong("? ? f1", replacements="6s"), "S")
    assert scored(play(game, "S discard 6s", "W win")) == tai("箭字坎1")


@pytest.mark.parametrize(
    ("chair", "last", "live", "extra"), [("N", "6s", 0, "海底撈月1"), ("W", "6s ?", 1, "")]
)
def test_sea_bottom_is_for_the_last_live_tile_alone(chair, last, live, extra):
    game = drift(stack(last=last, **{chair: READY}), live_tiles(live))
    assert scored(play(game, f"{chair} win")) == tai(f"天聽8 自摸1 {extra}")


def test_sea_bottom_adds_to_replacement_win_when_a_flower_takes_the_last_live_tile():
    game = drift(stack(W=READY, last="f1", replacements="6s"), live_tiles(0))
    assert scored(play(game, "W win")) == tai("天聽8 自摸1 海底撈月1 槓上開花1")


@pytest.mark.parametrize(
    ("chair", "last", "live", "extra"), [("N", "6s", 0, "河底撈魚1"), ("W", "6s ?", 1, "")]
)
def test_river_bottom_is_for_the_last_discard_alone(chair, last, live, extra):
    game = drift(stack(last=last, S=READY), live_tiles(live))
    assert scored(play(game, f"{chair} discard 6s", "S win")) == tai(f"天聽8 平胡2 {extra}")


def test_seven_rob_one_another_seat_draws_the_eighth_flower():
    game = play(stack(E="N", W=SEVEN, draws="f8"), "E discard N")
    assert told(game)[-2:] == ["S flower f8", "W win"]
    assert outcome(game) == ("W", tai("七搶一8"), (0, -5000, 5000, 0))


def test_seven_rob_one_the_seventh_flower_comes_last():
    game = play(stack(E="f8 N", S=SIX, draws="f7", streak=1), "E discard N")
    assert told(game)[-2:] == ["S flower f7", "S win"]
    assert outcome(game) == ("S", tai("七搶一8"), (-6500, 6500, 0, 0))


@pytest.mark.parametrize(("seven", "one"), [("S", "N"), ("N", "S")])
def test_seven_rob_one_in_the_opening_comes_before_heavenly_win(seven, one):
    game = stack(E=f"{READY} 6s", **{seven: SEVEN, one: "f8"})
    assert scored(game) == tai("七搶一8")
    assert [game.result.payments[Seat(chair)] for chair in (seven, one, "E")] == [5000, -5000, 0]


@pytest.mark.parametrize("flowers", [{"W": SEVEN}, {"W": SIX, "N": "f7 f8"}, {"W": SIX, "N": "f7"}])
def test_no_flower_win_with_a_flower_still_to_come_or_only_six(flowers):
    assert stack(**flowers).to_act == (Seat.E,)


def test_no_seven_rob_one_when_two_other_seats_have_a_flower():
    assert play(stack(E="N", W=SIX, N="f7", draws="f8"), "E discard N").to_act == (Seat.S,)


def test_eight_flowers_a_seat_draws_its_own_eighth_flower():
    game = play(stack(E="N", S=SEVEN, draws="f8"), "E discard N")
    assert told(game)[-2:] == ["S flower f8", "S win"]
    assert outcome(game) == ("S", tai("八仙過海8"), (-5500, 15500, -5000, -5000))


def test_eight_flowers_not_dealt_flowers_when_the_dealers_first_kong_brings_the_flower():
    game = play(stack(E=f"CCCC {SEVEN}", replacements="? " * 7 + "f8"), "E kong C")
    assert outcome(game) == ("E", tai("八仙過海8"), (16500, -5500, -5500, -5500))


@pytest.mark.parametrize(("chair", "expected"), [("E", "八仙過海8"), ("S", "七搶一8")])
def test_the_last_live_tile_can_give_a_flower_win(chair, expected):
    game = drift(stack(replacements="? " * 7, last="f8", **{chair: SEVEN}))
    assert game.view("E").live == 0
    assert outcome(game)[:2] == (chair, tai(expected))


@pytest.mark.parametrize(("dealt", "replacements"), [(EIGHT, ""), (SEVEN, "? ? f8")])
def test_dealt_flowers_all_eight_flowers_in_the_opening_come_before_heavenly_win(
    dealt, replacements
):
    game = stack(E=f"{READY} 6s", N=dealt, replacements=replacements)
    assert outcome(game) == ("N", tai("配牌花胡12"), (-7500, -7000, -7000, 21500))


def test_a_missed_win_does_not_bar_a_flower_win():
    game = stack(E="6s", S=f"{SEVEN} 123p 99s 45s 12m", replacements="3456789m", draws="f8")
    assert scored(play(game, "E discard 6s", "S pass")) == tai("八仙過海8")


@pytest.mark.parametrize(("draws", "drawer"), [("f8", "S"), ("? ? ? f8", "E")])
def test_a_dead_hand_bars_a_flower_win(draws, drawer):
    game = play(stack(E=f"{SEVEN} N", draws=draws), "E dead-hand", "E discard N")
    game = at_turn(game, drawer)
    assert sum(map(len, game.view("E").flowers)) == 8
    assert not game.over


def test_a_dead_hand_still_pays_for_the_eighth_flower():
    game = play(stack(E="f8 N", S=SIX, draws="f7"), "E dead-hand", "E discard N")
    assert game.result.payments == (-5500, 5500, 0, 0)


def test_a_dead_hand_loses_heavenly_win_and_still_pays_for_its_discard():
    game = play(stack(E=f"{READY} 6s", W=ALSO_READY), "E dead-hand")
    assert "win" not in choices(game)["E"]
    assert play(game, "E discard 6s", "W win").result.payments == (-10500, 0, 10500, 0)


def test_under_the_option_all_each_winner_has_its_own_tai_and_only_the_dealer_the_dealers():
    game = stack(Rules(winners="all"), E=f"{READY} N", W="66s", N=ALSO_READY, draws="6s", streak=1)
    game = play(game, "E discard N", "S discard 6s", "E win, W pong, N win")
    assert [(win.seat.name, win.score.tai) for win in game.result.wins] == [
        ("N", tai("人胡16 平胡2")),
        ("E", tai("天聽8 平胡2")),
    ]
    assert game.result.payments == (7500, -17500, 0, 10000)


@pytest.mark.parametrize(("streak", "paid"), [(11, 80), (12, 81)])
def test_the_cap_of_81_includes_the_dealers_tai(streak, paid):
    game = play(stack(E="EEE SSS WWW NNN CCC BB", streak=streak), "E win")
    assert scored(game) == tai("天胡16 字一色16 大四喜16 五暗坎8 箭字坎1")
    assert game.result.payments[Seat.S] == -(1000 + 500 * paid)


@pytest.mark.parametrize(
    ("round_wind", "dice", "extra"),
    [("E", (1, 1, 3), ""), ("W", (1, 1, 3), "風圈1"), ("E", (1, 1, 1), "風牌1")],
)
def test_the_winds_that_score_come_from_the_round_and_the_dice(round_wind, dice, extra):
    game = stack(E="WWW 123m 456m 789m 99s 456s", round_wind=round_wind, dice=dice)
    assert scored(play(game, "E win")) == tai(f"天胡16 {extra}")


def test_a_flower_win_shows_the_concealed_tiles_and_no_winning_tile():
    game = stack(E="N", S=f"{SEVEN} 123456789p", replacements="ESWNCFB", draws="f8")
    (win,) = play(game, "E discard N").result.wins
    assert (win.hand.concealed, win.hand.tile) == (parse_tiles("123456789p ESWNCFB"), None)
