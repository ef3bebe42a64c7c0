"""A sweep as a picture: a panel for each figure, and a line for each series."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from table.lab.sweep import Row
from table.lab.sweep_series import axis, series

_PANELS = {
    "timeout_rate": "Requests that time out",
    "cost": "Cost to one seat, points a hand",
    "table_seconds": "Table time, seconds a hand",
    "wins_lost": "Wins lost a hand",
    "claims_lost": "Claims lost a hand",
    "takeovers": "Takeovers a hand",
}
_AXES = {"ply": "Limit for a turn", "claim": "Limit for a claim", "bank": "Bank"}
_MOST_TICKS = 8


def plot(rows: Sequence[Row], path: Path, title: str, target: float | None = None) -> None:
    along, lines = axis(rows), series(rows)
    limits = sorted({getattr(row.setting, along) for row in rows})
    figure = Figure(figsize=(10, 5.6 + 0.12 * len(lines)), layout="constrained")
    panels = figure.subplots(2, 3).flatten()
    for panel, (name, heading) in zip(panels, _PANELS.items(), strict=True):
        for number, (label, points) in enumerate(lines):
            _draw(panel, points, along, name, label, "os^Dv"[number % 5])
        panel.set_title(heading, loc="left", fontsize=11)
        panel.set_xlabel(f"{_AXES[along]}, seconds")
        panel.spines[["top", "right"]].set_visible(False)
        panel.grid(alpha=0.25)
        if limits[0] > 0 and limits[-1] > 5 * limits[0]:
            panel.set_xscale("log")
        if len(limits) <= _MOST_TICKS:
            panel.set_xticks(limits, [f"{limit:g}" for limit in limits])
            panel.minorticks_off()
        if name == "cost":
            panel.axhline(0, color="grey", linewidth=0.8)
        else:
            panel.set_ylim(bottom=0)
    panels[0].yaxis.set_major_formatter(PercentFormatter(1))
    if target is not None:
        panels[0].axhline(target, color="grey", linestyle="--", linewidth=1)
    if all(row.setting.on_timeout != "takeover" for row in rows):
        panels[-1].remove()
    if len(lines) > 1:
        keys = panels[0].get_legend_handles_labels()
        figure.legend(*keys, loc="outside lower center", ncols=2, frameon=False)
    figure.suptitle(title, parse_math=False)
    figure.savefig(path, dpi=90)


def _draw(panel: Axes, rows: Sequence[Row], along: str, name: str, label: str, mark: str) -> None:
    limits = [getattr(row.setting, along) for row in rows]
    values, lows, highs = zip(*(getattr(row.figures, name) for row in rows), strict=True)
    (line,) = panel.plot(limits, values, marker=mark, markersize=4, label=label, clip_on=False)
    if None not in lows:
        panel.fill_between(limits, lows, highs, color=line.get_color(), alpha=0.15, linewidth=0)
        panel.vlines(limits, lows, highs, color=line.get_color(), alpha=0.5, linewidth=1)
