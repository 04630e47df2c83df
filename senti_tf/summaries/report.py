"""The page that `summarize --report` writes."""

from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path

import numpy as np

from senti_tf.evaluation import metrics
from senti_tf.reports import plots
from senti_tf.reports.pages import write_page
from senti_tf.summaries.dates import PERIODS
from senti_tf.summaries.summary import Post, Series, Summary

MAX_TABLE_ROWS = 500
MAX_SERIES = 8  # that get a trend and typical posts
_ROWS_A_POINT, _FEW_POINTS, _MANY_POINTS = 50, 10, 100


def write_summary_report(
    result: Summary,
    typical_posts: Callable[[Series], list[Post]],
    date_problem: str,
    can_pool: bool,
    path: str | Path,
) -> None:
    """`can_pool` says that no row counts in two series, so that their sum means something."""
    overview = result.shares_by(None)
    shown = [overview.groups[row] for row in overview.largest(MAX_SERIES)]
    period = result.period or _fitting_period(result)
    names: dict[Series | None, str] = {None: "All rows"} if can_pool and len(shown) > 1 else {}
    names |= {series: _name(result, series) for series in shown}
    write_page(
        "summary.html",
        path,
        result=result,
        colours=plots.class_colours(result.classes),
        overview=overview.take(overview.largest(MAX_TABLE_ROWS)),
        group_count=len(overview.groups),
        period=period,
        trends=list(_trends(result, period, names)),
        date_problem=date_problem,
        typical=[(names[series], typical_posts(series)) for series in shown],
        periods=result.shares.take(sorted(result.shares.largest(MAX_TABLE_ROWS))),
    )


def _name(result: Summary, series: Series) -> str:
    pairs = zip(result.by, series, strict=True)
    return ", ".join(f"{column}: {value or '(none)'}" for column, value in pairs)


def _fitting_period(result: Summary) -> str:
    """The finest whose points have enough rows each to mean something."""
    points = np.clip(result.counts.total() // _ROWS_A_POINT, _FEW_POINTS, _MANY_POINTS)
    hours = {hour for _, hour, _ in result.counts if hour}
    fitting = (name for name in PERIODS if len(set(map(PERIODS[name].start, hours))) <= points)
    return next(fitting, "year")


def _trends(
    result: Summary, period: str, names: dict[Series | None, str]
) -> Iterator[tuple[str, str]]:
    """A name and a plot for each series that has dates. None stands for the sum of all."""
    counts: dict[Series | None, dict[datetime, list[int]]] = {series: {} for series in names}
    for (series, moment, label), count in result.counts.items():
        if moment:
            start = PERIODS[period].start(moment)
            for key in counts.keys() & {series, None}:
                counts[key].setdefault(start, [0] * len(result.classes))[label] += count
    every_start = {start for by_start in counts.values() for start in by_start}
    if len(every_start) < 2:
        return
    colours = plots.class_colours(result.classes)
    for key, by_start in counts.items():
        if starts := sorted(by_start):
            table = np.array([by_start[start] for start in starts])
            span = min(every_start), max(every_start)
            interval = metrics.share_interval(table, table.sum(1, keepdims=True))
            yield names[key], plots.trend_plot(starts, table, interval, colours, span)
