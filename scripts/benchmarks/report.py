"""A comparison's figures, as a row of a Markdown table."""

from collections.abc import Sequence
from statistics import median
from typing import Literal, NamedTuple

HEADER = """\
| Comparison | Unit | tai16 | Against | Ratio | Spread | Target | Met |
|---|---|--:|--:|--:|--:|---|---|"""


class Target(NamedTuple):
    side: Literal["at least", "at most"]
    ratio: float

    def met_by(self, ratio: float) -> bool:
        return ratio >= self.ratio if self.side == "at least" else ratio <= self.ratio


class Row(NamedTuple):
    title: str
    unit: str
    rounds: Sequence[tuple[float, float]]
    """Our figure, and the one it is set against, in each round."""
    target: Target | None = None

    def markdown(self) -> str:
        ours, theirs = (_figure(median(side)) for side in zip(*self.rounds, strict=True))
        ratios = [our / their for our, their in self.rounds]
        ratio = median(ratios)
        spread = f"{min(ratios):.2f}-{max(ratios):.2f}" if len(ratios) > 1 else ""
        target, met = "none", ""
        if self.target:
            target = f"{self.target.side} {self.target.ratio:g}"
            met = "yes" if self.target.met_by(ratio) else "**no**"
        cells = self.title, self.unit, ours, theirs, f"{ratio:.2f}", spread, target, met
        return f"| {' | '.join(cells)} |"


def _figure(value: float) -> str:
    """Three digits, as the noise allows no more."""
    if isinstance(value, int):
        return f"{value:,}"
    return f"{value:.1f}" if value < 100 else f"{float(f'{value:.3g}'):,.0f}"
