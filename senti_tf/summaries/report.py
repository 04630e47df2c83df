"""The page that `summarize --report` writes."""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from senti_tf.evaluation import metrics
from senti_tf.reports import plots
from senti_tf.reports.pages import write_page
from senti_tf.summaries.analysis import Analysis
from senti_tf.summaries.dates import PERIODS
from senti_tf.summaries.findings import Finding, group_name
from senti_tf.summaries.places import Series
from senti_tf.summaries.quotes import DatedQuote, quotes
from senti_tf.summaries.shares import Shares

MAX_TABLE_ROWS = 200
MAX_FOLLOWED = 8  # groups that get a trend and typical posts
FEW_ROWS = 15  # A period or a group with fewer is not drawn as if it were a result.


class Followed(NamedTuple):
    name: str
    period: str
    plot: str | None
    quotes: list[DatedQuote]
    themes: list[tuple[str, float, float]]


def write_summary_report(
    source: str,
    notes: list[str],
    analysis: Analysis,
    findings: list[Finding],
    date_problem: str,
    has_asked_period: bool,
    path: str | Path,
) -> None:
    groups, rows = analysis.groups, analysis.rows
    followed: list[Series | None] = [*_chosen(groups, MAX_FOLLOWED).groups]
    if analysis.can_pool and len(followed) > 1:
        followed.insert(0, None)
    periods = rows.shares(analysis.period) if has_asked_period else None
    by_heading = itertools.groupby(findings, lambda finding: finding.heading)
    write_page(
        "summary.html",
        path,
        source=source,
        notes=notes,
        findings=[(heading, list(own)) for heading, own in by_heading],
        colours=dict(zip(rows.classes, plots.class_colours(rows.classes), strict=True)),
        groups=_table(groups, few_last=True),
        themes=_table(analysis.theme_table(None, by_group=False)) if analysis.topics else None,
        periods=periods and _table(periods),
        period=analysis.period,
        followed=[_follow(analysis, series, has_asked_period) for series in followed],
        has_trend=analysis.has_trend,
        date_problem=date_problem,
        few_rows=FEW_ROWS,
        group_name=group_name,
    )


def _chosen(shares: Shares, count: int) -> Shares:
    """Up to half are the first that differ beyond chance, however small; then the largest."""
    differing = np.flatnonzero(shares.figures.get("differs", np.array([])) != "")[: count // 2]
    largest = np.argsort(-shares.figures["n"], kind="stable")[:count]
    return shares.take(sorted([*dict.fromkeys([*differing, *largest])][:count]))


def _table(shares: Shares, few_last: bool = False) -> dict[str, Any]:
    shown = _chosen(shares, MAX_TABLE_ROWS)
    rows: list[dict[str, Any]] = [
        {name: values[row] for name, values in shown.figures.items()} | {"group": group}
        for row, group in enumerate(shown.groups)
    ]
    for row in rows:
        row["is_few"] = row["n"] < FEW_ROWS and not row.get("differs")
    if few_last:
        rows.sort(key=lambda row: row["is_few"])
    return {"by": shares.by, "rows": rows, "total": len(shares.groups), "has": shares.figures}


def _follow(analysis: Analysis, series: Series | None, has_asked_period: bool) -> Followed:
    rows = analysis.rows
    period = analysis.period
    if not has_asked_period:  # A small group gets longer periods.
        period = max(period, rows.cells.fitting_period(series), key=list(PERIODS).index)
    labels = [name for name in rows.classes if name != "neutral"] if series is not None else []
    return Followed(
        "All posts" if not series else group_name(series),
        period,
        next(_trend(analysis, series, period), None),
        [quote for label in labels for quote in quotes(analysis, label, series, count=1)],
        analysis.distinctions.get(series or (), [])[:4],
    )


def _trend(analysis: Analysis, series: Series | None, period: str) -> Iterator[str]:
    """One plot, or none if the series has no dates to speak of."""
    cells, values = analysis.rows.cells, 0 if series is None else None
    groups, shares = cells.groups(period, values), analysis.rows.shares(period, values)
    own = [row for row, key in enumerate(groups.keys) if key[-1] and key[:-1] == (series or ())]
    if len(own) < 2:
        return
    moments = dict(zip(groups.of_cell.tolist(), cells.starts, strict=True))
    starts = [PERIODS[period].start(moment) for row in own if (moment := moments[row])]
    sizes, share = groups.rows[own], shares.of_classes()[own]
    changed = {
        name
        for change in analysis.changes
        if tuple(change.group.values()) == (series or ()) or len(cells.groups(None).keys) == 1
        for name in change.periods
    }
    is_marked = np.array([period == analysis.period and groups.keys[r][-1] in changed for r in own])
    share[(sizes[:, 0] < FEW_ROWS) & ~is_marked] = np.nan
    if not np.isnan(share).all():
        dated = [start for start in cells.starts if start]
        yield plots.trend_plot(
            starts,
            sizes[:, 0],
            share,
            metrics.share_interval(share * sizes, sizes),
            is_marked,
            plots.class_colours(shares.classes),
            (PERIODS[period].start(min(dated)), max(dated)),
        )
