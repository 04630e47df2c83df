"""Reads the first visible worksheet that has cells."""

import contextlib
import itertools
import logging
import warnings
from collections.abc import Iterator
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from senti_tf.data.cells import infer_schema, tabulate, without_surrogates
from senti_tf.data.header import find_header
from senti_tf.data.options import ReadOptions
from senti_tf.data.rows import BATCH_ROWS, Rows, Sheet, numbered_names, text_schema, unique_names
from senti_tf.data.source import Source
from senti_tf.errors import UserError

logger = logging.getLogger(__name__)


def open_xlsx(source: Source, options: ReadOptions) -> Sheet:
    with _workbook(source) as workbook:
        titles = [
            sheet.title
            for sheet in workbook.worksheets
            if sheet.sheet_state == "visible" and next(_values(sheet), None)
        ]
    if not titles:
        return Sheet(text_schema(["text"]), lambda: iter(()))
    if len(titles) > 1:
        logger.info('%s: reading the sheet "%s" only.', source.name, titles[0])

    def rows() -> Iterator[tuple[int, list[Any]]]:
        with _workbook(source) as workbook:
            yield from _values(workbook[titles[0]])

    head = list(itertools.islice(rows(), 200))
    sample = [["" if value is None else str(value) for value in row] for _, row in head]
    index = find_header(sample, options)
    header_line, header = (0, []) if index is None else (head[index][0], sample[index])
    if index:
        logger.info("%s: skipped %d row(s) above the header.", source.name, index)

    def data() -> Iterator[tuple[int, list[Any]]]:
        return ((line, row) for line, row in rows() if line > header_line)

    blank = dict.fromkeys(map(str, range(len(header))))
    records = ({str(i): value for i, value in enumerate(row)} for _, row in data())
    found, count = infer_schema(itertools.chain([blank], records))
    names = unique_names(header + numbered_names(len(found))[len(header) :])
    schema = found.empty_table().rename_columns(names).schema

    def read() -> Iterator[Rows]:
        remaining = data()
        while batch := list(itertools.islice(remaining, BATCH_ROWS)):
            cells = tabulate([dict(zip(names, row, strict=False)) for _, row in batch], schema)
            yield Rows(cells, [line for line, _ in batch])

    return Sheet(schema, read, count - 1, has_header=index is not None)


@contextlib.contextmanager
def _workbook(source: Source) -> Iterator[Any]:
    # Its warnings are about styles and extensions, which hold no data.
    warnings.filterwarnings("ignore", module="openpyxl")
    with source.keep().open("rb") as file:
        try:
            yield openpyxl.load_workbook(file, read_only=True, data_only=True)
        except Exception as error:  # A damaged workbook raises nearly anything.
            raise UserError(
                f"{source.name}: not a readable xlsx workbook ({error}). "
                "Save it again as xlsx or CSV; unpack a zip archive first."
            ) from None


def _values(sheet: Any) -> Iterator[tuple[int, list[Any]]]:
    """The rows that have a value, without the empty cells that end them."""
    sheet.reset_dimensions()  # Some programs record a wrong size, which would cut rows off.
    for line, row in enumerate(sheet.iter_rows(values_only=True), 1):
        values = [without_surrogates(unescape(v)) if isinstance(v, str) else v for v in row]
        while values and values[-1] is None:
            values.pop()
        if values:
            yield line, values
