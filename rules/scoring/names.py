"""The names by which players know the patterns."""

import re

from rules.notation.names import hint
from rules.scoring.patterns import BY_NAME

_OTHER_NAMES = {
    "門清": "門前清",
    "不求": "不求人",
    "風牌": "門風 門風刻 門風台 自風",
    "風圈": "圈風 圈風刻 圈風台 場風",
    "箭字坎": "三元牌 三元台 箭刻",
    "花牌": "正花",
    "搶槓": "搶槓胡",
    "獨聽": "單聽",
    "半求": "半求人",
    "全求": "全求人",
    "槓上開花": "槓開",
    "海底撈月": "海底自摸",
    "平胡": "平和",
    "對對胡": "碰碰胡 碰碰和 對對和",
    "三暗坎": "三暗刻",
    "四暗坎": "四暗刻",
    "五暗坎": "五暗刻",
    "湊一色": "混一色",
    "作莊": "莊家 做莊",
}
_TO_TRADITIONAL = str.maketrans(
    "门风场杠抢独听单开捞鱼对凑过庄连臺", "門風場槓搶獨聽單開撈魚對湊過莊連台"
)


def _plain(text: str) -> str:
    words = re.findall(r"[^\s_,-]+", text.lower().replace("'", ""))
    return " ".join(words).translate(_TO_TRADITIONAL)


_SPELLINGS = {
    _plain(spelling): name
    for name, row in BY_NAME.items()
    for spelling in (name, row.english, *_OTHER_NAMES.get(name, "").split())
}


def is_pattern(text: str) -> bool:
    return _plain(text) in _SPELLINGS


def pattern_name(text: str) -> str:
    """A pattern's name in the table, from any of its usual names or its English one."""
    if not is_pattern(text):
        advice = hint(_plain(text), _SPELLINGS, f"the patterns are {' '.join(BY_NAME)}")
        raise ValueError(f"{text!r} is not a pattern: {advice}")
    return _SPELLINGS[_plain(text)]
