import pytest

from rules import RecordError
from rules.notation.olympiad_syntax import begins_log, looks_like_log, parse_log


@pytest.mark.parametrize(
    ("line", "begins", "belongs"),
    [
        ("* WIND N S 3 0", True, True),
        ("wind n s 3 0", True, True),
        ("* SQRWALL 340 170", False, True),
        ("Match 2, in the wind and rain", False, False),
        ('{"format": 1}', False, False),
    ],
)
def test_a_log_is_told_from_other_text(line, begins, belongs):
    assert (begins_log(line), looks_like_log(line)) == (begins, belongs)


def test_a_log_must_begin_with_its_wind_line():
    with pytest.raises(RecordError, match="whole WIND line"):
        parse_log("Score 0 0 0 0")
