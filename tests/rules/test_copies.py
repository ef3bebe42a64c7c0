import pytest

from rules import Action, IllegalActionError, Seat
from rules.copies import CopyTracker
from tests.rules.stacking import stack


def test_a_concealed_kong_must_name_all_four_copies():
    game, kong = stack(E="CCCC"), Action("kong C")
    tracker = CopyTracker(game.rules, game.setup)
    for event in game.events:
        tracker.follow(event)
    tracker.check(Seat.E, kong, (3, 1, 2, 0))
    with pytest.raises(IllegalActionError, match="E must name 4 different tiles to kong C"):
        tracker.check(Seat.E, kong, (0, 1, 2))
