from collections import Counter
from itertools import combinations

import pytest

from table.arena.tournaments.pairings import pairings


def test_five_entrants_each_sit_out_one_of_five_matches():
    tables = pairings("every-table", 5)
    assert sorted(({*range(5)} - {*table}).pop() for table in tables) == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(("field", "matches"), [(7, 7), (13, 13), (10, 9), (30, 150), (40, 10)])
def test_a_sample_is_balanced(field, matches):
    tables = pairings("sample", field, matches)
    assert [len(set(table)) for table in tables] == [4] * matches
    played = Counter(player for table in tables for player in table)
    assert len(played) == field
    assert max(played.values()) - min(played.values()) <= 1
    met = Counter(pair for table in tables for pair in combinations(table, 2))
    meetings = [met[pair] for pair in combinations(range(field), 2)]
    assert max(meetings) - min(meetings) <= 2


def test_sides():
    assert pairings("one-against-three", 2) == [(0, 1, 1, 1), (1, 0, 0, 0)]
    assert pairings("one-against-three", 3, baseline=1) == [(0, 1, 1, 1), (2, 1, 1, 1)]
    assert pairings("two-against-two", 3) == [(0, 1, 0, 1), (0, 2, 0, 2), (1, 2, 1, 2)]


@pytest.mark.parametrize(
    ("given", "why"),
    [
        (("every-table", 3), "at least 4 entrants"),
        (("two-against-two", 1), "at least 2 entrants"),
        (("every-table", 200), "64,684,950 matches"),
        (("sample", 9, 2), "at least 3 matches"),
    ],
)
def test_an_impossible_schedule_is_refused(given, why):
    with pytest.raises(ValueError, match=why):
        pairings(*given)
