import pytest

from rules import Rules
from rules.scoring.payments import dealer_tai
from tests.rules.stacking import drift, play, stack, turn_of


def won(rules="taiwan", *, by, tile_from, **circumstances):
    """`by` pongs 中 and wins on 6s: 箭字坎 alone, or with 自摸."""
    order = "ESWN" * 2
    gap = (order.index(tile_from) - order.index(by) - 1) % 4
    dealer = circumstances.setdefault("dealer", "E")
    hands = {dealer: "C", by: "CC 123m 456m 789m 99s 45s N"}
    first = [f"{dealer} discard C", f"{by} pong", f"{by} discard N"]
    if by == dealer:
        hands, first = {by: "CCC 123m 456m 789m 99s 45s N"}, [f"{by} discard N"]
    game = play(stack(rules, draws="? " * gap + "6s", **hands, **circumstances), *first)
    game = drift(game, turn_of(tile_from))
    return play(game if tile_from == by else play(game, f"{tile_from} discard 6s"), f"{by} win")


@pytest.mark.parametrize("rules", ["taiwan", "olympiad"])
@pytest.mark.parametrize(
    ("tile_from", "streak", "payments"),
    [
        ("N", 0, (0, 0, 1500, -1500)),
        ("N", 2, (0, 0, 1500, -1500)),
        ("E", 0, (-2000, 0, 2000, 0)),
        ("E", 2, (-4000, 0, 4000, 0)),
        ("W", 0, (-2500, -2000, 6500, -2000)),
        ("W", 1, (-3500, -2000, 7500, -2000)),
        ("W", 50, (-41500, -2000, 45500, -2000)),
    ],
)
def test_the_dealers_tai_add_only_to_its_own_payment(rules, tile_from, streak, payments):
    assert won(rules, by="W", tile_from=tile_from, streak=streak).result.payments == payments


def test_a_winning_dealer_gets_its_tai_from_each_payer():
    game = won(Rules(tai=(("天聽", 0),)), by="S", tile_from="S", dealer="S", streak=1)
    assert game.result.wins[0].score.tai == {"門清": 1, "不求": 2, "箭字坎": 1}
    assert game.result.payments == (-4500, 13500, -4500, -4500)


def test_the_base_the_price_the_cap_and_a_patterns_value_can_be_set():
    rules = Rules(base=30, per_tai=10, cap=5, tai=(("箭字坎", 3), ("作莊", 2)))
    assert won(rules, by="W", tile_from="W").result.payments == (-80, -70, 220, -70)


@pytest.mark.parametrize(
    ("streak", "values", "expected"),
    [
        (0, {}, {"作莊": 1}),
        (3, {}, {"作莊": 1, "連莊": 3, "拉莊": 3}),
        (3, {"連莊": 2, "拉莊": 0}, {"作莊": 1, "連莊": 6}),
    ],
)
def test_the_streaks_tai_count_once_for_each_of_its_hands(streak, values, expected):
    assert dealer_tai(streak, Rules(tai=tuple(values.items()))) == expected
