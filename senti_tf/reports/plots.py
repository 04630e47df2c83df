"""The reports' plots, as SVG data URLs. No user's text enters them: legends are in the page."""

import base64
import io
from collections.abc import Sequence
from datetime import datetime

import matplotlib
import numpy as np
from matplotlib import dates, ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

Counts = NDArray[np.int64]
Floats = NDArray[np.float64]
Interval = tuple[Floats, Floats]

# Okabe and Ito's colours, which stay apart for colour-blind readers.
_SENTIMENT_COLOURS = {"negative": "#d55e00", "neutral": "#8a8f98", "positive": "#0072b2"}
_OTHER_COLOURS = ("#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#332288", "#882255", "#999933")
_INK, _PALE, _MARK = "#30343b", "#c9ced6", "#fbe38e"
_CURVE_POINTS = 400
# For ticks a year, month, day, hour, minute and second apart.
_TICKS = ["%Y", "%b", "%d %b", "%H:%M", "%H:%M", "%H:%M"]
_AXIS_NOTES = ["", "%Y", "%Y", *["%d %b %Y"] * 3]


def class_colours(classes: Sequence[str]) -> list[str]:
    return [
        _SENTIMENT_COLOURS.get(name, _OTHER_COLOURS[i % len(_OTHER_COLOURS)])
        for i, name in enumerate(classes)
    ]


def calibration_plot(rows: Counts, confidence: Floats, accuracy: Floats, interval: Interval) -> str:
    """Each argument has a value for each of the equally wide bins."""
    figure, axes, volume = _with_volume(width=4.8, height=4.2)
    used, width = rows > 0, 1 / len(rows)
    rows, confidence, accuracy, low, high = np.array([rows, confidence, accuracy, *interval])[
        :, used
    ]
    axes.plot([0, 1], [0, 1], "--", color=_PALE)
    axes.vlines(confidence, low, high, color=_INK, linewidth=0.8)
    axes.plot(confidence, accuracy, "o-", color=_INK, markersize=4)
    axes.set(xlim=(0, 1.02), ylabel="Share right")
    volume.bar((np.flatnonzero(used) + 0.5) * width, rows, 0.9 * width, color=_PALE)
    volume.set(xlabel="Probability of the predicted class")
    return _data_url(figure)


def precision_recall_plot(curves: Sequence[tuple[Floats, Floats]], colours: Sequence[str]) -> str:
    figure = Figure((4.8, 4.2), layout="constrained")
    axes = _share_axes(figure.subplots())
    for (precision, recall), colour in zip(curves, colours, strict=True):
        kept = np.unique(np.linspace(0, len(recall) - 1, _CURVE_POINTS).astype(int))
        x, y = np.r_[0, recall[kept]], np.r_[precision[0], precision[kept]]
        axes.step(x, y, where="pre", color=colour)
    axes.set(xlim=(0, 1.02), xlabel="Recall", ylabel="Precision")
    return _data_url(figure)


def trend_plot(
    starts: Sequence[datetime],
    rows: Counts,
    shares: Floats,
    interval: Interval,
    is_marked: NDArray[np.bool_],
    colours: Sequence[str],
    span: Sequence[datetime],
) -> str:
    """`shares` and their bounds are [periods, classes], with NaN for a gap. Equal spans line up."""
    # Small enough that its labels can be read on a phone, and that two fit across a page.
    figure, axes, volume = _with_volume(width=4.8, height=2.7)
    days, width = dates.date2num(starts), np.clip(170 / len(starts), 0.5, 10)
    for share, low, high, colour in zip(shares.T, *(b.T for b in interval), colours, strict=True):
        axes.fill_between(days, low, high, color=colour, alpha=0.15, linewidth=0)
        axes.plot(days, share, "o-", color=colour, markersize=min(3, width), linewidth=1.2)
    axes.vlines(days[is_marked], 0, 1, color=_MARK, linewidth=max(width, 2), zorder=0.9)
    volume.vlines(days, 0, rows, color=_PALE, linewidth=width)
    first, last = dates.date2num(span)
    margin = 0.02 * (last - first)
    volume.set(xlim=(first - margin, last + margin), ylim=(0, None))
    locator = dates.AutoDateLocator(minticks=3, maxticks=7)
    formatter = dates.ConciseDateFormatter(locator, formats=_TICKS, offset_formats=_AXIS_NOTES)
    volume.xaxis.set(major_locator=locator, major_formatter=formatter)
    return _data_url(figure)


def _with_volume(width: float, height: float) -> tuple[Figure, Axes, Axes]:
    """Axes for shares, above a strip for the number of rows behind each."""
    figure = Figure((width, height), layout="constrained")
    axes, volume = figure.subplots(2, sharex=True, height_ratios=[4, 1])
    volume.spines[["top", "right"]].set_visible(False)
    volume.set(ylabel="Rows")
    volume.yaxis.set_major_locator(ticker.MaxNLocator(2, integer=True))
    return figure, _share_axes(axes), volume


def _share_axes(axes: Axes) -> Axes:
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#eceef1")
    axes.set(ylim=(0, 1.03), axisbelow=True)
    axes.yaxis.set_major_formatter(ticker.PercentFormatter(1))
    return axes


def _data_url(figure: Figure) -> str:
    svg = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "senti-tf"}):  # the same data, the same bytes
        figure.savefig(svg, format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()
