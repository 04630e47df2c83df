"""Reads a sample that has been labelled, and finds its rows again in the file it was drawn from."""

import dataclasses
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from senti_tf.datasets.labelled import LabelledSource, require_classes
from senti_tf.datasets.sources import open_source
from senti_tf.errors import UserError
from senti_tf.summaries.labelling.joining import join_batches
from senti_tf.tables.cells import as_trimmed
from senti_tf.tables.in_memory import as_source
from senti_tf.tables.options import ReadOptions
from senti_tf.tables.results import added_names
from senti_tf.tables.table import Batch, Table

_SHORTEST_KEY = 12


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
    keys = _keys(filled.cells[source.table.text_column])
    rows, found, positions = _find(table, keys, filled.cells.select(shared))
    if not len(found):
        raise UserError(
            f"{source.name}: none of its labelled texts is in {table.name}, so it is no random "
            "sample of that. Draw one with `senti-tf sample`."
        )
    (topic,) = added_names(["topic"], table.schema.names)
    has_topics = topic in filled.cells.column_names
    return LabelledSample(
        source.name,
        dataclasses.replace(rows, lines=range(len(rows))),
        np.array([classes.index(names[row]) for row in has_label[found]]),
        as_trimmed(filled.cells[topic]).take(found) if has_topics else None,
        positions,
        unfilled=source.dropped.total(),
        not_found=len(filled) - len(found),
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


def _keys(texts: pa.ChunkedArray) -> pa.Array:
    """What is left of a text when a spreadsheet has had its way with line breaks and emoji."""
    texts = as_trimmed(texts)
    plain = pc.replace_substring_regex(texts, "[^A-Za-z0-9]+", "")
    return pc.if_else(pc.less(pc.binary_length(plain), _SHORTEST_KEY), texts, plain)


def _find(
    table: Table, keys: pa.Array, cells: pa.Table
) -> tuple[Batch, NDArray[np.intp], NDArray[np.floating]]:
    """The matching rows of `table`, which of `keys` they match, and their positions.

    Of rows with the same text, the one that agrees in most `cells` is taken; of those, any.
    """
    wanted = pa.table({"key": keys, "labelled": np.arange(len(keys))})
    random = np.random.default_rng(0)
    best, chosen = np.full(len(keys), -1.0), np.zeros(len(keys), int)
    positions, seen = np.zeros(len(keys)), 0
    candidates: list[Batch] = []
    for batch in table:
        own = pa.table({"key": _keys(batch.cells[table.text_column]), "row": np.arange(len(batch))})
        pairs = own.join(wanted, "key", join_type="inner", use_threads=False)
        rows, labelled = pairs["row"].to_numpy(), pairs["labelled"].to_numpy()
        agreement = random.random(len(rows))
        for name in cells.column_names:
            ours, theirs = as_trimmed(batch.cells[name]), as_trimmed(cells[name])
            agreement += np.asarray(pc.equal(ours.take(rows), theirs.take(labelled)))
        np.maximum.at(best, labelled, agreement)
        is_best = agreement == best[labelled]
        rows, labelled = rows[is_best], labelled[is_best]
        chosen[labelled] = sum(map(len, candidates)) + np.arange(len(rows))
        candidates.append(batch.take(rows))
        has_text = np.asarray(batch.texts.is_valid())
        positions[labelled] = seen + has_text.cumsum()[rows] - 0.5
        seen += has_text.sum()
    found = np.flatnonzero(best >= 0)
    return join_batches(candidates).take(chosen[found]), found, positions[found] / seen
