"""Reads a sample that has been labelled, and finds its rows again in the files."""

import dataclasses
from collections import Counter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from senti_tf.datasets.labelled import LabelledSource, require_classes
from senti_tf.datasets.sources import open_source
from senti_tf.errors import UserError
from senti_tf.summaries.labelling.sample import has_several_text_columns, join_batches
from senti_tf.summaries.rows.files import Files, row_numbers
from senti_tf.tables.cells import as_strings, as_trimmed
from senti_tf.tables.in_memory import as_source
from senti_tf.tables.options import ReadOptions
from senti_tf.tables.results import added_names
from senti_tf.tables.table import Batch, Table

NOT_FOUND, UNFILLED = "not in the file", "with no label"
_SHORTEST_KEY = 12


class LabelledSample(NamedTuple):
    name: str
    # In the sample's order: its `line`, the `row` in the files, the `label`'s index, and the
    # `topic` that `sample --topic` added, or "".
    rows: pd.DataFrame
    left_out: Counter[str]  # by reason
    passed_over: np.ndarray  # the numbers in the files of its blank rows above the last label


def read_sample(
    data: Any, files: Files, options: ReadOptions, classes: list[str]
) -> LabelledSample:
    """`options` say where the labels of `data` are, and what they mean."""
    taken = [name for table in files.tables for name in table.schema.names]
    number, text, topic, label = added_names(["row_number", "text", "topic", "label"], taken)
    own_text = text if has_several_text_columns(files) else files.tables[0].text_column
    options = dataclasses.replace(options, topic_column="none")
    source = _open(as_source(data), options, own_text, label)
    require_classes(source, classes)
    filled = join_batches(list(source.table))
    names = np.array(source.classes_of(filled), object)
    has_label = np.flatnonzero(pd.notna(names) & np.asarray(filled.texts.is_valid()))
    present = filled.cells.column_names

    def column(name: str) -> list[str]:
        return as_strings(filled.cells[name]) if name in present else [""] * len(filled)

    shared = [name for name in present if all(name in table.schema.names for table in files.tables)]
    sampled = _marks(filled.cells, _texts(files, source.table, filled), shared).assign(
        line=filled.lines,
        label=pd.Index(classes).get_indexer(names),
        topic=[value.casefold() for value in column(topic)],
        row=pd.to_numeric(column(number), errors="coerce") - 1,
    )
    passed_over = sampled["row"][: has_label.max(initial=0)].drop(has_label, errors="ignore")
    sampled = sampled.take(has_label)
    candidates = pd.concat(_candidates(files, shared, sampled["key"]))
    found = pd.concat(_join(own, candidates) for _, own in sampled.groupby("topic")).sort_index()
    if found.empty:
        raise UserError(
            f"{source.name}: none of its labelled texts is in {files.name}, so it is no random "
            "sample of that. Draw one with `senti-tf sample`."
        )
    missing = int((~sampled["key"].isin(candidates["key"])).sum())
    left_out = {UNFILLED: source.dropped.total(), NOT_FOUND: missing}
    left_out["that it holds more than once"] = len(sampled) - len(found) - missing
    rows = found.astype({"row": int})
    return LabelledSample(source.name, rows, +Counter(left_out), passed_over.to_numpy())


def _open(data: Any, options: ReadOptions, text_column: str, label_column: str) -> LabelledSource:
    try:
        opened = open_source(data, dataclasses.replace(options, text_column=text_column))
    except UserError:  # The column has another name here.
        opened = open_source(data, options)
    if not options.label_column and label_column in opened.schema.names:
        opened.label_column = label_column
    return LabelledSource(opened, partly_labelled=True)


def _candidates(files: Files, shared: list[str], keys: pd.Series) -> list[pd.DataFrame]:
    """The files' rows that have one of the sample's texts."""
    found, wanted = [], pa.array(keys.unique())
    for table, batch in files.batches():
        texts = _texts(files, table, batch)
        own = np.flatnonzero(pc.and_(pc.is_in(_keys(texts), wanted), batch.texts.is_valid()))
        marks = _marks(batch.cells.take(own), texts.take(own), shared)
        found.append(marks.assign(row=row_numbers(batch)[own]))
    return found


def _join(sampled: pd.DataFrame, candidates: pd.DataFrame) -> pd.DataFrame:
    """By row number; then, for a sample made by hand, by all the cells; then by the text alone.

    A row of the files is taken once, by the last row of the sample that fits it.
    """
    sampled, found = sampled[::-1], []
    free = candidates.sample(frac=1, random_state=0).assign(found=lambda rows: rows["row"])
    for marks in (["key", "row"], ["key", "cells"], ["key"]):
        ours, theirs = (
            f.assign(turn=f.groupby(marks, dropna=False).cumcount()) for f in (sampled, free)
        )
        on = [*marks, "turn"]
        joined = ours.join(theirs.astype({"row": float}).set_index(on)["found"], on, how="inner")
        found.append(joined.assign(row=joined["found"]))
        is_settled = sampled.set_index(marks).index.isin(joined.set_index(marks).index)
        sampled, free = sampled[~is_settled], free[~free["found"].isin(joined["found"])]
    return pd.concat(found)[["line", "row", "label", "topic"]]


def _texts(files: Files, table: Table, batch: Batch) -> pa.Array:
    """As a sample has them. An export may hold a tweet's whole text in another column."""
    return batch.texts if has_several_text_columns(files) else batch.cells[table.text_column]


def _marks(cells: pa.Table, texts: pa.Array, shared: list[str]) -> pd.DataFrame:
    keys, others = _keys(texts), [as_trimmed(cells[name]) for name in shared]
    joined = pc.binary_join_element_wise(keys, *others, "\0")
    return pa.table({"key": keys, "cells": joined}).to_pandas()


def _keys(texts: pa.Array) -> pa.Array:
    """What is left of a text when a spreadsheet has had its way with line breaks and emoji."""
    texts = as_trimmed(texts)
    plain = pc.replace_substring_regex(texts, "[^A-Za-z0-9]+", "")
    # In CSV, an apostrophe keeps "=(" from being a formula. A spreadsheet reads "007" as 7.
    whole = pc.replace_substring_regex(texts, r"^'+|\s+", "")
    whole = pc.replace_substring_regex(whole, r"^\+?0*(\d+)$", r"\1")
    return pc.if_else(pc.less(pc.binary_length(plain), _SHORTEST_KEY), whole, plain)
