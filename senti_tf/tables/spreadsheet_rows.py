"""From the line on which a row starts to the number that a spreadsheet shows beside it."""

from collections.abc import Collection, Iterable

import numpy as np
import pyarrow.compute as pc

from senti_tf.tables.rows import Rows


def same_rows(lines: Collection[int]) -> dict[int, int]:
    """For a format whose reader numbers rows, and not lines."""
    return {line: line for line in lines}


def delimited_rows(parts: Iterable[Rows], breaks: int, lines: Collection[int]) -> dict[int, int]:
    """A line break inside a cell starts a line but no row. `breaks` counts those above `parts`."""
    found: dict[int, int] = {}
    for part in parts:
        inside = np.sum(
            [pc.count_substring(cells, "\n").fill_null(0) for cells in part.cells.columns], axis=0
        )
        rows = np.asarray(part.lines) - (breaks + inside.cumsum() - inside)
        asked = np.flatnonzero(np.isin(part.lines, [*lines])).tolist()
        found |= {part.lines[i]: int(rows[i]) for i in asked}
        breaks += inside.sum()
    return found
