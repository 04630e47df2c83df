"""Sums up the sentiment of many texts by column, topic, theme or date."""

import dataclasses
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from senti_tf.errors import UserError
from senti_tf.inference.predictor import Predictor
from senti_tf.reports.pages import check_report_path
from senti_tf.summaries.analysis import Analysis
from senti_tf.summaries.answers.copies import copy_weights
from senti_tf.summaries.answers.origin import Origin
from senti_tf.summaries.answers.scoring import OTHER_LANGUAGE, Scoring, as_list
from senti_tf.summaries.answers.table import Answers, Sides
from senti_tf.summaries.comparisons import Differences
from senti_tf.summaries.dates import date_options
from senti_tf.summaries.labelling.correcting import corrected
from senti_tf.summaries.labelling.joining import read_sample
from senti_tf.summaries.notes import left_out, list_notes
from senti_tf.summaries.rows.columns import Columns
from senti_tf.summaries.rows.conditions import Condition
from senti_tf.summaries.rows.files import open_files
from senti_tf.summaries.rows.reading import read_rows
from senti_tf.summaries.rows.texts import Texts
from senti_tf.summaries.shares import Shares, Tallies
from senti_tf.summaries.split import change_figures
from senti_tf.summaries.summary import Summary
from senti_tf.summaries.themes import saved
from senti_tf.summaries.themes.counting import count_themes
from senti_tf.summaries.themes.finding import ThemeSearch
from senti_tf.summaries.themes.searched import Searched
from senti_tf.summaries.themes.theme import Theme, Themes, kinds
from senti_tf.tables.options import ReadOptions

_THEMES = "A theme counts the posts that mention it, by their overall sentiment."
_NO_THEMES = "Found no themes: no word is clearly tied to complaints or to praise."


def summarize(
    data: Any,
    model: str | Path | Predictor | None = None,
    *,
    by: str | Iterable[str] | None = None,
    where: str | Iterable[str] | None = None,
    split: Any = None,
    topics: str | Iterable[str] | None = None,
    themes: bool | None = None,
    save_themes: str | Path | None = None,
    themes_from: str | Path | None = None,
    labelled: Any = None,
    any_language: bool = False,
    date_order: str | None = None,
    timezone: str | None = None,
    report: str | Path | None = None,
    **read_options: Any,
) -> Summary:
    """Each class's share of the rows, overall or by group.

    data: a file, a list of files, "tfds:NAME/SPLIT", a DataFrame, a dict of columns, or texts.
    model: if left out, the results that `data` already holds, or else "default".
    by: columns, "file", "language", and at most one period: "week", or "created_at:week".
    where: conditions that a row must all meet, such as "brand=Acme" and "stars<=2".
    split: compares before and after a date, or a column's value: "2024-03-01", "version:9.0.12".
    topics: each is summed up over the rows that mention it, by the sentiment toward it.
    themes: True gives a row for each complaint and praise. False leaves them out of the findings.
    save_themes, themes_from: a text file to write the themes to, and one to take them from.
    labelled: what `sample` drew, with labels filled in, as a file or a table. It corrects shares.
    any_language: also counts the rows in a language that the model has not learnt.
    date_order: "dmy" or "mdy", for dates such as 03/04/2024.
    timezone: such as "Europe/Berlin". Times that have an offset are moved to it.
    report: an HTML file to write.
    read_options: text_column, topic_column, encoding, header and records; label_column and labels,
        which are about `labelled` if that is given, and else count the labels of `data`.
    """
    check_report_path(report)
    saved.check_new_file(save_themes, themes_from)
    if themes is False and (save_themes or themes_from):
        raise UserError("--save_themes and --themes_from need themes. Leave out --nothemes.")
    themes = True if save_themes or themes_from else themes
    is_analysed = bool(themes or report or split)
    options = ReadOptions(**read_options)
    of_labels = ReadOptions(label_column=options.label_column, labels=options.labels)
    if labelled is not None:
        options = dataclasses.replace(options, label_column=None, labels=None)

    files = open_files(data, options)
    scoring = Scoring(files, model, any_language, topics, overall=bool(themes))
    first = scoring.first
    is_overall = not first.topics and all(table.topic_column is None for table in files.tables)
    has_themes = is_analysed and is_overall and themes is not False
    by = _without_topic(as_list(by), first) if first.topics or themes else as_list(by)
    if first.labels is None:  # Labels have logged their columns.
        first.table.log_columns()
    elif model is not None and not (first.topics or has_themes or "language" in by):
        raise UserError("The file's labels are counted, so no model is used. Leave out --model.")

    dates = date_options(date_order, timezone)
    columns = Columns(files, dates, lambda texts: first.model.tokenize(texts).language)
    grouping, conditions = columns.grouping(by), list(map(Condition.of_where, as_list(where)))
    divide = Condition.of_split(str(split).strip()) if split else None
    rows = read_rows(columns, grouping, conditions, divide, is_analysed, scoring.columns)
    sample = None if labelled is None else read_sample(labelled, files, of_labels, scoring.classes)
    known = saved.read_themes(themes_from, kinds(Sides.of(scoring.classes))) if themes_from else []

    # Beside labels, grouping is all that --topic_column can be for.
    groups_topics = not by or bool(first.labels is not None and options.topic_column)
    answers = scoring.answers(rows, bool(first.topics) or (not is_overall and groups_topics))
    lost = left_out(rows, scoring, answers)
    _require_answers(answers, lost[OTHER_LANGUAGE], scoring, any_language)
    if sample:
        answers = corrected(answers, sample, scoring, rows.texts)
    is_grouped = is_analysed or not answers.groups.columns.empty or bool(grouping.period)
    if is_grouped:
        answers = answers.assign(weight=copy_weights(answers, rows.texts))
    tallies = Tallies(answers)
    notes = list(list_notes(rows, scoring, tallies, is_grouped))
    shares = _shares(tallies, grouping.period)
    summary = Summary(files.name, shares, notes, rows.texts.count, dict(lost))
    if not is_analysed:
        return summary

    found = Themes.none(answers)
    if has_themes:
        found = _themes(answers, rows.texts, first.model, grouping.period, known)
    analysis = Analysis(tallies, found, grouping.period)
    if rows.date_problem:
        notes.append(f"No changes over time were sought. {rows.date_problem}")
    if has_themes:
        notes.append(_THEMES if analysis.shown_themes else _NO_THEMES)
    summary = summary.with_findings(analysis, by_theme=bool(themes))
    if report:
        from senti_tf.summaries.report.page import write_summary_report

        write_summary_report(summary, analysis, rows.texts, divide, report)
    if save_themes:
        added = analysis.new_themes if known else analysis.shown_themes
        saved.save_themes(save_themes, [found.all[number] for number in added], themes_from)
    return summary


