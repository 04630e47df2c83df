"""Lays out shares over time as SVG paths, in a box of 100 by 100 that the page stretches.

The labels are the page's own text, so they can be read at any width.
"""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.floating]
_TICKS = 3


class TimeAxis(NamedTuple):
    periods: pd.PeriodIndex

    def place(self, moments: Sequence[pd.Timestamp] | pd.DatetimeIndex) -> Floats:
        first, last = self.periods[0].start_time, self.periods[-1].end_time
        return np.asarray(100 * ((pd.DatetimeIndex(moments) - first) / (last - first)))

    @property
    def edges(self) -> tuple[Floats, Floats]:
        return self.place(self.periods.start_time), self.place(self.periods.end_time)

    @property
    def middles(self) -> Floats:
        return np.mean(self.edges, 0)

    def ticks(self) -> list[int]:
        """Some periods that lie far enough apart to be named."""
        x = self.middles
        nearest = sorted({int(np.abs(x - goal).argmin()) for goal in np.linspace(0, 100, _TICKS)})
        return [0, *(b for a, b in itertools.pairwise(nearest) if x[b] - x[a] > 30)]


def line(x: Floats, shares: Floats) -> str:
    """NaN leaves a gap."""
    return "".join("M" + _points(x[run], shares[run]) for run in _runs(shares))


def dots(x: Floats, shares: Floats) -> str:
    return "".join(
        f"M{_points(x[[at]], shares[[at]])}h0" for at in np.flatnonzero(~np.isnan(shares))
    )


def band(x: Floats, low: Floats, high: Floats) -> str:
    outlines = (
        (np.r_[x[run], x[run][::-1]], np.r_[low[run], high[run][::-1]]) for run in _runs(low)
    )
    return "".join(f"M{_points(*outline)}z" for outline in outlines)


def bars(starts: Floats, ends: Floats, heights: Floats) -> str:
    corners = zip(starts, 100 - 100 * heights, 0.9 * ends + 0.1 * starts, strict=True)
    return "".join("M{:.2f} 100V{:.0f}H{:.2f}V100z".format(*bar) for bar in corners)


def _runs(shares: Floats) -> list[list[int]]:
    runs = itertools.groupby(range(len(shares)), lambda at: np.isnan(shares[at]))
    return [list(run) for is_gap, run in runs if not is_gap]


def _points(x: Floats, shares: Floats) -> str:
    return " ".join(f"{a:.1f} {100 - 100 * b:.1f}" for a, b in zip(x, shares, strict=True))
