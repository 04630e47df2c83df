"""Builds lines of text from whole columns, with no Python per row."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc


def join_rows(parts: Sequence[pa.Array | str], separator: str = "") -> bytes:
    """A line of each row's parts, as UTF-8. Null counts as empty."""
    rows = pc.binary_join_element_wise(*parts, separator, null_handling="replace")
    lines = pa.ListArray.from_arrays([0, len(rows) + 1], pa.concat_arrays([rows, pa.array([""])]))
    return pc.binary_join(lines, "\n")[0].as_buffer().to_pybytes()
