"""A full garbage collection stops 200 tables for 0.3 s, so it waits for a quiet time."""

import gc
from collections.abc import Sized

import trio

_THRESHOLDS = 300, 0, 1 << 30
_FEW_TABLES = 10
_MOST_MINUTES = 60


async def collect_when_quiet(tables: Sized) -> None:
    gc.collect()
    gc.freeze()
    gc.set_threshold(*_THRESHOLDS)
    while True:
        for _ in range(_MOST_MINUTES):
            await trio.sleep(60)
            if len(tables) <= _FEW_TABLES:
                break
        gc.collect()
