"""Accuracy against throughput."""

from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from benchmarks.tables import Row
from benchmarks.throughput import CORES, OURS, RECALL, rate_on

RATE = rate_on(CORES[-1])


def plot(section: dict[str, Any], path: Path) -> None:
    figure = Figure(figsize=(7.5, 4.2), layout="constrained")
    axes = figure.subplots()
    rows = [row for row in section["rows"] if row.get(RECALL) is not None]
    for row in rows:
        ours = row["System"].startswith(OURS)
        point, colour = (row[RATE], row[RECALL]), "#1c62b9" if ours else "#666666"
        axes.scatter(*point, s=80 if ours else 45, color=colour, zorder=3)
        axes.annotate(
            row["System"],
            point,
            xytext=(0, -13 if any(_just_above(other, row) for other in rows) else 12),
            textcoords="offset points",
            ha="center",
            va="center",
            color=colour,
            weight="bold" if ours else "normal",
        )
    axes.set_xscale("log")
    axes.set_xlabel(f"Tweets a second, raw text to label ({CORES[-1]} cores each)")
    axes.set_ylabel("Mean recall, SemEval-2017 Task A")
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.margins(0.13)
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=150)


def _just_above(other: Row, row: Row) -> bool:
    is_near = other[RECALL] - row[RECALL] < 0.03 and 1 / 4 < other[RATE] / row[RATE] < 4
    return is_near and (other[RECALL], other[RATE]) > (row[RECALL], row[RATE])
