"""Help with a misspelt name."""

from collections.abc import Collection
from difflib import get_close_matches


def hint(word: str, names: Collection[str], otherwise: str = "") -> str:
    """The nearest name, if one is near. A far one would mislead."""
    if near := get_close_matches(word[:100], names, n=1, cutoff=0.5):
        return f"did you mean {near[0]}?"
    return otherwise or f"choose from {', '.join(names)}"
