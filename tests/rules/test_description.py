from rules import DESCRIPTION, Action
from tests.rules.playing import played

KINDS = [f"{rank}{suit}" for suit in "mps" for rank in range(1, 10)] + list("ESWNCFB")


def test_the_game_is_for_four_with_hidden_tiles_and_chance():
    assert DESCRIPTION.players == 4
    assert DESCRIPTION.hidden_information
    assert DESCRIPTION.chance


def test_each_action_keeps_its_number():
    chis = [
        f"chi {low}{high}{suit}"
        for suit in "mps"
        for low in range(1, 9)
        for high in (low + 1, low + 2)
        if high <= 9
    ]
    by_kind = [f"{verb} {kind}" for verb in ("discard", "kong") for kind in KINDS]
    assert list(DESCRIPTION.actions) == [*by_kind, *chis, "pong", "win", "pass"]
    assert DESCRIPTION.number_of_actions == 34 + 34 + 3 * 15 + 3
    assert all(isinstance(action, Action) for action in DESCRIPTION.actions)


def test_play_bears_the_description_out():
    hands = [played("taiwan", seed)[0] for seed in range(8)]
    games = [game for hand in hands for game in hand]
    legal = {action for game in games for seat in game.to_act for action in game.view(seat).legal}
    assert legal <= set(DESCRIPTION.actions)
    assert DESCRIPTION.simultaneous_moves == any(len(game.to_act) > 1 for game in games)
    assert DESCRIPTION.zero_sum == all(sum(hand[-1].result.payments) == 0 for hand in hands)
