"""Chooses what the page shows, within a size that can be mailed."""

from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np

from senti_tf.reports.colours import class_colours
from senti_tf.reports.pages import write_page
from senti_tf.summaries import wording
from senti_tf.summaries.analysis import Analysis
from senti_tf.summaries.answers.table import FEW_ROWS, Sides
from senti_tf.summaries.comparisons import Differences, ranked
from senti_tf.summaries.findings import CHANGES, SPLITS, Finding
from senti_tf.summaries.report.charts import charts
from senti_tf.summaries.report.posts import PostLists
from senti_tf.summaries.rows.conditions import Condition
from senti_tf.summaries.rows.texts import Texts
from senti_tf.summaries.summary import Summary

MOST_GROUPS, MOST_THEMES, MOST_FINDINGS = 50, 70, 80  # that open to their posts
_HEADLINES, _BARS = 5, 8

Record = dict[str, Any]


def write_summary_report(
    summary: Summary, analysis: Analysis, texts: Texts, split: Condition | None, path: str | Path
) -> None:
    answers, posts = analysis.answers, PostLists(analysis.answers, analysis.themes)
    findings: list[Record] = []
    for claim, sentence in zip(summary.claims, summary.findings, strict=True):
        drawn = posts.of_finding(claim) if claim.rows and len(findings) < MOST_FINDINGS else []
        findings.append({"claim": claim, "sentence": sentence, "posts": drawn})
    groups, themes = _groups(analysis, posts), _themes(analysis, posts)
    posts.fill(texts)
    trends = charts(analysis, split.value if split and not split.column else None)
    headlines, bars = _headlines(analysis.findings), [row for row in groups if row["group"]]
    is_about_time = any(summary.claims[at].kind in (*CHANGES, "split") for at in headlines[:1])
    whole = analysis.tallies(groups=False).table()
    write_page(
        "summary.html",
        path,
        summary=summary,
        unit="mentions" if answers.are_mentions else "posts",
        whole=whole.record(0) if whole.groups else None,
        split=split,
        overall=findings[0],
        headlines=[findings[at] for at in headlines],
        further=[finding for at, finding in enumerate(findings) if at and at not in headlines],
        by=list(answers.groups),
        groups=groups,
        bars=bars if len(bars) <= _BARS else bars[: _BARS - 3] + bars[-3:],
        themes=themes,
        charts=trends,
        opens_with_trend=trends and (len(bars) < 2 or (is_about_time and not answers.are_mentions)),
        colours=dict(zip(answers.classes, class_colours(answers.classes), strict=True)),
        sides=_side_colours(answers.sides),
        few_rows=FEW_ROWS,
        wording=wording,
    )


def _side_colours(sides: Sides) -> dict[str, str]:
    is_ordered = (sides.low, sides.high) == (0, len(sides.names) - 1)
    names = list(map(str, range(len(sides.names)))) if is_ordered else sides.names
    return dict(zip(sides.names, class_colours(names), strict=True))


def _headlines(findings: list[Finding]) -> list[int]:
    """The places of the weightiest finding of each kind, and then of the next ones."""
    seen, turns = Counter[tuple[str, bool]](), {}
    of_whole = {(f.kind, f.theme) for f in findings if f.kind in SPLITS and len(f.group) == 1}
    for at, found in enumerate(findings):
        if found.size or found.kind in ("split", "no_difference") or not found.is_made:
            is_lesser = found.weight < found.size and found.direction != "worse"
            is_lesser |= len(found.group) > 1 and (found.kind, found.theme) in of_whole
            turns[at] = seen[found.kind, is_lesser] + 1.5 * is_lesser
            seen[found.kind, is_lesser] += 1
    return sorted(sorted(turns, key=turns.__getitem__)[:_HEADLINES])


def _groups(analysis: Analysis, posts: PostLists) -> list[Record]:
    """The worst first. Those that differ and the largest get a row, and the rest share one."""
    if not (tally := analysis.tallies()).by or not tally.keys:
        return []
    found, is_shown = Differences.of(tally), np.zeros(len(tally.keys), bool)
    is_fit = found.differs | (tally.rows >= FEW_ROWS) | (len(tally.keys) <= _BARS)
    by_claim = np.lexsort([-tally.rows, ~found.differs])
    is_shown[by_claim[is_fit[by_claim]][:MOST_GROUPS]] = True
    table = tally.table(**found.figures(tally))
    records: list[Record] = [
        table.record(group) | {"posts": posts.draw(np.flatnonzero(tally.of_row == group))}
        for group in ranked(tally)
        if is_shown[group]
    ]
    if len(others := np.flatnonzero(~is_shown)):
        shares = np.average(tally.estimate.share[others], 0, tally.rows[others])
        record = dict(zip([f"share_{name}" for name in tally.answers.classes], shares, strict=True))
        record["posts"] = posts.draw(np.flatnonzero(~is_shown[tally.of_row]))
        records.append(record | {"group": (), "others": len(others), "n": tally.rows[others].sum()})
    return records


def _themes(analysis: Analysis, posts: PostLists) -> list[Record]:
    new = analysis.new_themes
    chosen = [*analysis.shown_themes[: MOST_THEMES - len(new)], *new]
    table, records = analysis.theme_table(chosen), []
    for row, number in enumerate(chosen):
        theme = analysis.themes.all[number]
        records.append(record := table.record(row))
        record["kind"] = "new" if number in new else theme.kind
        record["words"] = [word for word in theme.words if word not in theme.name.split("/")]
        record["posts"] = posts.draw(analysis.themes.rows(number), theme.words)
    return records
