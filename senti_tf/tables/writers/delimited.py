"""Writes CSV and TSV in UTF-8, quoting only the cells that need it."""

from collections.abc import Iterable
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc

from senti_tf.tables.cells import as_text
from senti_tf.tables.scored import ScoredBatch
from senti_tf.tables.writers.lines import concatenate, join_rows

# The openings that OWASP lists for CSV injection. A number or a lone dash runs nothing.
_FORMULA = r"\A(?:[=+\-@\t\r](?s:.)|\s+=)"
_NUMBER = r"\A[+-][\d.,]*\d(?:[eE][+-]?\d+)?%?\z"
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
            write([pa.array([name]) for name in table.column_names])
        write(table.columns)


def _cells(column: pa.Array, delimiter: str, escape_formulas: bool) -> pa.Array:
    cells = as_text(column)
    if pa.types.is_primitive(column.type) and not pa.types.is_temporal(column.type):
        return cells
    if escape_formulas and pc.any(is_formula := pc.match_substring_regex(cells, _FORMULA)).as_py():
        is_formula = pc.and_not(is_formula, pc.match_substring_regex(cells, _NUMBER))
        cells = concatenate(pc.if_else(is_formula, "'", ""), cells)
    needs_quotes = pc.match_substring_regex(cells, _NEEDS_QUOTES[delimiter])
    if pc.any(needs_quotes).as_py():
        quote = pc.if_else(needs_quotes, '"', "")
        cells = concatenate(quote, pc.replace_substring(cells, '"', '""'), quote)
    return cells
