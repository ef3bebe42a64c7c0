import unicodedata

import pytest

from rules import Tile
from rules.notation.tiles import format_tiles, parse_tiles
from rules.tiles import ALL_TILES


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("123m456p", "1m 2m 3m 4p 5p 6p"),
        (" 1m\t2m\r\n3m ", "1m 2m 3m"),
        ("1M,2M，3S、4P", "1m 2m 3s 4p"),
        ("1234567z", "E S W N B F C"),
        ("東南西北中發白", "E S W N C F B"),
        ("東風 紅中 發財 白板", "E C F B"),
        ("五萬 5筒 3條 一二三索", "5m 5p 3s 1s 2s 3s"),
        ("１２ｍ　９Ｓ", "1m 2m 9s"),
        ("春夏秋冬梅蘭菊竹", "f1 f2 f3 f4 f5 f6 f7 f8"),
        ("f1F8", "f1 f8"),
        ("FF5m f5", "F F 5m f5"),
        ("12sSS", "1s 2s S S"),
        ("🀄\ufe0f", "C"),
        ("", ""),
    ],
)
def test_spellings(text, names):
    assert [str(tile) for tile in parse_tiles(text)] == names.split()


def test_each_glyph_is_the_tile_that_unicode_names():
    ranks = ["ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE"]
    names = [f"{rank} OF {suit}" for suit in ("CHARACTERS", "CIRCLES", "BAMBOOS") for rank in ranks]
    names += [f"{wind} WIND" for wind in ("EAST", "SOUTH", "WEST", "NORTH")]
    names += [f"{colour} DRAGON" for colour in ("RED", "GREEN", "WHITE")]
    names += ["SPRING", "SUMMER", "AUTUMN", "WINTER", "PLUM", "ORCHID", "CHRYSANTHEMUM", "BAMBOO"]
    assert parse_tiles("".join(unicodedata.lookup(f"MAHJONG TILE {n}") for n in names)) == ALL_TILES


def test_what_is_written_reads_back():
    assert format_tiles(parse_tiles("f2 C 5p E 3m 1m f1 E")) == "13m 5p EEC f1 f2"
    assert parse_tiles(format_tiles(ALL_TILES)) == ALL_TILES
    assert parse_tiles(["五萬", 0, Tile("E")]) == (Tile("5m"), Tile("1m"), Tile("E"))


@pytest.mark.parametrize(
    ("tiles", "message"),
    [
        ("123", "needs its suit"),
        ("0m", "from 1 to 9"),
        ("8z", "from 1 to 7"),
        ("f9", "from 1 to 8"),
        ("1m x", "'x' is not a tile"),
        (["12m"], "not one tile"),
        ([42], "not a tile"),
        ([None], "not a tile"),
        (5, "not a list of tiles"),
    ],
)
def test_a_mistake_is_named(tiles, message):
    with pytest.raises(ValueError, match=message):
        parse_tiles(tiles)
