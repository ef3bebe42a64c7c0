import hashlib
import random

import pytest

from rules import Game, Seat, Tile
from rules.actions import ACTIONS
from rules.view import Offer
from rules.wall import DEALT_PLACES
from seats.learning.encoder import SIZE, VERSION, HandEncoder, action_mask, encode
from tests.rules.playing import played
from tests.rules.stacking import play, stack

# The layout as docs/environments.md gives it.
HAND, DRAWN, OFFER, MISSED = range(4)
SELF, NEXT, ACROSS, PREVIOUS = range(4)


def plane(view, number):
    counts = encode(view)[34 * number : 34 * number + 34]
    return {str(Tile(kind)): count for kind, count in enumerate(counts.tolist()) if count}


def planes_of(view, place):
    return [plane(view, 4 + 3 * place + number) for number in range(3)]


def own_facts(view):
    return encode(view)[544:556].tolist()


def facts_of(view, place):
    return encode(view)[556 + 7 * place :][:7].tolist()


def test_a_turn_at_the_olympiad():
    game = stack("olympiad", S="111m 234p 55567s EEE CC B", dealer="S", round_wind="W", streak=300)
    view = game.view("S")
    assert (encode(view).shape, encode(view).dtype, SIZE) == ((584,), "uint8", 584)
    assert plane(view, HAND) == {
        "1m": 3, "2p": 1, "3p": 1, "4p": 1, "5s": 3, "6s": 1, "7s": 1, "E": 3, "C": 2, "B": 1,
    }  # fmt: skip
    assert plane(view, DRAWN) == {"B": 1}
    assert not encode(view)[68:544].any()
    assert own_facts(view) == [136 - 65 - 16, 1, 2, 0, 255, 0, 0, 0, 0, 0, 0, 0]
    assert own_facts(game.view("E"))[1:4] == [0, 2, 1]


def test_an_offer_and_then_the_pong_that_was_let_go():
    game = play(stack(E="5p", W="55p"), "E discard 5p")
    view = game.view("W")
    assert [plane(view, number) for number in (DRAWN, OFFER, MISSED)] == [{}, {"5p": 1}, {}]
    assert own_facts(view) == [144 - 65 - 16, 2, 0, 2, 0, 2, 0, 0, 1, 1, 1, 1]
    assert planes_of(view, ACROSS) == [{"5p": 1}, {"5p": 1}, {}]
    assert [ACTIONS[number] for number in action_mask(view).nonzero()[0]] == ["pong", "pass"]
    assert plane(play(game, "pass").view("W"), MISSED) == {"5p": 1}


def test_a_claimed_tile_moves_from_the_discards_to_the_melds():
    game = stack(E="5p", S="46p 9m", N="99m")
    view = play(game, "E discard 5p", "S chi 46p", "S discard 9m", "N pong").view("W")
    assert planes_of(view, ACROSS) == [{}, {}, {}]
    assert planes_of(view, PREVIOUS) == [{}, {}, {"4p": 1, "5p": 1, "6p": 1}]
    assert planes_of(view, NEXT) == [{}, {}, {"9m": 3}]
    assert [facts_of(view, place)[:4] for place in (PREVIOUS, NEXT)] == [[0, 1, 0, 0], [0, 0, 1, 0]]


def test_a_concealed_kong_shows_its_tiles_to_its_owner_alone():
    game = play(stack(E="CCCC"), "E kong C")
    assert planes_of(game.view("E"), SELF)[2] == {"C": 4}
    assert planes_of(game.view("N"), NEXT)[2] == {}
    assert facts_of(game.view("E"), SELF) == facts_of(game.view("N"), NEXT) == [0, 0, 0, 1, 0, 0, 0]


def test_discards_flowers_and_penalties():
    view = stack(dice=(1, 1, 4)).view("W")  # South's chair opens the wall, so North's is West
    discards = tuple(map(Tile, ["9s", "E", "9s", "1m"]))
    flowers = tuple(map(Tile, ["f3", "f7", "f4"]))
    view = view._replace(
        discards=((), (), (), discards),
        flowers=((), (), (), flowers),
        dead_hands=(False, False, False, True),
        missed_win=True,
    )
    assert planes_of(view, NEXT) == [{"9s": 2, "E": 1, "1m": 1}, {"9s": 3, "E": 2, "1m": 4}, {}]
    assert facts_of(view, NEXT) == [4, 0, 0, 0, 3, 2, 1]
    assert own_facts(view)[7] == 1


def test_a_kong_that_can_be_robbed():
    view = stack().view("W")._replace(offer=Offer(Seat.S, Tile("5p"), robbing=True))
    assert (plane(view, OFFER), own_facts(view)[5:7]) == ({"5p": 1}, [3, 1])


@pytest.mark.parametrize("rules", ["taiwan", "olympiad"])
def test_an_encoder_that_follows_a_hand_gives_the_same_bytes_in_any_order(rules):
    for seed in range(4):
        views = [game.view(seat) for game in played(rules, seed)[0] for seat in Seat]
        encoder = HandEncoder(views[seed])
        expected = [(view, encode(view).tobytes()) for view in views]
        asked = expected + random.Random(seed).sample(expected, 50)
        arrays = [encoder.encode(view) for view, _ in asked]
        assert [array.tobytes() for array in arrays] == [wanted for _, wanted in asked]


def test_hidden_tiles_change_nothing():
    game = Game.deal("olympiad", 5)
    wall, own = list(game.setup.wall), DEALT_PLACES["blocks"][0]
    wall[len(own) :] = wall[len(own) :][::-1]
    other = Game.deal("olympiad", wall=wall)
    assert (encode(game.view("E")) == encode(other.view("E"))).all()
    assert (encode(game.view("S")) != encode(other.view("S"))).any()


def test_changed_bytes_need_a_new_version():
    views = [game.view(seat) for game in played("taiwan", 1)[0] for seat in Seat]
    digest = hashlib.sha256(b"".join(encode(view).tobytes() for view in views)).hexdigest()
    assert (VERSION, digest[:16]) == (1, "ae0c5aa0f53924be")
