"""What the reader of each format gives, before any column has a role."""

import dataclasses
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple, Self, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

BATCH_ROWS = 8192


class BadRow(NamedTuple):
    line: int
    reason: str  # the cause, then the remedy
    record: str


# Takes the bad rows that would otherwise stop the reading, again on every pass over the file.
OnBadRow: TypeAlias = Callable[[BadRow], None]


class RowWise:
    """For a dataclass whose Arrow fields and `lines` each have a value per row."""

    lines: Sequence[int]

    def __len__(self) -> int:
        return len(self.lines)

    def slice(self, start: int, stop: int) -> Self:
        """Unlike `take`, it copies no cells."""
        return self._with(self.lines[start:stop], lambda values: values[start:stop])

    def take(self, rows: NDArray[np.integer]) -> Self:
        indices = pa.array(rows, pa.int64())
        return self._with([self.lines[row] for row in rows.tolist()], lambda v: v.take(indices))

    def _with(self, lines: Sequence[int], pick: Callable[[pa.Array], pa.Array]) -> Self:
        picked = {name: pick(v) for name, v in vars(self).items() if hasattr(v, "take")}
        return type(self)(**vars(self) | picked | {"lines": lines})


@dataclasses.dataclass(frozen=True)
class Rows(RowWise):
    """Some thousands of consecutive rows."""

    cells: pa.Table
    lines: Sequence[int]  # where each row starts in the file, from 1
    json_lines: pa.Array | None = None  # each row as a JSONL file wrote it
    nested: pa.Table | None = None  # the cells as Parquet holds them, with their structs whole
    full_texts: pa.Array | None = None  # for tweets whose text column is cut short; else null


@dataclasses.dataclass(frozen=True)
class Sheet:
    schema: pa.Schema
    read: Callable[[], Iterator[Rows]]  # never yields empty Rows
    row_count: int | None = None  # known if opening took a pass over every row
    has_header: bool = True
    is_delimited: bool = False  # then a null cell means that its row ended early
    is_semeval: bool = False
    has_byte_order_mark: bool = False
    skipped: Counter[str] = dataclasses.field(default_factory=Counter)  # see Table.skipped
    # By line, the row that a spreadsheet shows. Empty for a format that it cannot open.
    spreadsheet_rows: Callable[[Collection[int]], dict[int, int]] = lambda _: {}


def text_schema(names: Sequence[str]) -> pa.Schema:
    return pa.schema([(name, pa.string()) for name in names])


def unique_names(names: Sequence[str]) -> list[str]:
    """Numbers repeated names as pandas does: a, a.1, a.2."""
    unique: dict[str, None] = {}
    repeats = dict.fromkeys(names, 0)
    for name in names:
        candidate = name
        while candidate in unique:
            repeats[name] += 1
            candidate = f"{name}.{repeats[name]}"
        unique[candidate] = None
    return list(unique)


def numbered_names(width: int) -> list[str]:
    return [f"column_{number}" for number in range(1, width + 1)]
