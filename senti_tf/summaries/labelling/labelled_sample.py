"""Reads a sample that has been labelled."""

import dataclasses
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from senti_tf.datasets.labelled import LabelledSource, require_classes
from senti_tf.datasets.sources import open_source
from senti_tf.errors import UserError
from senti_tf.summaries.labelling.joining import join_batches
from senti_tf.summaries.labelling.matching import match
from senti_tf.tables.cells import as_trimmed
from senti_tf.tables.in_memory import as_source
from senti_tf.tables.options import ReadOptions
from senti_tf.tables.results import added_names
from senti_tf.tables.table import Batch, Table


@dataclasses.dataclass(frozen=True)
class LabelledSample:
    name: str
    # The input's own rows, so that dates and ids that a spreadsheet rewrote do no harm.
    # Their `lines` count from 0, to tell which of them each mention of a topic comes from.
    rows: Batch
    labels: NDArray[np.integer]
    topics: pa.Array | None  # what each label is toward, if `sample --topic` added that
    positions: NDArray[np.floating]  # in the input, from 0 to 1
    unfilled: int
    not_found: int
    repeats: int


def read_sample(
    data: Any, table: Table, options: ReadOptions, classes: list[str]
) -> LabelledSample:
    """`table` is the input, and `options` say where the labels of `data` are and what they mean."""
    source = _open(data, table, options)
    require_classes(source, classes)
    filled = join_batches(list(source.table))
    names = source.classes_of(filled)
    has_label = np.flatnonzero([name is not None for name in names])
    has_label = has_label[np.asarray(filled.texts.take(has_label).is_valid())]
    filled = filled.take(has_label)

    shared = [name for name in filled.cells.column_names if name in table.schema.names]
    (topic,) = added_names(["topic"], table.schema.names)
    topics = as_trimmed(filled.cells[topic]) if topic in filled.cells.column_names else None
    found, rows, positions, repeats = match(
        table,
        filled.cells[source.table.text_column],
        filled.cells.select(shared),
        [""] * len(filled) if topics is None else topics.to_pylist(),
    )
    if not len(found):
        raise UserError(
            f"{source.name}: none of its labelled texts is in {table.name}, so it is no random "
            "sample of that. Draw one with `senti-tf sample`."
        )
    return LabelledSample(
        source.name,
        dataclasses.replace(rows, lines=range(len(rows))),
        np.array([classes.index(names[row]) for row in has_label[found]]),
        None if topics is None else topics.take(found),
        positions,
        unfilled=source.dropped.total(),
        not_found=len(filled) - len(found) - repeats,
        repeats=repeats,
    )


def _open(data: Any, table: Table, options: ReadOptions) -> LabelledSource:
    data = as_source(data)
    options = dataclasses.replace(options, topic_column="none")
    try:
        opened = open_source(data, dataclasses.replace(options, text_column=table.text_column))
    except UserError:  # The column has another name here.
        opened = open_source(data, options)
    (label,) = added_names(["label"], table.schema.names)
    if not options.label_column and label in opened.schema.names:
        opened.label_column = label
    return LabelledSource(opened, partly_labelled=True)
