"""Reads the worksheet that holds the texts."""

import contextlib
import io
import itertools
import logging
import warnings
from collections.abc import Iterable, Iterator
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
from senti_tf.tables.spreadsheet_rows import same_rows

logger = logging.getLogger(__name__)

_Row = tuple[int, dict[Any, Any]]  # its line, and its values by position


def open_xlsx(source: Source, options: ReadOptions) -> Sheet:
    """Passes over the sheet once for the types of its columns."""
    with _refusing_damage(source.name), source.open() as file:
        book = openpyxl.load_workbook(io.BytesIO(file.read()), read_only=True, data_only=True)
        worksheet = _choose_worksheet(source.name, book, options)
        head = list(itertools.islice(_rows(worksheet), SAMPLE_ROWS))
    found = find_header(source.name, _sample(head), options)
    header, header_line = (_sample(head)[found.start], head[found[-1]][0]) if found else ([], 0)

    def batches() -> Iterator[dict[int, Any]]:
        # As in a CSV file of one column, a gap is an empty text.
        rows = (row for row in _rows(worksheet, len(header) == 1) if row[0] > header_line)
        while True:
            with _refusing_damage(source.name):
                batch = dict(itertools.islice(rows, BATCH_ROWS))
            if not batch:
                return
            yield batch

    shape, count = Shape().add([dict.fromkeys(range(len(header)))]), 0
    for batch in batches():
        shape.add(list(batch.values()))
        count += len(batch)
    names = unique_names(header + numbered_names(shape.table([]).num_columns)[len(header) :])

    def read() -> Iterator[Rows]:
        for batch in batches():
            yield Rows(shape.table(list(batch.values())).rename_columns(names), list(batch))

    schema = shape.table([]).rename_columns(names).schema
    return Sheet(schema, read, count, bool(found), spreadsheet_rows=same_rows)


@contextlib.contextmanager
def _refusing_damage(file: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which hold no data
            yield
    except Exception as error:  # A damaged workbook raises nearly anything.
        raise UserError(
            f"{file}: not a readable xlsx workbook ({error}). "
            "Save it again as xlsx or CSV; unpack a zip archive first."
        ) from None


def _choose_worksheet(file: str, book: Any, options: ReadOptions) -> Any:
    """The first visible one with a named text column, else the longest."""
    heads = {w: _sample(_rows(w)) for w in book.worksheets if w.sheet_state == "visible"}
    named = (w for w in heads if find_named_header(heads[w], options) is not None)
    chosen = next(named, None) or max(heads, key=lambda worksheet: len(heads[worksheet]))
    if sum(map(bool, heads.values())) > 1:
        logger.info('%s: reading the sheet "%s" only.', file, chosen.title)
    return chosen


def _sample(rows: Iterable[_Row]) -> list[list[str]]:
    head = itertools.islice(rows, SAMPLE_ROWS)
    return [["" if value is None else str(value) for value in row.values()] for _, row in head]


def _rows(worksheet: Any, with_gaps: bool = False) -> Iterator[_Row]:
    """Those that have a value, without the empty cells that end them."""
    worksheet.reset_dimensions()  # Some programs record a wrong size, which would cut rows off.
    previous = 0
    for line, row in enumerate(worksheet.iter_rows(values_only=True), 1):
        values = [without_surrogates(unescape(v)) if isinstance(v, str) else v for v in row]
        while values and values[-1] is None:
            values.pop()
        if values:
            yield from ((gap, {}) for gap in range(previous + 1, line) if with_gaps)
            yield line, dict(enumerate(values))
            previous = line
