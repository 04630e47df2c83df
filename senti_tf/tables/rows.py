"""What the reader of each format gives, before any column has a role."""

import dataclasses
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple, TypeAlias

import pyarrow as pa

BATCH_ROWS = 8192


class BadRow(NamedTuple):
    line: int
    reason: str  # the cause, then the remedy
    record: str


# Takes the bad rows that would otherwise stop the reading, again on every pass over the file.
OnBadRow: TypeAlias = Callable[[BadRow], None]


@dataclasses.dataclass(frozen=True)
class Rows:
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
