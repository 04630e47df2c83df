"""Sums up the sentiment of many texts by column, topic or date."""

from __future__ import annotations

import contextlib
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

from senti_tf.datasets.sources import open_source
from senti_tf.errors import UserError
from senti_tf.inference.batch_scoring import score_table, settle_topics
from senti_tf.inference.model_argument import as_predictor, model_name
from senti_tf.reports.pages import check_report_path
from senti_tf.summaries.dates import date_options
from senti_tf.summaries.grouping import choose_grouping
from senti_tf.summaries.summary import Summary
from senti_tf.summaries.tally import Counted, Tally
from senti_tf.summaries.timeline import Timeline
from senti_tf.tables.in_memory import as_source
from senti_tf.tables.options import ReadOptions
from senti_tf.tables.scored import added_names

if TYPE_CHECKING:
    from senti_tf.inference.predictor import Predictor


def summarize(
    data: Any,
    model: str | Path | Predictor = "default",
    *,
    by: str | Iterable[str] | None = None,
    topics: str | Iterable[str] | None = None,
    date_order: str | None = None,
    timezone: str | None = None,
    report: str | Path | None = None,
    **read_options: Any,
) -> Summary:
    """Each class's share of the rows, overall or by group.

    data: a file, "tfds:NAME/SPLIT", a DataFrame, a dict of columns, or a sequence of texts.
    by: columns, and at most one period: "week", or "created_at:week" to name its column.
    topics: each is summed up over the rows that mention it, by the sentiment toward it.
    date_order: "dmy" or "mdy", for dates such as 03/04/2024.
    timezone: such as "Europe/Berlin". Times that have an offset are moved to it.
    report: an HTML file to write.
    read_options: text_column, topic_column and encoding.
    """
    check_report_path(report)
    asked, topics = _listed(by), _listed(topics)
    if "" in topics:
        raise UserError("A topic is empty. Name it, or give none for the overall sentiment.")
    table = open_source(as_source(data), ReadOptions(**read_options))
    if not (row_count := table.count_rows()):
        raise UserError(f"{table.name}: there are no rows. Name a file that has some.")
    if topics and "topic" not in table.schema.names:
        asked = [name for name in asked if name != "topic"]  # which goes without saying
    grouping = choose_grouping(table, asked)
    timeline = Timeline(table, grouping, date_options(date_order, timezone), for_trend=bool(report))
    predictor = as_predictor(model)
    settle_topics(table, predictor, topics)
    table.log_columns()

    by_topic = bool(topics) or (table.topic_column is not None and not asked)
    counted = Counted(grouping.columns, by_topic, only_mentions=bool(topics))
    tally = Tally(predictor.classes, counted, keep_posts=bool(report))
    copies = len(topics) or 1
    with (
        contextlib.closing(score_table(predictor, table, topics)) as batches,
        tqdm(total=row_count, unit=" rows", unit_scale=True, disable=None, leave=False) as bar,
    ):
        for scored in batches:
            tally.add(scored, timeline.read(scored.batch))
            bar.update(len(scored) // copies)
    no_text = tally.no_text // copies
    with_text = row_count - no_text
    if not with_text:
        raise UserError(f'{table.name}: column "{table.text_column}" has no text. Add some rows.')

    summary = Summary(
        table.name,
        predictor.classes,
        added_names(["topic"] if by_topic else [], grouping.columns) + grouping.columns,
        grouping.period,
        tally.counts(timeline.order()),
        [f"{with_text:,} rows scored by the model {model_name(predictor)}."],
    )
    summary.notes.extend([*timeline.notes(), *_notes(summary, topics, tally, no_text)])
    if report:
        from senti_tf.summaries.report import write_summary_report

        write_summary_report(summary, tally.typical_posts, timeline.problem, not topics, report)
    return summary


def _listed(values: str | Iterable[str] | None) -> list[str]:
    values = [values] if isinstance(values, str | int) else [] if values is None else values
    return list(dict.fromkeys(str(value).strip() for value in values))


def _notes(summary: Summary, topics: list[str], tally: Tally, no_text: int) -> Iterator[str]:
    if topics:
        mentions: Counter[str] = Counter()
        for (series, _, _), count in summary.counts.items():
            mentions[series[0]] += count
        found = ", ".join(f'{mentions[topic]:,} for "{topic}"' for topic in topics)
        yield f"Only rows that mention a topic count toward it: {found}."
    if tally.merged:
        yield 'Case and spacing are ignored: "{:.40}" counts as "{:.40}".'.format(*tally.merged)
    if no_text:
        yield f"Left out {no_text:,} row(s): no text."
    if tally.little_known:
        yield f"The model knows under half the words of {tally.little_known:,} counted row(s)."
    if tally.truncated:
        yield f"{tally.truncated:,} counted row(s) were too long to read whole."
