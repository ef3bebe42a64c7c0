"""The lower half of the rulebook's table: each pattern, what it replaces, and its near misses."""

import json
from pathlib import Path

import pytest

from rules import Rules, Seat
from rules.notation.tiles import format_tiles
from rules.scoring.scorer import best_score
from tests.rules.scoring.hands import case, tai, winning

OUTSIDE_CASES = Path(__file__).parents[4] / "shared/data/scoring-cases.jsonl"

RUNS = "123m 789m 234p 678p 99s 45s"
MIDDLE = "123m 789m 234p 678p 99s 46s"
FOUR_TRIPLETS = "111m 444p 777s 999s"
FOUR_CHIS = "chi:123m chi:456p chi:234s chi:789s"
SELF = {"self_drawn": True}

TRIPLETS = [
    case("111m 444p 789p 22s 45s", "6s", "", "pong:999m"),
    case("111m 22p 45s", "6s", "三暗坎2", "concealed_kong:4444p concealed_kong:9999s chi:678m"),
    case("111m 22p 45s", "6s", "", "concealed_kong:4444p open_kong:9999s chi:678m"),
    case("111m 22p 45s", "6s", "", "concealed_kong:4444p added_kong:9999s chi:678m"),
    case(f"{FOUR_TRIPLETS} 22p 45m", "6m", "門清1 四暗坎5"),
    case(f"{FOUR_TRIPLETS} 22p 55m", "5m", "門清1 四暗坎5 對對胡4"),
    case(f"{FOUR_TRIPLETS} 22p 55m", "5m", "五暗坎8 不求2", **SELF),
    case(f"{FOUR_TRIPLETS} 888p 5m", "5m", "五暗坎8 獨聽1"),
    case(f"{FOUR_TRIPLETS} 5m", "5m", "五暗坎8 獨聽1", "concealed_kong:8888p"),
    case(f"{FOUR_TRIPLETS} 5m", "5m", "四暗坎5 對對胡4 獨聽1", "pong:888p"),
]
HONOURS = [
    case("123m CCC FFF 99s 45s", "6s", "箭字坎2", "chi:678p"),
    case("123m CCC FFF NN 45s", "6s", "箭字坎2", "chi:678p"),
    case("123m CCC 234p BB 45s", "6s", "箭字坎1", "chi:678p"),
    case("123m CCC BB 99s", "9s", "小三元4", "chi:678p pong:FFF"),
    case("123m CCC BB 99s", "B", "大三元8", "chi:678p open_kong:FFFF"),
    case("123m WWW NN 45s", "6s", "小四喜8 風牌1 風圈1", "pong:EEE pong:SSS"),
    case("123m NNN WW 45s", "6s", "小四喜8 風圈1", "pong:EEE pong:SSS"),
    case("123m WWW CC 45s", "6s", "風牌1 風圈1", "pong:EEE pong:SSS"),
    case("123m 234p NN 45s", "6s", "風圈1", "pong:EEE pong:SSS"),
    case("WWW NNN 99m 45s", "6s", "大四喜16", "pong:EEE pong:SSS"),
    case("WWW NNN 99m 44m", "4m", "大四喜16 對對胡4 湊一色4", "pong:EEE pong:SSS"),
    case("EEE NNN CC FF", "C", "字一色16 風牌1 小三元4", "pong:WWW pong:BBB"),
    case("EEE NNN CC 99m", "C", "對對胡4 湊一色4 風牌1 箭字坎2", "pong:WWW pong:BBB"),
    case("EEE SSS WWW NNN CCC B", "B", "字一色16 大四喜16 五暗坎8 箭字坎1 獨聽1"),
    case("123m 789m NNN 99p 45m", "6m", "", "chi:678m"),
    case("123m 789m 111m 99m 45m", "6m", "", "chi:678p"),
    case("123m 789m 111m NN 45m", "6m", "湊一色4", "chi:678m"),
]
WAITS = [
    case("5m", "5m", "獨聽1", f"{FOUR_CHIS} concealed_kong:9999p"),
    case("5m", "5m", "獨聽1 自摸1", f"{FOUR_CHIS} concealed_kong:9999p", **SELF),
    case("99p 45m", "6m", "平胡2", FOUR_CHIS),
    case("99p 23m", "1m", "平胡2", FOUR_CHIS),
    case("99p 78m", "9m", "平胡2", FOUR_CHIS),
    # All four 2p are the seat's own, so only 5p is a wait; the second is two-sided all the same.
    case("123m 789m 678s 2345p", "5p", "獨聽1", "pong:222p"),
    case("123m 789m 678s 99s 34p", "5p", "", "open_kong:2222p"),
    case("99s 34p 789m", "5p", "平胡2", "chi:123p chi:123p chi:123p"),
    case("123m 789m 678s 1113p", "2p", "", "chi:678p"),
]
BEST_READINGS = [
    case("111222333m 789p 99s 45s", "6s", "門清1 三暗坎2", flowers="f1"),
    case("111222333m 99s 45s", "6s", "三暗坎2 自摸1", "chi:678p", **SELF),
    case("111222333444m 99s 45s", "6s", "門清1 四暗坎5"),
    case("11122233m 789p 345s 99s", "3m", "門清1"),
    # The discard goes into the run, which leaves the triplet concealed.
    case("111m 444p 333s 45s 99s", "3s", "三暗坎2", "chi:678m"),
    # And here it ends a two-sided wait rather than the pair.
    case("123m 789m 234p 2344s", "4s", "平胡2", "chi:678p"),
    case("123m 789m 234p 4456s", "4s", "平胡2", "chi:678p"),
    case("123m 789m 234p 4455s", "5s", "", "chi:678p"),
    case("123m 789m 234p 4445s", "3s", "平胡2", "chi:678p"),
]
CIRCUMSTANCES = [
    case(RUNS, "6s", "門清1 花槓2", flowers="f5 f6 f7 f8"),
    case(RUNS, "6s", "門清1 花槓4", flowers="f1 f2 f3 f4 f5 f6 f7 f8"),
    case(RUNS, "6s", "門清1 花牌1", flowers="f1 f2 f3 f8"),
    case(RUNS, "6s", "門清1 平胡2 搶槓1", flags="robbed_kong"),
    case(RUNS, "6s", "門清1 平胡2 河底撈魚1", flags="last_discard"),
    case(RUNS, "6s", "門清1 不求2 海底撈月1", flags="last_tile", **SELF),
    case(RUNS, "6s", "地聽4 平胡2", flags="earthly_ready"),
    case(RUNS, "6s", "地聽4 自摸1", flags="earthly_ready", **SELF),
    case(RUNS, "6s", "天聽8 自摸1", flags="heavenly_ready", **SELF),
    case(RUNS, "6s", "天聽8 自摸1", flags="heavenly_ready earthly_ready", **SELF),
    case(MIDDLE, "5s", "天胡16", flags="heavenly_win heavenly_ready replacement_draw", **SELF),
    case(MIDDLE, "5s", "地胡16 獨聽1", flags="earthly_win heavenly_ready", **SELF),
    case(MIDDLE, "5s", "人胡16 獨聽1", flags="human_win heavenly_ready"),
    case(RUNS, "6s", "七搶一8", flowers="f1 f2 f3 f4 f5 f6 f7", flags="seven_rob_one"),
    case(RUNS, "6s", "八仙過海8", flags="eight_flowers last_tile", **SELF),
    case(RUNS, "6s", "配牌花胡12", flags="dealt_flowers heavenly_win", **SELF),
]


