"""Builds lines of text from whole columns, with no Python per row."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc


def concatenate(*parts: pa.Array | str) -> pa.Array:
    return pc.binary_join_element_wise(*parts, "", null_handling="replace")


def join_rows(parts: Sequence[pa.Array | str]) -> pa.Buffer:
    """Every row's parts, row after row, as UTF-8. Null counts as empty."""
    rows = concatenate(*parts)
    return pc.binary_join(pa.ListArray.from_arrays([0, len(rows)], rows), "")[0].as_buffer()
