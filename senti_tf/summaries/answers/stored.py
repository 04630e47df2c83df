"""The results that `predict` or `bulk` left in a file, read back in place of a new scoring."""

import functools
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from senti_tf.errors import UserError
from senti_tf.inference.predictor import Predictor
from senti_tf.tables.cells import as_trimmed
from senti_tf.tables.table import Batch, Table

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


def stored_results(table: Table, batch: Batch) -> pa.Table:
    """Under their usual names. A column that an older release did not write is null."""
    read, classes = functools.partial(stored_column, table, batch), stored_classes(table)
    sentiments = pc.utf8_lower(read("sentiment", pa.string()))
    if (row := pc.is_in(sentiments, pa.array([*classes, None])).index(False).as_py()) >= 0:
        raise _damaged(table, batch, row, "sentiment")
    results = {
        "sentiment": sentiments,
        "known": read("known", pa.float32()),
        "truncated": read("truncated", pa.bool_()),
        "other_language": read("other_language", pa.bool_()),
        "language": read("language", pa.string()),
    }
    for name in classes:
        results[f"p_{name}"] = values = read(f"p_{name}", pa.float32())
        numbers = values.to_numpy(zero_copy_only=False)
        is_wrong = ~((numbers >= 0) & (numbers <= 1)) & np.asarray(sentiments.is_valid())
        if is_wrong.any():
            raise _damaged(table, batch, int(is_wrong.argmax()), f"p_{name}")
    return pa.table(results)


def recognise_model(table: Table, models: Iterable[Predictor]) -> Predictor | None:
    """The one of `models` that gives the first rows' results."""
    head, classes = next(iter(table), table.empty_batch()), stored_classes(table)
    has_answer = pc.and_(head.texts.is_valid(), stored_results(table, head)["sentiment"].is_valid())
    first = head.take(np.flatnonzero(has_answer)[:_ROWS_TO_RECOGNISE])
    stored = np.transpose([stored_results(table, first)[f"p_{name}"] for name in classes])
    texts, topics = first.texts.to_pylist(), first.topics and first.topics.to_pylist()
    for model in models if texts else ():
        if model.classes == classes:
            found = model.predict(texts, topics, any_language=True).probabilities
            if np.allclose(found, stored, atol=_ROUNDING):
                return model
    return None


def stored_column(table: Table, batch: Batch, usual: str, kind: pa.DataType) -> pa.Array:
    if usual not in table.result_columns:
        return pa.nulls(len(batch), kind)
    cells = as_trimmed(batch.cells[table.result_columns[usual]])
    if kind == pa.float32():
        cells = pc.replace_substring(cells, ",", ".")  # a decimal comma
    cells = pc.if_else(pc.equal(cells, ""), None, cells)
    try:
        return cells.cast(kind)
    except pa.ArrowInvalid:
        row = next(row for row, cell in enumerate(cells) if not _casts(cell, kind))
        raise _damaged(table, batch, row, usual) from None


def _damaged(table: Table, batch: Batch, row: int, usual: str) -> UserError:
    column = table.result_columns[usual]
    return UserError(
        f'{table.name}:{batch.lines[row]}: "{batch.cells[column][row]!s:.40}" in column '
        f'"{column}" is no result of a model. Mend it, or pass --model to score the file again.'
    )


def _casts(cell: pa.Scalar, kind: pa.DataType) -> bool:
    try:
        cell.cast(kind)
    except pa.ArrowInvalid:
        return False
    return True
