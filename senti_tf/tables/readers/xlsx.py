"""Reads the worksheet that holds the texts."""

import contextlib
import io
import itertools
import logging
import warnings
from collections.abc import Iterator
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from senti_tf.errors import UserError
from senti_tf.tables.cells import infer_schema, tabulate, without_surrogates
from senti_tf.tables.options import ReadOptions
from senti_tf.tables.readers.header import SAMPLE_ROWS, find_header, find_named_header
from senti_tf.tables.readers.source import Source
from senti_tf.tables.rows import BATCH_ROWS, Rows, Sheet, numbered_names, text_schema, unique_names

logger = logging.getLogger(__name__)


def open_xlsx(source: Source, options: ReadOptions) -> Sheet:
    worksheet, head = _choose_worksheet(source, options)
    if not head:
        return Sheet(text_schema(["text"]), lambda: iter(()))
    index = find_header(list(head.values()), options)
    header_line, header = (0, []) if index is None else list(head.items())[index]
    if index:
        logger.info("%s: skipped %d row(s) above the header.", source.name, index)

    def data() -> Iterator[tuple[int, list[Any]]]:
        previous = header_line
        for line, row in _values(source, worksheet):
            if line > header_line:
                if len(header) == 1:  # As in a CSV file of one column, a gap is an empty text.
                    yield from ((gap, []) for gap in range(previous + 1, line))
                yield line, row
                previous = line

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


def _choose_worksheet(source: Source, options: ReadOptions) -> tuple[Any, dict[int, list[str]]]:
    """The first visible one with a named text column, else the longest; and its first rows."""
    with source.open() as file:
        content = io.BytesIO(file.read())
    # Its warnings are about styles and extensions, which hold no data.
    warnings.filterwarnings("ignore", module="openpyxl")
    with _refusing_damage(source):
        workbook = openpyxl.load_workbook(content, read_only=True, data_only=True)
    heads = {
        worksheet: {
            line: ["" if value is None else str(value) for value in row]
            for line, row in itertools.islice(_values(source, worksheet), SAMPLE_ROWS)
        }
        for worksheet in workbook.worksheets
        if worksheet.sheet_state == "visible"
    }
    named = (w for w in heads if find_named_header(list(heads[w].values()), options) is not None)
    chosen: Any = next(named, None) or max(heads, key=lambda w: len(heads[w]), default=None)
    if sum(map(bool, heads.values())) > 1:
        logger.info('%s: reading the sheet "%s" only.', source.name, chosen.title)
    return chosen, heads.get(chosen, {})


def _values(source: Source, worksheet: Any) -> Iterator[tuple[int, list[Any]]]:
    """The rows that have a value, without the empty cells that end them."""
    worksheet.reset_dimensions()  # Some programs record a wrong size, which would cut rows off.
    with _refusing_damage(source):
        for line, row in enumerate(worksheet.iter_rows(values_only=True), 1):
            values = [without_surrogates(unescape(v)) if isinstance(v, str) else v for v in row]
            while values and values[-1] is None:
                values.pop()
            if values:
                yield line, values


@contextlib.contextmanager
def _refusing_damage(source: Source) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # A damaged workbook raises nearly anything.
        raise UserError(
            f"{source.name}: not a readable xlsx workbook ({error}). "
            "Save it again as xlsx or CSV; unpack a zip archive first."
        ) from None
