"""Random numbers that are the same on every Python."""

from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2b
from struct import Struct
from typing import TypeVar

T = TypeVar("T")

_RANGE = 1 << 64
_MASK = _RANGE - 1
_GAMMA, _MIX_1, _MIX_2 = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB


class SplitMix64:
    """Steele, Lea and Flood's generator. Each instance owns its state."""

    __slots__ = ("_state",)

    def __init__(self, seed: int) -> None:
        # Hashing keeps seeds apart that differ only above bit 64.
        self._state = seed if 0 <= seed < _RANGE else derive_seed(seed)

    def next(self) -> int:
        z = self._state = (self._state + _GAMMA) & _MASK
        z = (z ^ z >> 30) * _MIX_1 & _MASK
        z = (z ^ z >> 27) * _MIX_2 & _MASK
        return z ^ z >> 31

    def below(self, bound: int) -> int:
        """A number from 0 to `bound` - 1, without bias."""
        unbiased = _RANGE - _RANGE % bound
        while (number := self.next()) >= unbiased:
            pass
        return number % bound

    def shuffle(self, items: list[T]) -> None:
        """Fisher-Yates, from the last place down."""
        places = range(len(items) - 1, 0, -1)
        numbers = self._peek(len(places))
        if max(numbers, default=0) < _RANGE - len(items):  # `below` would throw none away
            self._state = (self._state + len(places) * _GAMMA) & _MASK
        else:
            numbers = [self.below(place + 1) for place in places]
        for place, number in zip(places, numbers, strict=True):
            other = number % (place + 1)
            items[place], items[other] = items[other], items[place]

    def _peek(self, count: int) -> Sequence[int]:
        """What `next` would give, all at once: each number has 128 bits of one long integer."""
        lanes, ones, steps, mask = _lanes(count)
        z = (self._state * ones + steps) & mask
        z = ((z ^ z >> 30) & mask) * _MIX_1 & mask
        z = ((z ^ z >> 27) & mask) * _MIX_2 & mask
        return lanes.unpack((z ^ z >> 31).to_bytes(lanes.size, "little"))

    def roll(self) -> tuple[int, int, int]:
        """Three dice."""
        return self.below(6) + 1, self.below(6) + 1, self.below(6) + 1


@lru_cache(maxsize=8)
def _lanes(count: int) -> tuple[Struct, int, int, int]:
    lanes = Struct("<" + "Q8x" * count)
    ones = int.from_bytes(lanes.pack(*[1] * count), "little")
    counting = int.from_bytes(lanes.pack(*range(1, count + 1)), "little")
    return lanes, ones, counting * _GAMMA, ones * _MASK


def derive_seed(seed: int, *purpose: str | int) -> int:
    """A 64-bit seed for one purpose. The hash is one-way, so it does not give `seed` away."""
    text = "/".join(map(str, (seed, *purpose)))
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), "big")
