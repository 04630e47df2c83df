"""Reads the worksheet that holds the texts, from xlsx, xlsb, xls or ods."""

import datetime
import io
from collections.abc import Iterator
from typing import Any

import python_calamine as calamine

from senti_tf.errors import UserError
from senti_tf.tables.options import ReadOptions
from senti_tf.tables.readers.header import SAMPLE_ROWS, find_header, find_named_header
from senti_tf.tables.readers.source import Source
from senti_tf.tables.records import Shape
from senti_tf.tables.rows import BATCH_ROWS, Rows, Sheet, numbered_names, unique_names
from senti_tf.tables.spreadsheet_rows import same_rows

_Worksheet = dict[int, list[Any]]  # the rows that have a value, by their line


def open_workbook(source: Source, options: ReadOptions) -> Sheet:
    sheets = _load(source)
    if options.records and options.records not in sheets:
        raise UserError(f'{source.name}: no sheet "{options.records}". It has {list(sheets)}.')
    heads = {name: _sample(rows) for name, rows in sheets.items()}
    named = (name for name in heads if find_named_header(heads[name], options) is not None)
    chosen = options.records or next(named, None) or max(sheets, key=lambda s: len(sheets[s]))
    rows, header = sheets.pop(chosen), find_header(source.name, heads[chosen], options)
    width = max(map(len, rows.values()), default=0)
    names = unique_names(header.names + numbered_names(width)[len(header.names) :])
    skipped = header.skipped()
    skipped.update({f'on the sheet "{s}" (see --records)': len(sheets[s]) for s in sheets})

    lines = list(rows)[header.stop :]
    if width == 1 and header.names and lines:  # As in a CSV file, a gap is then an empty text.
        lines = list(range(list(rows)[header.stop - 1] + 1, lines[-1] + 1))
    records = {
        line: dict(zip(names, rows.get(line, []), strict=False))
        for line in lines
        if not header.is_repeated(rows.get(line, []), f"{source.name}:{line}")
    }
    skipped[header.REPEATED] = len(lines) - len(records)
    shape, lines = Shape().add([dict.fromkeys(names), *records.values()]), list(records)

    def read() -> Iterator[Rows]:
        for start in range(0, len(lines), BATCH_ROWS):
            batch = lines[start : start + BATCH_ROWS]
            yield Rows(shape.table([records[line] for line in batch]), batch)

    return Sheet(
        shape.table([]).schema,
        read,
        len(lines),
        bool(header.names),
        skipped=skipped,
        spreadsheet_rows=same_rows,
    )


def _load(source: Source) -> dict[str, _Worksheet]:
    """The visible sheets."""
    try:
        with source.open() as file:
            book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(file.read()))
        sheets = {
            sheet.name: dict(_rows(book.get_sheet_by_name(sheet.name, load_merged_cells=False)))
            for sheet in book.sheets_metadata
            if sheet.visible == calamine.SheetVisibleEnum.Visible
        }
    except calamine.CalamineError as error:
        raise UserError(
            f"{source.name}: not a readable xlsx, xls or ods file ({error}). Save it again, "
            "with no password; unpack a zip archive first."
        ) from None
    return sheets or {"": {}}


def _rows(sheet: calamine.CalamineSheet) -> Iterator[tuple[int, list[Any]]]:
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
    for line, row in enumerate(rows, 1):
        while row and row[-1] in (None, ""):
            row.pop()
        if row:
            yield line, list(map(_value, row))


def _value(cell: Any) -> Any:
    """A workbook has one type for all numbers, and one for dates with or without a time."""
    if type(cell) is datetime.date:
        return datetime.datetime.combine(cell, datetime.time())
    if type(cell) is float and cell.is_integer() and abs(cell) < 2**53:
        return int(cell)
    return cell.value if type(cell) is calamine.CellError else cell


def _sample(rows: _Worksheet) -> list[list[str]]:
    head = list(rows.values())[:SAMPLE_ROWS]
    return [["" if value is None else str(value) for value in row] for row in head]