@pytest.mark.parametrize(
    ("hand", "expected"), [*TRIPLETS, *HONOURS, *WAITS, *BEST_READINGS, *CIRCUMSTANCES]
)
def test_tai(hand, expected):
    score = best_score(hand, Rules())
    assert score.tai == expected
    assert score.total == sum(expected.values())


@pytest.mark.parametrize(
    ("house", "expected", "sets"),
    [("三暗坎3", "三暗坎3", "111m 222m 333m 456s"), ("平胡3", "平胡3", "123m 123m 123m 456s")],
)
def test_the_houses_values_decide_which_reading_is_best(house, expected, sets):
    hand = winning("111222333m 99s 45s", "6s", "chi:678p")
    score = best_score(hand, Rules(tai=tuple(tai(house).items())))
    assert score.tai == tai(expected)
    assert " ".join(map(format_tiles, score.reading.sets)) == sets
    assert (str(score.reading.pair), score.wait) == ("9s", "two-sided")


@pytest.mark.parametrize(
    ("rest", "tile", "wait"),
    [
        ("99p 12m", "3m", "edge"),
        ("99p 89m", "7m", "edge"),
        ("99p 13m", "2m", "middle"),
        ("99p 55m", "5m", "triplet"),
        ("789p 5m", "5m", "pair"),
    ],
)
def test_the_score_names_the_wait(rest, tile, wait):
    assert best_score(winning(rest, tile, FOUR_CHIS), Rules()).wait == wait


@pytest.mark.parametrize(
    ("off", "hand", "expected"),
    [
        ("不求", winning(RUNS, "6s", **SELF), "門清1 自摸1"),
        ("花槓", winning(RUNS, "6s", flowers="f1 f2 f3 f4"), "門清1 花牌1"),
        ("大三元", winning("123m CCC BB 99s", "B", "chi:678p pong:FFF"), "箭字坎3"),
        ("五暗坎", winning(f"{FOUR_TRIPLETS} 888p 5m", "5m"), "門清1 獨聽1 四暗坎5 對對胡4"),
        ("人胡", winning(RUNS, "6s", flags="human_win heavenly_ready"), "天聽8 平胡2"),
    ],
)
def test_a_pattern_valued_0_is_off_and_replaces_nothing(off, hand, expected):
    assert best_score(hand, Rules(tai=((off, 0),))).tai == tai(expected)


@pytest.mark.skipif(not OUTSIDE_CASES.exists(), reason="the cases are not in ../shared/data")
def test_hands_scored_elsewhere_agree():
    rows = [json.loads(line) for line in OUTSIDE_CASES.read_text("utf-8").splitlines()]
    assert rows
    for row in rows:
        hand = winning(
            row["concealed"],
            row["win_tile"],
            " ".join(f"{meld['kind']}:{''.join(meld['tiles'])}" for meld in row["melds"]),
            row["flowers"],
            " ".join(row["flags"]),
            self_drawn=row["self_drawn"],
            seat_wind=Seat(row["seat_wind"]),
            round_wind=Seat(row["round_wind"]),
        )
        assert best_score(hand, Rules()).tai == row["tai"], row["id"]
