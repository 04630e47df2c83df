"""Python's own containers as a source for the reader."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

import pyarrow as pa

from senti_tf.errors import UserError
from senti_tf.tables.cells import text_array
from senti_tf.tables.table import TableSource


def as_source(data: Any, **other_columns: Any) -> TableSource:
    """Takes a path, a DataFrame, a dict of columns, or texts with `other_columns` (or None)."""
    given = {name: values for name, values in other_columns.items() if values is not None}
    is_file = isinstance(data, str | os.PathLike)
    is_table = any(hasattr(type(data), name) for name in ("columns", "schema"))
    if not (is_file or is_table or isinstance(data, Mapping)):
        return _table([("text", data), *given.items()])
    if given:
        name = next(iter(given))
        raise UserError(
            f"{name}s can be passed only beside a sequence of texts. For a file or a table, "
            f"name the column with {name}_column."
        )
    if is_file:
        return os.fspath(data)
    if hasattr(type(data), "lazy"):  # polars's
        return data.lazy().collect().to_arrow()
    if not hasattr(data, "items"):
        return data.to_table() if hasattr(type(data), "to_table") else pa.table(data)
    if hasattr(data, "reset_index") and any(data.index.names):
        data = data.reset_index(allow_duplicates=True)  # often the dates
    return _table(data.items())


def _table(columns: Iterable[tuple[Any, Any]]) -> pa.Table:
    named = [(str(name), _column(name, values)) for name, values in columns]
    if len({len(column) for _, column in named}) > 1:
        lengths = ", ".join(f"{len(column)} of {name}" for name, column in named)
        raise UserError(f"The columns differ in length: {lengths}. Pass one of each per text.")
    return pa.table([column for _, column in named], [name for name, _ in named])


def _column(name: str, values: Any) -> pa.Array:
    is_sequence = isinstance(values, Iterable) and not isinstance(values, str | bytes | set)
    if not is_sequence or getattr(values, "ndim", 1) != 1:
        raise UserError(f"{name} is a {type(values).__name__}. Pass a list or one column.")
    values = values if hasattr(values, "dtype") else list(values)
    try:
        return pa.array(values, from_pandas=True)
    except (pa.ArrowException, UnicodeError, OverflowError):  # values of mixed types
        import pandas as pd

        if any(getattr(value, "shape", ())[1:] for value in values):
            raise UserError(f"{name} holds several tables. Join them into one.") from None
        return text_array(pd.Series(values, dtype=object).where(pd.notna, None).tolist())
