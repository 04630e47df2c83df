"""Scoring as a step of somebody's own Beam pipeline."""

import collections
import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import apache_beam as beam

from senti_tf.bulk.job import EMPTY_ROW
from senti_tf.bulk.worker_model import worker_model
from senti_tf.errors import UserError
from senti_tf.inference.batch_scoring import score_batch, settle_topics
from senti_tf.tables import names
from senti_tf.tables.options import ReadOptions
from senti_tf.tables.records import Shape
from senti_tf.tables.table import NO_TEXT, Table, open_table

_Row = dict[str, Any]
_Outcome = tuple[bool, _Row]  # (True, a scored row) or (False, a dead letter)


class Scored(NamedTuple):
    rows: beam.PCollection  # each input row as a dict, with the columns that `predict` adds
    dead_letters: beam.PCollection  # {"reason": ..., "record": the element}


class ScoreRows(beam.PTransform):
    """Scores dicts, named tuples, `beam.Row`s or bare strings, in the global window.

    A row's result must not depend on its neighbours, so columns are never guessed from values:
    the text column has one of the usual names or `text_column`, and topics must be asked for.
    """

    def __init__(
        self,
        model: str = "default",
        text_column: str | Sequence[str] | None = None,
        topic_column: str | None = None,
        topics: Sequence[str] = (),
        any_language: bool = False,
    ) -> None:
        super().__init__()
        self._model, self._any_language = str(model), any_language
        self._options = ReadOptions(text_column=text_column, topic_column=topic_column or "none")
        self._topics = (topics,) if isinstance(topics, str) else tuple(topics)

    def expand(self, elements: beam.PCollection) -> Any:
        """Returns a `Scored`. Beam would take that annotation for an element type, and warn."""
        outcomes = (
            elements
            | beam.BatchElements(min_batch_size=1024, max_batch_size=8192)
            | beam.FlatMap(_score, self._model, self._any_language, self._options, self._topics)
        )
        # Not tagged outputs, which Dask's runner mixes together.
        return Scored(
            outcomes | "Rows" >> beam.FlatMap(_keep, True),
            outcomes | "DeadLetters" >> beam.FlatMap(_keep, False),
        )


def _keep(outcome: _Outcome, scored: bool) -> list[_Row]:
    return [outcome[1]] if outcome[0] == scored else []


def _score(
    elements: list[Any],
    model_name: str,
    any_language: bool,
    options: ReadOptions,
    topics: Sequence[str],
) -> Iterator[_Outcome]:
    by_columns = collections.defaultdict(list)
    for element in elements:
        row = element._asdict() if hasattr(element, "_asdict") else element
        row = {"text": row} if isinstance(row, str) else row
        if isinstance(row, Mapping) and all(isinstance(key, str) for key in row):
            by_columns[tuple(row)].append(dict(row))
        else:
            yield _dead(element, "not a string, a named tuple or a dict with string keys")

    model = worker_model(model_name, any_language)
    for rows in by_columns.values():
        try:
            table = _as_table(rows, options)
        except UserError as error:
            yield from (_dead(row, str(error)) for row in rows)
            continue
        settle_topics(table, model, topics)
        copies = len(topics) or 1
        for batch in table:
            scored = score_batch(model, batch, topics)
            reasons = scored.batch.reasons.to_pylist() if scored.batch.reasons else []
            results, asked = scored.added(), scored.batch.questions
            if asked is not None:
                results = results.add_column(0, table.question_column, asked)
            for index, added in enumerate(results.to_pylist()):
                row = rows[scored.batch.lines[index] - 1]
                if reasons[index] != NO_TEXT or asked is not None:
                    yield True, {**row, **added}
                elif index % copies == 0:
                    yield _dead(row, EMPTY_ROW)


def _as_table(rows: Sequence[Mapping[str, Any]], options: ReadOptions) -> Table:
    cells = Shape().add(rows).table(rows)
    ranks = {name: rank for name in cells.column_names if (rank := names.rank(name, names.TEXT))}
    if not (text_column := options.text_column or min(ranks, key=ranks.__getitem__, default=None)):
        raise UserError(f"{EMPTY_ROW} under a usual name; set text_column")
    return open_table(cells, dataclasses.replace(options, text_column=text_column))


def _dead(record: Any, reason: str) -> _Outcome:
    return False, {"reason": reason, "record": record}
