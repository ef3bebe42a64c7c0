import pytest

from rules import Rules, Seat
from rules.scoring.scorer import best_score
from tests.rules.scoring.hands import case

PLAIN = "123m 789m 234p 99s 45s"
FIVE_MELDS = "chi:123m chi:456p pong:777s chi:234s open_kong:9999m"


@pytest.mark.parametrize(
    ("hand", "tai"),
    [
        case(PLAIN, "6s", "", "pong:888p"),
        case(PLAIN, "6s", "自摸1", "chi:678p", self_drawn=True),
        case(PLAIN, "6s", "平胡2", "chi:678p"),
        case(PLAIN, "6s", "", "chi:678p", flowers="f1"),
        case(PLAIN, "6s", "花牌2", "chi:678p", flowers="f2 f3 f7"),
        case(PLAIN, "6s", "花槓2 花牌1", "chi:678p", flowers="f1 f2 f3 f4 f7"),
        case(PLAIN, "6s", "門清1", "concealed_kong:8888p"),
        case(PLAIN, "6s", "", "added_kong:8888p"),
        case(f"{PLAIN} 678p", "3s", "門清1 平胡2"),
        case(f"{PLAIN} 678p", "3s", "門清1 不求2", self_drawn=True),
        case(PLAIN, "6s", "風牌1", "pong:WWW"),
        case(PLAIN, "6s", "風圈1", "pong:SSS"),
        case(PLAIN, "6s", "", "pong:EEE"),
        case(PLAIN, "6s", "風牌1 風圈1", "pong:WWW", round_wind=Seat.W),
        case("123m 234p 99s 45s CCC", "6s", "箭字坎2", "open_kong:BBBB"),
        case("123m 789m 234p NN 45s", "6s", "", "chi:678p"),
        case("123m 789m 234p 99s 12s", "3s", "獨聽1", "chi:678p"),
        case("123m 789m 234p 11s 89s", "7s", "獨聽1", "chi:678p"),
        case("123m 789m 234p 99s 46s", "5s", "獨聽1", "chi:678p"),
        case("123m 789m 234p 456s 9s", "9s", "獨聽1", "chi:678p"),
        case("123m 789m 234p 3456s", "6s", "", "chi:678p"),
        case("123m 789m 234p 22s 99s", "9s", "", "chi:678p"),
        case("123m 789m 99p 12345s", "3s", "平胡2", "chi:678p"),
        case("5p", "5p", "全求2 獨聽1", FIVE_MELDS),
        case("5p", "5p", "半求1 獨聽1 自摸1", FIVE_MELDS, self_drawn=True),
        case("111m 444p 789p 22s 99s", "9s", "", "chi:678m"),
        case("111m 444p 789p 22s 99s", "9s", "三暗坎2 自摸1", "chi:678m", self_drawn=True),
        case("111222333m 99s 45s", "6s", "三暗坎2", "pong:888p"),
        case("111m 444p 22s 99s", "9s", "對對胡4", "pong:888p pong:777m"),
        case("123m 789m NNN 99m 45m", "6m", "湊一色4", "chi:678m"),
        case("123m 789m 111m 99m 45m", "6m", "清一色8", "chi:678m"),
        case("123m CCC FFF BB 45s", "6s", "小三元4", "chi:678p"),
    ],
)
def test_tai(hand, tai):
    assert best_score(hand, Rules()).tai == tai
