"""Random numbers that are the same on every Python."""

from hashlib import blake2b
from typing import TypeVar

T = TypeVar("T")

_RANGE = 1 << 64
_MASK = _RANGE - 1


class SplitMix64:
    """Steele, Lea and Flood's generator. Each instance owns its state."""

    __slots__ = ("_state",)

    def __init__(self, seed: int) -> None:
        # Hashing keeps seeds apart that differ only above bit 64.
        self._state = seed if 0 <= seed < _RANGE else derive_seed(seed)

    def next(self) -> int:
        z = self._state = (self._state + 0x9E3779B97F4A7C15) & _MASK
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & _MASK
        z = (z ^ z >> 27) * 0x94D049BB133111EB & _MASK
        return z ^ z >> 31

    def below(self, bound: int) -> int:
        """A number from 0 to `bound` - 1, without bias."""
        unbiased = _RANGE - _RANGE % bound
        while (number := self.next()) >= unbiased:
            pass
        return number % bound

    def shuffle(self, items: list[T]) -> None:
        """Fisher-Yates, from the last place down."""
        for place in range(len(items) - 1, 0, -1):
            other = self.below(place + 1)
            items[place], items[other] = items[other], items[place]

    def roll(self) -> tuple[int, int, int]:
        """Three dice."""
        return self.below(6) + 1, self.below(6) + 1, self.below(6) + 1


def derive_seed(seed: int, *purpose: str | int) -> int:
    """A 64-bit seed for one purpose. The hash is one-way, so it does not give `seed` away."""
    text = "/".join(map(str, (seed, *purpose)))
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), "big")
