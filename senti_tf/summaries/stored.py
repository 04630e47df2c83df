"""The results that `predict` or `bulk` left in a file, read back in place of a new scoring."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

import senti_tf
from senti_tf.errors import UserError
from senti_tf.inference.manifest import BUNDLED
from senti_tf.inference.model_argument import model_name
from senti_tf.summaries.answers import Answered
from senti_tf.summaries.estimates import Estimator, ModelError
from senti_tf.summaries.mentions import pair_as_written
from senti_tf.tables.cells import as_trimmed
from senti_tf.tables.table import Batch, Table

if TYPE_CHECKING:
    from senti_tf.inference.predictor import Predictor

_ROWS_TO_RECOGNISE = 16
_ROUNDING = 0.006  # A spreadsheet may have kept two decimals.


def stored_classes(table: Table) -> list[str]:
    """Empty unless the file holds a label and its probabilities."""
    places = {usual: table.schema.names.index(name) for usual, name in table.result_columns.items()}
    # A column such as p_value that lies before our results is the user's.
    ours = [name for name in places if places[name] > places.get("sentiment", len(table.schema))]
    return [name[2:] for name in sorted(ours, key=places.__getitem__) if name.startswith("p_")]


def stored_topics(table: Table) -> list[str]:
    """The topics that `predict --topic` repeated each row for. A file's own topics are not such."""
    if not (column := table.result_columns.get("topic")):
        return []
    head = next(iter(table), table.empty_batch()).cells
    others = {*head.column_names} - {column, table.text_column}
    if any(as_trimmed(head[name]).equals(as_trimmed(head[column])) for name in others):
        return []
    found = (as_trimmed(batch.cells[column]).unique().to_pylist() for batch in table)
    return list(dict.fromkeys(topic for topics in found for topic in topics if topic))


class StoredAnswers:
    def __init__(self, table: Table) -> None:
        self._table = table
        self.classes = stored_classes(table)
        self.model = self._recognise_model()
        scorer = f"the model {model_name(self.model)}" if self.model else "an unknown model"
        self.origin = (
            f'summed up from column "{table.result_columns["sentiment"]}", as {scorer} scored '
            "them; --model would score them again"
        )
        self.estimator: Estimator = ModelError.of(self.model.path) if self.model else ModelError()

    def __call__(self, batches: Iterable[Batch], topics: Sequence[str]) -> Iterator[Answered]:
        for whole in batches:
            batch = pair_as_written(whole, topics) if topics else whole
            yield Answered.of(batch, self._results(batch), self.classes, bool(topics))

    def _recognise_model(self) -> Predictor | None:
        """The bundled model that gives the first rows' results. Its error sets the intervals."""
        head = next(iter(self._table))
        first = np.flatnonzero(head.texts.is_valid())[:_ROWS_TO_RECOGNISE]
        (stored,) = self([head.take(first)], ())
        texts, topics = stored.batch.texts, stored.batch.topics
        for model in map(senti_tf.load, BUNDLED if len(texts) else ()):
            if model.classes == self.classes:
                result = model.predict(
                    texts.to_pylist(), topics and topics.to_pylist(), any_language=True
                )
                if np.allclose(result.probabilities, stored.probabilities, atol=_ROUNDING):
                    return model
        return None

    def _results(self, batch: Batch) -> pa.Table:
        read = functools.partial(self._column, batch)
        sentiments = pc.utf8_lower(read("sentiment", pa.string()))
        is_known = pc.is_in(sentiments, pa.array([*self.classes, None]))
        if (row := is_known.index(False).as_py()) >= 0:
            raise self._damaged(batch, row, "sentiment")
        results = {
            "sentiment": sentiments,
            "known": read("known", pa.float32()).fill_null(1),
            "truncated": read("truncated", pa.bool_()).fill_null(False),
            "other_language": read("other_language", pa.bool_()),
            "topic_mentioned": read("topic_mentioned", pa.bool_()),
        }
        for name in self.classes:
            results[f"p_{name}"] = values = read(f"p_{name}", pa.float32())
            numbers = values.to_numpy(zero_copy_only=False)
            is_wrong = ~((numbers >= 0) & (numbers <= 1)) & np.asarray(sentiments.is_valid())
            if is_wrong.any():
                raise self._damaged(batch, int(is_wrong.argmax()), f"p_{name}")
        return pa.table(results)

    def _column(self, batch: Batch, usual: str, kind: pa.DataType) -> pa.Array:
        if usual not in self._table.result_columns:
            return pa.nulls(len(batch), kind)
        cells = as_trimmed(batch.cells[self._table.result_columns[usual]])
        if kind == pa.float32():
            cells = pc.replace_substring(cells, ",", ".")  # a decimal comma
        cells = pc.if_else(pc.equal(cells, ""), None, cells)
        try:
            return cells.cast(kind)
        except pa.ArrowInvalid:
            row = next(row for row, cell in enumerate(cells) if not _casts(cell, kind))
            raise self._damaged(batch, row, usual) from None

    def _damaged(self, batch: Batch, row: int, usual: str) -> UserError:
        column = self._table.result_columns[usual]
        return UserError(
            f'{self._table.name}:{batch.lines[row]}: "{batch.cells[column][row]!s:.40}" in column '
            f'"{column}" is no result of a model. Mend it, or pass --model to score the file again.'
        )


def _casts(cell: pa.Scalar, kind: pa.DataType) -> bool:
    try:
        cell.cast(kind)
    except pa.ArrowInvalid:
        return False
    return True
