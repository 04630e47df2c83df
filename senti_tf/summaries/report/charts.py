"""A group's shares over time, for a chart and the table under it."""

from typing import Any

import numpy as np
import pandas as pd

from senti_tf.evaluation.metrics import share_interval
from senti_tf.reports import trend
from senti_tf.summaries.analysis import Analysis
from senti_tf.summaries.answers.table import FEW_ROWS
from senti_tf.summaries.dates import PERIODS
from senti_tf.summaries.wording import group_name, span

_MOST_CHARTS = 6
_TICKS = {"hour": "%d %b %H:00", "day": "%d %b %Y", "week": "%d %b %Y", "month": "%b %Y"}


def charts(analysis: Analysis, split_at: str | None) -> list[dict[str, Any]]:
    """Of the whole file, the worst group, the groups that changed, and the largest."""
    worst = [finding for finding in analysis.findings if finding.kind == "worst_period"]
    groups = [] if analysis.answers.are_mentions else [dict[str, str]()]
    groups += [finding.group for finding in worst + analysis.changes]
    distinct = {tuple(g.values()): g for g in groups + analysis.answers.largest_groups}
    found = (_chart(analysis, group, split_at) for group in list(distinct.values())[:_MOST_CHARTS])
    return list(filter(None, found))


def _chart(
    analysis: Analysis, group: dict[str, str], split_at: str | None
) -> dict[str, Any] | None:
    """None if under two periods have enough rows. An empty group is the whole file."""
    if not (period := analysis.tallies.chart_period(group, analysis.asked_period)):
        return None
    tally, numbers = analysis.tallies.over_time(period, group)
    names, rows = list(numbers), tally.rows[list(numbers.values())]
    if np.count_nonzero(rows >= FEW_ROWS) < 2:
        return None
    shares = tally.shares[list(numbers.values())]
    drawn = np.where(rows[:, None] >= FEW_ROWS, shares, np.nan)
    axis, side = trend.TimeAxis(_periods(names, period)), analysis.answers.sides.main
    x, own = axis.middles, [f for f in analysis.findings if f.group == group]
    worst = next((names.index(f.periods[0]) for f in own if f.kind == "worst_period"), None)
    spells = [_periods(f.periods, f.period) for f in own if f.kind == "spell" and f.is_made]
    spans = np.reshape([axis.place([p[0].start_time, p[-1].end_time]) for p in spells], (-1, 2))
    tick = _TICKS.get(period, PERIODS[period].pattern)
    return {
        "name": group_name(group.values()) or "All posts",
        "period": period,
        "lines": [(trend.line(x, line), trend.dots(x, line)) for line in drawn.T],
        "band": trend.band(x, *share_interval(drawn[:, side] * rows, rows)),
        "spells": trend.bars(spans[:, 0], spans[:, 1], np.ones(len(spans))),
        "volume": trend.bars(*axis.edges, rows / rows.max()),
        "split": split_at and axis.place([pd.Period(split_at).start_time])[0],
        "ticks": [
            (x[at], axis.periods[at].asfreq("h", "start").strftime(tick)) for at in axis.ticks()
        ],
        "worst": worst is not None
        and {"x": x[worst], "share": shares[worst, side], "name": span([names[worst]], period)},
        "rows": [
            {"name": name, "n": rows[at], "shares": shares[at], "is_worst": at == worst}
            for at, name in enumerate(names)
        ],
    }


def _periods(names: list[str], period: str) -> pd.PeriodIndex:
    return pd.PeriodIndex([pd.Period(name) for name in names]).asfreq(PERIODS[period].frequency)
