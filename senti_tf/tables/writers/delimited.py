"""Writes CSV and TSV in UTF-8, quoting only the cells that need it."""

import codecs
from collections.abc import Iterable
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc

from senti_tf.tables import formulas
from senti_tf.tables.cells import as_text, holds_any
from senti_tf.tables.scored import ScoredBatch
from senti_tf.tables.writers.lines import join_rows

# Where the list separator is a semicolon, a spreadsheet would split an unquoted cell at one.
_NEEDS_QUOTES = {",": '",;\t\r\n', "\t": '"\t\r\n'}


def write_delimited(
    batches: Iterable[ScoredBatch], file: IO[bytes], delimiter: str, escape_formulas: bool
) -> None:
    def write(columns: list[pa.Array]) -> None:
        file.write(join_rows([_cells(c, delimiter, escape_formulas) for c in columns], delimiter))

    for index, batch in enumerate(batches):
        table = batch.joined()
        if index == 0:
            if batch.batch.has_byte_order_mark:  # Excel needs it to show emoji.
                file.write(codecs.BOM_UTF8)
            write([pa.array([name]) for name in table.column_names])
        write(table.columns)


def _cells(column: pa.Array, delimiter: str, escape_formulas: bool) -> pa.Array:
    cells = as_text(column)
    if pa.types.is_primitive(column.type) and not pa.types.is_temporal(column.type):
        return cells
    if escape_formulas and holds_any(cells, "=+-@＝＋－＠\t\r"):
        cells = formulas.escape(cells)
    if not holds_any(cells, _NEEDS_QUOTES[delimiter]):
        return cells
    quote = pc.if_else(pc.match_substring_regex(cells, f"[{_NEEDS_QUOTES[delimiter]}]"), '"', "")
    return pc.binary_join_element_wise(quote, pc.replace_substring(cells, '"', '""'), quote, "")
