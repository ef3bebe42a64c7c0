"""The shanten tables, which scripts/make_shanten_tables.py works out ahead from `distance`.

A suit's counts, read as a base-5 number with rank 1 first, index the id of its profile. Only a
few hundred profiles exist, so merging two is a look-up as well. The compressed file holds the
ids for a suit and for the honours (a byte each), the number of profiles and their merge table
(16 bits each, little-endian), and the profiles. It covers hands of up to 17 tiles.
"""

import struct
import zlib
from importlib.resources import files

from rules.tiles import COPIES, HAND_SIZE, RANKS, SETS, TILES

_BASE = COPIES + 1
_HONOURS = len(TILES) - 3 * RANKS

PLACE_VALUE = tuple(_BASE ** ((_HONOURS if t.is_honour else RANKS) - t.rank) for t in TILES)
"""What one tile adds to its suit's number."""


def _load() -> tuple[bytes, bytes, tuple[tuple[int, ...], ...], tuple[tuple[int, ...], ...]]:
    data = zlib.decompress(files(__package__).joinpath("tables.bin").read_bytes())
    honours_at = _BASE**RANKS
    count_at = honours_at + _BASE**_HONOURS
    (count,) = struct.unpack_from("<H", data, count_at)
    profiles_at = count_at + 2 + 2 * count * count
    merged = tuple(struct.iter_unpack(f"<{count}H", data[count_at + 2 : profiles_at]))
    profiles = list(struct.iter_unpack(f"{2 * SETS + 2}B", data[profiles_at:]))
    shanten = tuple(
        tuple(profile[size // 3 * 2 + 1] - 1 for profile in profiles)
        for size in range(HAND_SIZE + 2)
    )
    return data[:honours_at], data[honours_at:count_at], merged, shanten


# SUIT[number] and HONOUR[number] are ids, as is MERGED[id][id]. SHANTEN[tiles in hand][id].
SUIT, HONOUR, MERGED, SHANTEN = _load()
