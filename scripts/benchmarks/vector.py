"""The vector table: beside riichienv, on two threads, and playing hands out."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from time import perf_counter

import numpy as np

from rules import Game
from scripts.benchmarks.environment import riichienv
from scripts.benchmarks.report import Row
from scripts.benchmarks.turns import Stopwatch, in_turns
from seats import Request, make_bot
from seats.environments import VectorTable

_TABLES, _STEPS, _HANDS = 2048, 200, 20


def compare(quick: bool) -> Iterator[Row]:
    title = "Vector table / riichienv with `encode()`"
    yield Row(title, "decisions/s", in_turns(_one_core, riichienv, quick))
    rounds = in_turns(partial(_on_threads, 2), partial(_on_threads, 1), quick)
    yield Row("Vector table, two threads / one", "decisions/s", rounds)
    yield Row("Playouts, vector table / `Game`", "hands/s", in_turns(_playouts, _by_game, quick))


def _play(table: VectorTable, seed: int) -> None:
    rng = np.random.default_rng(seed)
    for _ in range(_STEPS):
        _, masks, _ = table.observe()
        noise = rng.bit_generator.random_raw(masks.size // 8).view(np.uint8).reshape(masks.shape)
        table.step(((noise | 1) * masks.view(np.uint8)).argmax(axis=1))


def _one_core(seed: int) -> float:
    table = VectorTable(_TABLES, seed=seed)
    with Stopwatch() as watch:
        _play(table, seed)
    return _TABLES * _STEPS / watch.seconds


def _on_threads(threads: int, seed: int) -> float:
    seeds = range(2 * seed, 2 * seed + threads)
    tables = [VectorTable(_TABLES, seed=own) for own in seeds]
    with ThreadPoolExecutor(threads) as pool:
        began = perf_counter()
        list(pool.map(_play, tables, seeds))
        return threads * _TABLES * _STEPS / (perf_counter() - began)


def _playouts(seed: int) -> float:
    table = VectorTable(_TABLES, seed=seed)
    with Stopwatch() as watch:
        table.play_out()
    return _TABLES / watch.seconds


def _by_game(seed: int) -> float:
    bot, games = make_bot("efficient"), [Game.deal(seed=seed * _HANDS + n) for n in range(_HANDS)]
    with Stopwatch() as watch:
        for game in games:
            while not game.over:
                asked = {seat: Request(0, (), game.view(seat), 1) for seat in game.to_act}
                game = game.step({seat: bot.act(request) for seat, request in asked.items()})
    return _HANDS / watch.seconds
