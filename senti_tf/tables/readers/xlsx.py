"""Reads the worksheet that holds the texts."""

import io
import itertools
import logging
import warnings
from collections.abc import Iterator
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from senti_tf.errors import UserError
from senti_tf.tables.cells import without_surrogates
from senti_tf.tables.options import ReadOptions
from senti_tf.tables.readers.header import SAMPLE_ROWS, find_header, find_named_header
from senti_tf.tables.readers.source import Source
from senti_tf.tables.records import Shape
from senti_tf.tables.rows import BATCH_ROWS, Rows, Sheet, numbered_names, unique_names

logger = logging.getLogger(__name__)

_Row = tuple[int, dict[Any, Any]]  # its line, and its values by position


def open_xlsx(source: Source, options: ReadOptions) -> Sheet:
    try:
        with source.open() as file, warnings.catch_warnings(action="ignore"):  # about its styles
            book = openpyxl.load_workbook(io.BytesIO(file.read()), read_only=True, data_only=True)
            rows = list(_rows(_choose_worksheet(source.name, book, options)))
    except Exception as error:  # A damaged workbook raises nearly anything.
        raise UserError(
            f"{source.name}: not a readable xlsx workbook ({error}). "
            "Save it again as xlsx or CSV; unpack a zip archive first."
        ) from None
    found = find_header(source.name, head := _head(iter(rows)), options)
    header, data = head[found.start] if found else [], dict(rows[found.stop :])
    if len(header) == 1:  # As in a CSV file of one column, a gap is an empty text.
        data = {n: data.get(n, {}) for n in range(rows[found.stop - 1][0] + 1, rows[-1][0] + 1)}
    lines, records = list(data), list(data.values())
    cells = Shape().add([dict.fromkeys(range(len(header))), *records]).table(records)
    names = unique_names(header + numbered_names(cells.num_columns)[len(header) :])
    cells, starts = cells.rename_columns(names), range(0, len(lines), BATCH_ROWS)
    batches = [Rows(cells.slice(at, BATCH_ROWS), lines[at : at + BATCH_ROWS]) for at in starts]
    return Sheet(cells.schema, batches.__iter__, len(lines), has_header=bool(found))


def _choose_worksheet(file: str, book: Any, options: ReadOptions) -> Any:
    """The first visible one with a named text column, else the longest."""
    heads = {w: _head(_rows(w)) for w in book.worksheets if w.sheet_state == "visible"}
    named = (w for w in heads if find_named_header(heads[w], options) is not None)
    chosen = next(named, None) or max(heads, key=lambda worksheet: len(heads[worksheet]))
    if sum(map(bool, heads.values())) > 1:
        logger.info('%s: reading the sheet "%s" only.', file, chosen.title)
    return chosen


def _head(rows: Iterator[_Row]) -> list[list[str]]:
    head = itertools.islice(rows, SAMPLE_ROWS)
    return [["" if value is None else str(value) for value in row.values()] for _, row in head]


def _rows(worksheet: Any) -> Iterator[_Row]:
    """Those that have a value, without the empty cells that end them."""
    worksheet.reset_dimensions()  # Some programs record a wrong size, which would cut rows off.
    for line, row in enumerate(worksheet.iter_rows(values_only=True), 1):
        values = [without_surrogates(unescape(v)) if isinstance(v, str) else v for v in row]
        while values and values[-1] is None:
            values.pop()
        if values:
            yield line, dict(enumerate(values))
