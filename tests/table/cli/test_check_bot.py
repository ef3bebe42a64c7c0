"""``tai16 check-bot`` keeps the contract."""

import json

import pytest


@pytest.fixture
def check(tai16):
    return lambda *words: tai16("check-bot", *words)


def test_json_lists_each_step(check):
    status, out, _ = check("mine=greedy", "--rules=olympiad", "--json")
    report = json.loads(out)
    assert (status, report["bot"], report["passed"]) == (0, "mine", True)
    assert {step["name"]: step["status"] for step in report["steps"]}["flowers"] == "skipped"


@pytest.mark.parametrize("options", [[], ["--set", "in_process=true"]])
def test_a_bot_that_will_not_start_fails_with_its_reason(check, tmp_path, options):
    (tmp_path / "broken.py").write_text("raise OSError('no \\x1b[2J weights')")
    status, out, _ = check("py:broken.py:Bot", *options)
    assert status == 1
    assert "no \\x1b[2J weights" in out
    assert "0 passed, 1 failed, 12 skipped" in out


def test_a_failure_shows_the_exchange_and_the_traceback(check, tmp_path):
    (tmp_path / "rash.py").write_text(
        "class Bot:\n"
        "    def act(self, request):\n"
        "        assert not any(request.view.flowers), 'what is a flower?'\n"
        "        return request.view.legal[0]\n"
    )
    status, out, _ = check("py:rash.py:Bot")
    assert status == 1
    assert "Failed at flowers: crash: AssertionError: what is a flower?" in out
    assert 'table: {"type":"request"' in out
    assert "stderr: Traceback" in out


@pytest.mark.parametrize(
    "words", [["gready"], ["greedy", "--ply=0"], ["slash:anything", "--rules=taiwan"]]
)
def test_bad_usage_gets_one_line(check, words):
    status, out, err = check(*words)
    assert (status, out, err.count("\n")) == (2, "", 1)


def test_one_mistake_is_shown_once_and_at_the_bots_own_line(check, tmp_path):
    (tmp_path / "eager.py").write_text(
        "class Bot:\n"
        "    def act(self, request):\n"
        "        return min(request.view.legal[::-1], key=lambda action: action.tile)\n"
    )
    _, out, _ = check("py:eager.py:Bot")
    assert "pass names no tile: the one on offer is view.offer.tile (eager.py, line 3)" in out
    assert out.count("Failed at") < out.count("  failed  ") == 3
    assert "such as py:eager.py:MyBot" in check("eager.py")[2]
