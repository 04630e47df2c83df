"""The reports' plots, as SVG data URLs. No user's text enters them: legends are in the page."""

import base64
import io
from collections.abc import Sequence

import matplotlib
import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

Counts = NDArray[np.int64]
Floats = NDArray[np.float64]
Interval = tuple[Floats, Floats]

_INK, _PALE = "#30343b", "#c9ced6"
_CURVE_POINTS = 400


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
