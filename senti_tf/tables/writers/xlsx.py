"""Writes a workbook in which text stays text and long ids keep every digit."""

import io
import math
import re
from collections.abc import Iterable
from typing import IO, Any

import openpyxl
import pyarrow as pa
from openpyxl.cell import WriteOnlyCell

from senti_tf.errors import UserError
from senti_tf.tables.cells import as_text
from senti_tf.tables.scored import ScoredBatch

MAX_ROWS, MAX_COLUMNS, MAX_CELL_CHARACTERS = 1_048_576, 16_384, 32_767
_REMEDY = "Write CSV, JSONL or Parquet instead."
# The format spells what XML cannot hold as _xHHHH_, so text that looks like that is escaped too.
_ESCAPED = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def write_xlsx(batches: Iterable[ScoredBatch], file: IO[bytes]) -> None:
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet("sentiment")
    sheet.freeze_panes = "A2"
    rows = 1
    try:
        for index, scored in enumerate(batches):
            table = scored.joined()
            if (rows := rows + len(table)) > MAX_ROWS or table.num_columns > MAX_COLUMNS:
                raise UserError(
                    f"An xlsx sheet holds {MAX_ROWS:,} rows of {MAX_COLUMNS:,} columns. {_REMEDY}"
                )
            if index == 0:
                sheet.append([_cell(sheet, name, 1) for name in table.column_names])
            for line, *row in zip(scored.batch.lines, *map(_values, table.columns), strict=True):
                sheet.append([_cell(sheet, value, line) for value in row])
    finally:
        sheet.close()
    # Zipped in memory, as openpyxl cannot clean up after a write that fails half way.
    workbook.save(zipped := io.BytesIO())
    file.write(zipped.getbuffer())


def _values(column: pa.ChunkedArray) -> list[Any]:
    kind = column.type
    if kind == pa.float32():  # Widened directly, 0.1 would become 0.10000000149.
        return as_text(column).cast(pa.float64()).to_pylist()
    is_native = (
        pa.types.is_integer(kind)
        or pa.types.is_date(kind)
        or kind in (pa.float64(), pa.bool_())
        or (pa.types.is_timestamp(kind) and kind.tz is None)
    )
    return (column if is_native else as_text(column)).to_pylist()


def _cell(sheet: Any, value: Any, line: int) -> Any:
    # Excel keeps 15 digits of a number, and has no infinity.
    if isinstance(value, int) and abs(value) >= 10**15:
        return str(value)
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    if not isinstance(value, str):
        return value
    value = _ESCAPED.sub(lambda match: f"_x{ord(match[0]):04X}_", value)
    if len(value) > MAX_CELL_CHARACTERS:
        raise UserError(
            f"Line {line} has a cell of {len(value):,} characters, and xlsx holds "
            f"{MAX_CELL_CHARACTERS:,}. {_REMEDY}"
        )
    if not value.startswith(("=", "#")):
        return value or None
    cell = WriteOnlyCell(sheet, value)
    cell.data_type = "s"  # not a formula or an error code
    return cell
