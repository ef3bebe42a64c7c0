from rules import Game, Hand, shanten, useful_tiles, waits
from rules.notation.melds import parse_melds
from seats import make_bot
from table.web.hints import hints_for
from tests.rules.stacking import stack
from tests.table.scripted import RACE, play


def test_the_best_discard_comes_first_with_its_waits():
    hints = hints_for(stack(E="23m 123p 456p 789p 123s 99s C").view("E"))
    assert hints["shanten"] == 0
    assert hints["discards"][0] == {"tile": "C", "shanten": 0, "waits": ["1m", "4m"], "left": 8}
    assert {after["shanten"] for after in hints["discards"][1:]} == {1}


def test_in_a_window_the_offered_tile_is_no_longer_left():
    hints = hints_for(RACE.step({"E": "discard 5m"}).view("N"))
    assert hints == {"shanten": 0, "waits": ["5m", "8m"], "left": 7, "discards": []}


def test_a_hand_that_waits_only_on_a_fifth_copy_is_not_ready():
    melds = (parse_melds(["pong 555m"]), (), (), ())
    view = RACE.view("E")._replace(hand=Hand("5m 123p 456p 789p 123s"), melds=melds)
    assert (hints_for(view)["shanten"], hints_for(view)["waits"]) == (1, [])


def test_hints_agree_with_the_exact_count_through_a_hand():
    record = play(Game.deal(seed=3), **{chair: make_bot("greedy") for chair in "ESWN"}).record
    views = [step.game.view(seat) for step in record.steps() for seat in step.game.to_act]
    assert any(view.melds[view.seat] for view in views)
    for view in views:
        hints, melds = hints_for(view), view.melds[view.seat]
        legal = {str(action.tile) for action in view.legal if action.kind == "discard"}
        assert {after["tile"] for after in hints["discards"]} == legal
        for best in hints["discards"][:1]:
            hand = view.hand.minus(*Hand(best["tile"]))
            assert best["shanten"] == shanten(hand, melds)
            assert best["waits"] == [str(tile) for tile in waits(hand, melds)]
            assert best["left"] == sum(view.unseen()[tile] for tile in useful_tiles(hand, melds))
