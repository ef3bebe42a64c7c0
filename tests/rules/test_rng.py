from itertools import count

import pytest

from rules import Game
from rules.rng import SplitMix64, derive_seed

# The published test vector of Vigna's splitmix64.c.
FROM_1234567 = [
    6457827717110365317,
    3203168211198807973,
    9817491932198370423,
    4593380528125082431,
    16408922859458223821,
]


def splitmix64(seed):
    for step in count(1):
        z = (seed + step * 0x9E3779B97F4A7C15) % 2**64
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
            z = ((z ^ (z >> shift)) * factor) % 2**64
        yield z


def restated_wall(seed, flowers):
    """Fisher-Yates from the top. A rejected draw is too rare to meet here: under 1 in 10^15."""
    kinds = [f"{rank}{suit}" for suit in "mps" for rank in range(1, 10)] + list("ESWNCFB")
    tiles = [kind for kind in kinds for _ in range(4)] + [f"f{n + 1}" for n in range(flowers)]
    numbers = splitmix64(seed)
    for size in range(len(tiles), 1, -1):
        pick = next(numbers) % size
        tiles[pick], tiles[size - 1] = tiles[size - 1], tiles[pick]
    return tiles, tuple(next(numbers) % 6 + 1 for _ in range(3))


def test_splitmix64_gives_its_published_outputs():
    rng = SplitMix64(1234567)
    assert [rng.next() for _ in range(5)] == FROM_1234567


@pytest.mark.parametrize(("rules", "flowers"), [("taiwan", 8), ("olympiad", 0)])
@pytest.mark.parametrize("seed", [0, 7, 2**64 - 1])
def test_a_seed_gives_the_wall_and_dice_of_the_stated_method(rules, flowers, seed):
    setup = Game.deal(rules, seed).setup
    assert ([str(tile) for tile in setup.wall], setup.dice) == restated_wall(seed, flowers)


def test_the_wall_of_seed_7_is_pinned():
    assert (
        " ".join(map(str, Game.deal("taiwan", 7).setup.wall[:12]))
        == "3m 5s 1p S 7p 5p S 1p 3p E 6s 8m"
    )


def test_a_draw_that_would_be_biased_is_thrown_away():
    # Below 2**63 + 1, only outputs under the bound are fair: the third published one is not.
    rng = SplitMix64(1234567)
    assert [rng.below(2**63 + 1) for _ in range(3)] == [FROM_1234567[n] for n in (0, 1, 3)]


def test_a_shuffle_throws_a_biased_draw_away_too():
    seed = 0x31628AF67B2131AB
    numbers = splitmix64(seed)
    assert next(numbers) == 2**64 - 1  # a multiple of 3, and the one too many
    expected = list("abc")
    for size in (3, 2):
        pick = next(numbers) % size
        expected[pick], expected[size - 1] = expected[size - 1], expected[pick]
    rng, items = SplitMix64(seed), list("abc")
    rng.shuffle(items)
    assert (items, rng.next()) == (expected, next(numbers))


def test_seeds_that_agree_in_their_low_64_bits_give_different_walls():
    assert len({Game.deal(seed=5 + high * 2**64).setup.wall for high in (-1, 0, 1, 2**63)}) == 4


def test_derived_seeds_differ_by_seed_and_purpose():
    purposes = [
        (1, "wall", 2),
        (1, "wall", 3),
        (1, "bot", 2),
        (2, "wall", 2),
        (1, 1, 23),
        (1, 12, 3),
    ]
    assert len({derive_seed(*purpose) for purpose in purposes}) == len(purposes)
