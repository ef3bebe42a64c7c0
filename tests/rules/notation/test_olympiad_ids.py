import pytest

from rules import Tile
from rules.notation.olympiad_ids import piece_of, tile_id


@pytest.mark.parametrize(
    ("number", "name", "copy"),
    [(110, "1m", 0), (193, "9m", 3), (252, "5p", 2), (331, "3s", 1), (410, "E", 0),
     (443, "N", 3), (450, "C", 0), (461, "F", 1), (473, "B", 3)],
)  # fmt: skip
def test_an_id_is_suit_rank_and_copy(number, name, copy):
    assert tile_id(Tile(name), copy) == number
    assert piece_of(number) == piece_of(str(number)) == (Tile(name), copy)


@pytest.mark.parametrize("number", [100, 114, 480, 510, -110, "11", "x", ""])
def test_other_numbers_are_no_ids(number):
    with pytest.raises(ValueError, match="is not a tile id"):
        piece_of(number)


def test_a_flower_has_no_id():
    with pytest.raises(ValueError, match="no Olympiad id"):
        tile_id(Tile("f1"), 0)