def _without_topic(by: list[str], origin: Origin) -> list[str]:
    """`--by=topic` goes without saying, unless the file has another column of that name."""
    ours = {"topic"} - {*origin.table.schema.names}
    if origin.written_topics:
        ours.add(origin.table.result_columns["topic"])
    return [name for name in by if name.lower() not in ours]


def _require_answers(answers: Answers, withheld: int, scoring: Scoring, any_language: bool) -> None:
    name, column = scoring.files.name, scoring.first.table.text_column
    if withheld and any_language:
        raise UserError(
            f"{name} holds no results for {withheld:,} text(s) in another language. Pass --model "
            "as well, to score the file again."
        )
    counted = answers.rows[answers.is_counted] if "split" in answers.rows else None
    if counted is not None and counted["split"].nunique() == 1:
        raise UserError(
            f"{name}: only rows {counted['split'].iloc[0]} the split can be counted. Move it."
        )
    if answers.are_mentions or answers.is_counted.any():
        return
    if withheld:
        raise UserError(
            f"{name}: all {withheld:,} text(s) are in a language that the model has not learnt. "
            "Fine-tune it on that language, or pass --any_language."
        )
    raise UserError(f'{name}: column "{column}" has no text that can be counted. Add some.')


def _shares(tallies: Tallies, period: str | None) -> Shares:
    tally = tallies(period, split=True)
    figures = Differences.of(tally).figures(tally) if tally.by else {}
    if "split" in tallies.answers.rows and not period:
        figures |= change_figures(tally)
    return tally.table(**figures)


def _themes(
    answers: Answers, texts: Texts, model: Predictor, period: str | None, known: list[Theme]
) -> Themes:
    search = ThemeSearch(Searched(answers, texts, model), answers.sides)
    found = [*search.largest(), *search.sought(answers, answers.fitting_period(period))]
    found = saved.beside_saved(known, found, model) if known else found
    return count_themes(found, answers, texts, model)
