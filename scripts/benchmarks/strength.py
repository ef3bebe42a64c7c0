"""How strong `champion` is for its time, and beside its search alone.

python -m scripts.benchmarks.strength FOLDER [RUN...]

It plays those of `RUNS` that FOLDER lacks, or only those named. Once it has them all, it prints the
figures of docs/bots.md and draws docs/strength.png.
"""

import sys
from pathlib import Path

from matplotlib.figure import Figure

from rules import Action, View
from seats import Bot
from seats.bots.champion import Champion
from table import report, run_match
from table.stats.intervals import Mean

_SEED = 20261225
_HANDS_BY_TIME = {0.0: 2400, 0.003: 8000, 0.03: 8000, 0.3: 600}
_PLOT = Path(__file__).parents[2] / "docs/strength.png"


class SearchAlone(Champion):
    """As in version 1.0."""

    def opinion(self, view: View) -> dict[Action, float]:
        return {}


RUNS = {
    "net": ("net", "efficient", "olympiad", 8000),
    **{
        f"think-{think:g}": (f"champion:think={think:g}", "efficient", "olympiad", hands)
        for think, hands in _HANDS_BY_TIME.items()
    },
    "taiwan": ("champion:think=0.03", "efficient", "taiwan", 2000),
    "net-against-search": ("net", "search", "olympiad", 2400),
    "champion-against-search": ("champion:think=0.03", "search", "olympiad", 1600),
}
"""The bot, its three opponents, the rules and the hands."""


def _play(name: str, out: Path) -> None:
    bot, opponent, rules, hands = RUNS[name]
    bots: dict[str, Bot | str] = {name: bot}
    for other in "abc":
        bots[other] = SearchAlone(think=0.003) if opponent == "search" else opponent
    run_match(bots, rules=rules, hands=hands, seed=_SEED, clock="virtual", jobs=1, out=out)


def _interval(mean: Mean) -> str:
    return f"{mean.value:+.0f} ({mean.low:.0f} to {mean.high:.0f})"


def _draw(means: dict[str, Mean]) -> None:
    figure = Figure((6.4, 3.6), layout="constrained")
    axes = figure.add_subplot(xlabel="think, in ms", ylabel="points a hand, 95% interval")
    axes.set_title("Against three efficient, with the luck taken out")
    shown = [means[f"think-{think:g}"] for think in _HANDS_BY_TIME]
    axes.errorbar(
        [f"{1000 * think:g}" for think in _HANDS_BY_TIME], [mean.value for mean in shown],
        [mean.high - mean.value for mean in shown], marker="o", capsize=4, label="champion",
    )  # fmt: skip
    axes.axhline(means["net"].value, color="C1", label="net")
    axes.axhspan(means["net"].low, means["net"].high, color="C1", alpha=0.15, linewidth=0)
    axes.set_ylim(bottom=0)
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    figure.savefig(_PLOT, dpi=110)


def main(folder: str, *names: str) -> None:
    paths = {name: Path(folder, f"{name}.db") for name in RUNS}
    for name in names or RUNS:
        if not paths[name].exists():
            _play(name, paths[name])
    if names:
        return
    means = {}
    print("| Run | Hands | Points | Luck taken out | Won | Dealt in |")
    for name, path in paths.items():
        player = report(path, jobs=None).player(name)
        assert player.adjusted is not None
        means[name], won, dealt_in = player.adjusted, player.rates["win"], player.rates["deal_in"]
        shares = f"{won.value:.1%} ({won.low:.1%} to {won.high:.1%})", f"{dealt_in.value:.1%}"
        cells = name, f"{player.hands:,}", _interval(player.points), _interval(means[name]), *shares
        print(f"| {' | '.join(cells)} |", flush=True)
    _draw(means)


if __name__ == "__main__":
    main(*sys.argv[1:])
