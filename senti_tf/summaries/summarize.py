"""Sums up the sentiment of many texts by column, topic, theme or date."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from senti_tf.datasets.sources import open_source
from senti_tf.errors import UserError
from senti_tf.reports.pages import check_report_path
from senti_tf.summaries.analysis import analyse
from senti_tf.summaries.arguments import listed, listed_topics
from senti_tf.summaries.breakdown import Breakdown
from senti_tf.summaries.counting import Counting
from senti_tf.summaries.dates import date_options
from senti_tf.summaries.findings import list_findings
from senti_tf.summaries.grouping import choose_grouping
from senti_tf.summaries.labelling.calibrated import Calibrated
from senti_tf.summaries.labelling.labelled_sample import read_sample
from senti_tf.summaries.places import Places
from senti_tf.summaries.source import Source
from senti_tf.summaries.summary import Summary
from senti_tf.summaries.themes.counted import CountedThemes, count_themes
from senti_tf.summaries.timeline import Timeline
from senti_tf.tables.in_memory import as_source
from senti_tf.tables.options import ReadOptions

if TYPE_CHECKING:
    from senti_tf.inference.predictor import Predictor


def summarize(
    data: Any,
    model: str | Path | Predictor | None = None,
    *,
    by: str | Iterable[str] | None = None,
    topics: str | Iterable[str] | None = None,
    themes: bool | None = None,
    labelled: Any = None,
    any_language: bool = False,
    date_order: str | None = None,
    timezone: str | None = None,
    report: str | Path | None = None,
    **read_options: Any,
) -> Summary:
    """Each class's share of the rows, overall or by group.

    data: a file, "tfds:NAME/SPLIT", a DataFrame, a dict of columns, or a sequence of texts.
    model: if left out, the results that `data` already holds, or else "default".
    by: columns, and at most one period: "week", or "created_at:week" to name its column.
    topics: each is summed up over the rows that mention it, by the sentiment toward it.
    themes: True finds the topics by itself. False leaves them out of the report.
    labelled: what `sample` drew, with labels filled in, as a file or a table. It corrects shares.
    any_language: also counts the rows in a language that the model has not learnt.
    date_order: "dmy" or "mdy", for dates such as 03/04/2024.
    timezone: such as "Europe/Berlin". Times that have an offset are moved to it.
    report: an HTML file to write.
    read_options: text_column, topic_column, encoding, header and records; label_column and labels,
        which are about `labelled` if that is given, and else count the labels of `data`.
    """
    check_report_path(report)
    options = ReadOptions(**read_options)
    of_labels = ReadOptions(label_column=options.label_column, labels=options.labels)
    if labelled is not None:
        options = dataclasses.replace(options, label_column=None, labels=None)
    table = open_source(as_source(data), options)
    if not (row_count := table.count_rows()):
        raise UserError(f"{table.name}: there are no rows. Name a file that has some.")
    source = Source(table, model, listed_topics(topics), bool(themes), any_language)
    topics, is_analysed = source.topics, bool(themes or report)
    # Beside labels, grouping is all that --topic_column can be for.
    groups_topics = not listed(by) or bool(source.has_labels and options.topic_column)
    by_topic = bool(topics) or (table.topic_column is not None and groups_topics)
    wants_themes = bool(themes or (report and themes is None and source.can_have_themes()))
    if source.has_labels and model is not None and not (topics or wants_themes):
        raise UserError("The file's labels are counted, so no model is used. Leave out --model.")

    grouping = choose_grouping(table, source.without_topic(listed(by), bool(topics or themes)))
    # A quote shows its day, however long the period.
    by_day = report and grouping.period not in (None, "hour")
    dated = grouping._replace(period="day") if by_day else grouping
    timeline = Timeline(table, dated, date_options(date_order, timezone), is_analysed)
    places = Places(table, grouping.columns, timeline)
    answers = source.answers(toward_topics=bool(topics))
    if wants_themes and source.answers(toward_topics=True).classes != answers.classes:
        if themes:
            raise UserError(
                f"{table.name} was scored by a model with other classes than the default one. "
                "Name it with --model, to score toward the themes."
            )
        wants_themes = False
    if not source.has_labels:  # which have logged their columns
        table.log_columns()
    calibrated = None
    if labelled is not None:
        calibrated = Calibrated(read_sample(labelled, table, of_labels, answers.classes), source)
    counting = Counting(table, row_count, places, calibrated)
    rows, notes, withheld = counting.run(answers, topics, by_topic, keep_posts=is_analysed)
    if withheld and any_language:
        raise UserError(
            f"{table.name} holds no results for {withheld:,} text(s) in another language. Pass "
            "--model as well, to score the file again."
        )
    if topics:
        notes.append(_mentions_note(rows, topics))
    if timeline.problem and (date_order or timezone):
        raise UserError(timeline.problem)
    if timeline.problem and themes:
        notes.append(f"No changes over time were sought. {timeline.problem}")
    if not is_analysed:
        return Summary(table.name, rows.shares(grouping.period), notes, withheld)

    period = grouping.period or rows.cells.fitting_period()
    found: CountedThemes | None = None
    if wants_themes:
        places.coarsen(period)
        found = count_themes(rows, period, source, counting)
        notes.append(found.note)
        if (origin := source.answers(toward_topics=True).origin) != answers.origin:
            notes.append(f"The themes were {origin}.")
        if calibrated and found.searched:
            notes.append("The labels are of whole posts, and are taken to hold for the themes too.")
    analysis = analyse(rows, found, period, can_pool=not topics)
    findings = list_findings(analysis)
    if report:
        from senti_tf.summaries.report import write_summary_report

        asked = grouping.period is not None
        write_summary_report(table.name, notes, analysis, findings, timeline.problem, asked, report)
    shares = analysis.theme_table(grouping.period) if themes else rows.shares(grouping.period)
    return Summary(
        table.name, shares, notes, withheld, [f.sentence for f in findings], analysis.changes
    )


def _mentions_note(rows: Breakdown, topics: list[str]) -> str:
    groups = rows.cells.groups(None, 1)
    mentions = dict(zip(groups.keys, groups.counts.sum(1), strict=True))
    found = ", ".join(f'{mentions.get((topic,), 0):,} for "{topic}"' for topic in topics)
    return f"Only rows that mention a topic count toward it: {found}."
