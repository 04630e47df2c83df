"""Several text columns, as in a survey: each row comes once for each, and a column says which."""

import dataclasses
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from senti_tf.tables.cells import as_json, as_strings, reopened, text_array
from senti_tf.tables.results import PREFIX
from senti_tf.tables.rows import Rows
from senti_tf.tables.values import count_words

QUESTION = "question"


def repeated(rows: Rows, columns: Sequence[str], name: str) -> Rows:
    """Adds the column `name`, in every form that the rows have."""
    places, turns = np.divmod(np.arange(len(rows.lines) * len(columns)), len(columns))
    rows, questions = rows.take(places), text_array(columns).take(turns)
    members = text_array([f"{as_json(name)}: {as_json(column)}}}" for column in columns])
    return dataclasses.replace(
        rows,
        cells=rows.cells.append_column(name, questions),
        nested=rows.nested and rows.nested.append_column(name, questions),
        json_lines=rows.json_lines
        and pc.binary_join_element_wise(reopened(rows.json_lines), members.take(turns), ""),
    )


def find_questions(sample: pa.Table) -> tuple[str | None, list[str]]:
    """In a file whose rows are repeated already: the column that says for what, and its values."""
    for name in reversed(sample.column_names):
        values = set(as_strings(sample[name])) if name.replace(PREFIX, "") == QUESTION else set()
        columns = [column for column in sample.column_names if column in values - {name}]
        # A survey's own "question" may happen to name a column of prices or ratings.
        if len(columns) == len(values) and any(
            any(map(count_words, as_strings(sample[column]))) for column in columns
        ):
            return name, columns
    return None, []
