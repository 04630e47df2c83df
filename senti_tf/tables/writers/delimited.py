"""Writes CSV and TSV in UTF-8, quoting only the cells that need it."""

import codecs
import re
from collections.abc import Iterable
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc

from senti_tf.tables import formulas
from senti_tf.tables.cells import as_text
from senti_tf.tables.scored import ScoredBatch
from senti_tf.tables.writers.lines import concatenate, join_rows

# Where the list separator is a semicolon, a spreadsheet would split an unquoted cell at one.
_NEEDS_QUOTES = {",": r'[",;\t\r\n]', "\t": r'["\t\r\n]'}


def write_delimited(
    batches: Iterable[ScoredBatch], file: IO[bytes], delimiter: str, escape_formulas: bool
) -> None:
    def write(columns: list[pa.Array]) -> None:
        parts = [
            part
            for column in columns
            for part in (_cells(column, delimiter, escape_formulas), delimiter)
        ]
        file.write(join_rows([*parts[:-1], "\n"]))

    for index, batch in enumerate(batches):
        table = batch.joined()
        if index == 0:
            if batch.batch.has_byte_order_mark:  # Excel needs it to show emoji.
                file.write(codecs.BOM_UTF8)
            write([pa.array([name]) for name in table.column_names])
        write(table.columns)


def _cells(column: pa.Array, delimiter: str, escape_formulas: bool) -> pa.Array:
    cells = as_text(column)
    is_number = pa.types.is_primitive(column.type) and not pa.types.is_temporal(column.type)
    if is_number or not re.search(rb"[^\w .]", cells.buffers()[2] or b""):  # ids, say
        return cells
    cells = formulas.escape(cells) if escape_formulas else cells
    needs_quotes = pc.match_substring_regex(cells, _NEEDS_QUOTES[delimiter])
    if pc.any(needs_quotes).as_py():
        quote = pc.if_else(needs_quotes, '"', "")
        cells = concatenate(quote, pc.replace_substring(cells, '"', '""'), quote)
    return cells
