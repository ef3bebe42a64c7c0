"""A stall of the whole host, made exact: the virtual clock leaps while every task waits."""

import pytest
import trio

from seats.stamps import now
from table import wiring
from table.clocks import run_on_clock
from table.settings import TableSettings
from tests.table.scripted import RACE, Scripted


class Stalled(Scripted):
    """On its first request of each try, the host stops for `stall` seconds; it thinks as well."""

    def __init__(self, think, stall, tries=1, is_process=True):
        super().__init__()
        self._think, self._stall, self._tries = think, stall, tries
        self.never_stalls_table = is_process

    def take_request(self, request):
        if self._tries and any(event.kind == "deal" for event in request.events):
            self._tries -= 1
            self.nursery.start_soon(self._answer_slowly, request)
        else:
            super().take_request(request)

    async def _answer_slowly(self, request):
        await trio.sleep(0.1)
        trio.lowlevel.current_clock().jump(self._stall)
        await trio.sleep(self._think - 0.1)
        self.answer(request.id, request.view.default_action(), now())


@pytest.fixture
def play(monkeypatch):
    monkeypatch.setattr(wiring, "clock_is_virtual", lambda: False)  # so that stalls are watched

    def run(east):
        async def main():
            actors = [east, Scripted(), Scripted(), Scripted()]
            async with wiring.open_table(actors, TableSettings(ply=1)) as dealer:
                played = await dealer.play_hand(RACE)
            return len(played.replays), [fault.kind for fault in played.timeline.faults]

        return run_on_clock(main, virtual=True)

    return run


@pytest.mark.parametrize(
    ("think", "stall", "expected"),
    [
        (0.8, 0.1, (0, [])),
        (0.8, 0.5, (1, [])),
        (0.8, 30, (1, [])),
        (1.2, 0, (0, ["timeout"])),
        (1.2, 0.5, (0, ["timeout"])),
        (1.2, 30, (0, ["timeout"])),
        (1000, 0.5, (0, ["timeout"])),
    ],
)
def test_a_hand_is_played_again_only_if_the_stall_made_the_answer_late(
    play, think, stall, expected
):
    assert play(Stalled(think, stall)) == expected


def test_a_hand_is_not_played_again_for_ever(play):
    assert play(Stalled(0.8, 0.5, tries=10)) == (2, ["timeout"])


def test_a_bot_that_can_stall_the_table_itself_gets_no_excuse(play):
    assert play(Stalled(0.8, 0.5, is_process=False)) == (0, ["timeout"])
