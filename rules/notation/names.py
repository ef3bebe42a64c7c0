"""Help with a misspelt name."""

from collections.abc import Iterable
from difflib import SequenceMatcher


def nearest(word: str, names: Iterable[str]) -> str:
    return max(names, key=lambda name: SequenceMatcher(None, word[:100], name).ratio())
