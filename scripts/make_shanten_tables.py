"""Write rules/shapes/tables.bin, whose layout rules/shapes/tables.py describes."""

# ruff: noqa: E402
import struct
import sys
import zlib
from functools import cache
from pathlib import Path
from types import ModuleType

# The package's own __init__ loads the file that is being made, so it is left out.
RULES = Path(__file__).parent.parent / "rules"
sys.modules["rules"] = ModuleType("rules")
sys.modules["rules"].__path__ = [str(RULES)]

from rules.shapes.distance import NO_TARGETS_YET, Profile, Targets, finish, may_begin_run, merge
from rules.shapes.distance import extend as extend_uncached
from rules.tiles import COPIES, HAND_SIZE, RANKS

MOST_TILES = HAND_SIZE + 1
extend = cache(extend_uncached)
ids: dict[Profile, int] = {}
fewest_tiles: dict[Profile, int] = {}


def identify(profile: Profile, tiles: int) -> int:
    fewest_tiles[profile] = min(tiles, fewest_tiles.get(profile, tiles))
    return ids.setdefault(profile, len(ids))


@cache
def suit_table(targets: Targets, place: int, ranks: int, tiles: int) -> bytes:
    """Profile ids for every way to hold the ranks from `place` on."""
    if tiles > MOST_TILES:
        return bytes((COPIES + 1) ** (ranks - place))
    if place == ranks:
        return bytes([identify(finish(targets), tiles)])
    runs = may_begin_run(place, ranks)
    return b"".join(
        suit_table(extend(targets, held, COPIES, runs), place + 1, ranks, tiles + held)
        for held in range(COPIES + 1)
    )


def merge_table() -> bytes:
    """Merge every two profiles that fit in one hand, until no new one appears."""
    merged: dict[tuple[Profile, Profile], int] = {}
    known: dict[Profile, int] = {}
    while known != fewest_tiles:
        known = dict(fewest_tiles)
        for one, tiles in known.items():
            for other, more in known.items():
                if tiles + more <= MOST_TILES:
                    merged[one, other] = identify(merge(one, other), tiles + more)
    cells = [merged.get((one, other), 0) for one in ids for other in ids]
    return struct.pack(f"<H{len(cells)}H", len(ids), *cells)


if __name__ == "__main__":
    parts = [suit_table(NO_TARGETS_YET, 0, ranks, 0) for ranks in (RANKS, 7)]
    parts += [merge_table(), *map(bytes, ids)]
    target = RULES / "shapes" / "tables.bin"
    target.write_bytes(zlib.compress(b"".join(parts), 9))
    print(f"{len(ids)} profiles, {target.stat().st_size} bytes")
