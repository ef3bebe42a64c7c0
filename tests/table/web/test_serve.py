"""`tai16 serve` at its limits, and with the matches that need other processes."""

import os
import socket
import sys
from contextlib import AsyncExitStack, ExitStack, suppress
from urllib.parse import urlsplit

import pytest
import trio

from table import run_match
from tests.table.web.listening import connected, is_a, listen, watch_url
from tests.table.web.serving import serving

BOTS = ["efficient", "greedy", "greedy", "leftmost"]
GUEST = ["remote", *BOTS[1:]]


def scores(match):
    return [player["score"] for player in match["players"]]


def test_a_missing_extra_says_how_to_get_it(tai16, monkeypatch):
    monkeypatch.setitem(sys.modules, "hypercorn", None)
    status, _, err = tai16("serve")
    assert (status, err.count("\n")) == (2, 1)
    assert "tai16[web]: pip install 'fastapi" in err
    assert "torch" not in err


@pytest.mark.slow
def test_it_prints_one_line_and_no_warning(tmp_path):
    with (tmp_path / "stderr").open("w") as file, serving(tmp_path, stderr=file) as server:
        server.create([{"bot": "remote", "ply": 9}, *BOTS[1:]], rules={"base": 1})
        server.http.post("/api/matches", json={"seats": BOTS, "sprt": {}})
        server.public.get("/openapi.json")
    [line] = (tmp_path / "stderr").read_text().splitlines()
    assert "open that link" in line


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bots", "settings"),
    [
        (["expectimax:nodes=50", *BOTS[1:]], {"hands": 1, "fair": False, "ply": 30}),
        (BOTS, {"games": 1, "fair": False, "rules": "olympiad"}),
        (BOTS, {"hands": 8, "jobs": min(2, os.cpu_count())}),
        (["efficient", *["leftmost"] * 3], {"hands": 40, "sprt": {"h1": 2000}}),
    ],
    ids=["search", "game", "jobs", "sprt"],
)
def test_each_kind_of_match_ends_as_it_does_without_a_server(server, bots, settings):
    served = server.wait(server.create(bots, seed=21, **settings)["id"], seconds=120)
    direct = run_match(bots, seed=21, **settings | {"jobs": 1})
    assert scores(served) == [player.score for player in direct.players] != [0] * 4


@pytest.mark.slow
def test_a_program_that_cannot_play_is_named_and_its_command_is_not(tmp_path):
    with serving(tmp_path, "--program", "a=exec:false", "--program", "b=slash:cat") as server:
        for clock in "real", "virtual":
            match = server.create(["program:a", *BOTS[1:]], clock=clock)
            ended = server.wait(match["id"], lambda now: now["status"] == "interrupted")
            assert ended["problem"] == "a could not be started"
        order = {"seats": ["program:b", *BOTS[1:]], "rules": "olympiad", "window": "fixed"}
        assert "cannot be fixed" in server.http.post("/api/matches", json=order).json()["detail"]


@pytest.mark.slow
async def test_spectators_have_a_limit_at_a_table_and_in_all(tmp_path):
    with serving(tmp_path, "--limit", "spectators=3", "--limit", "spectators_a_table=2") as server:
        one, two = (watch_url(server, server.create(GUEST)) for _ in range(2))
        async with AsyncExitStack() as watching:
            for url, room in (one, 2), (two, 1):
                for _ in range(room):
                    await (await watching.enter_async_context(connected(url))).get_message()
                assert (await listen(url, until=is_a("match"))).code == 1013


@pytest.mark.slow
def test_a_connection_past_the_limit_is_dropped(tmp_path):
    with serving(tmp_path, "--limit", "connections=2") as server, ExitStack() as held:
        answers = []
        for _ in range(3):
            address = "127.0.0.1", urlsplit(server.url).port
            client = held.enter_context(socket.create_connection(address, timeout=10))
            with suppress(ConnectionError):
                client.sendall(b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n")
                answers.append(client.recv(12))
        assert [answer for answer in answers if answer] == [b"HTTP/1.1 200"] * 2


@pytest.mark.slow
async def test_a_spectator_that_never_reads_delays_neither_the_table_nor_the_stop(tmp_path):
    with serving(tmp_path) as server, socket.socket() as deaf:
        match = server.create(GUEST, hands=8, ply=30)
        deaf.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        deaf.connect(("127.0.0.1", urlsplit(server.url).port))
        deaf.sendall(
            f"GET /api/matches/{match['id']}/watch HTTP/1.1\r\nHost: localhost\r\n"
            "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            f"Sec-WebSocket-Key: {'A' * 22}==\r\n\r\n".encode()
        )
        assert deaf.recv(12) == b"HTTP/1.1 101"
        with trio.fail_after(60):
            final = (await listen(match["players"][0]["url"], {"onlooker": True}))[-1]
        assert (final["played"], final["players"][0]["timeouts"]) == (8, 0)
        assert server.stop() == 0
