"""Splits delimited text into rows. Quotes are honoured, but a stray one merges no rows."""

import csv
import dataclasses
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from senti_tf.tables.readers.decoding import MAX_ROW_CHARACTERS
from senti_tf.tables.rows import Rows

csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_ROW_CHARACTERS))

_ROWS_AHEAD = 8
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')


class Record(NamedTuple):
    start: int  # index of its first line
    span: int  # how many lines it takes
    cells: list[str]
    stray_quote: bool = False  # then the line was split at every delimiter
    unfinished: bool = False  # the lines ended inside a quoted cell


@dataclasses.dataclass(frozen=True)
class Dialect:
    delimiter: str
    width: int | None = None  # None until it is known
    padded: bool = False  # a space follows each delimiter

    def records(self, lines: list[str]) -> Iterator[Record]:
        """Splits any lines, which lack their final "\\n"."""
        start = 0
        while start < len(lines):
            if '"' in lines[start]:
                record = self._quoted_record(lines, start)
            else:
                record = Record(start, 1, self._split(lines[start]))
            yield record
            start += record.span

    def parse_regular(self, block: str, line: int, schema: pa.Schema) -> Rows | None:
        """What `records` gives, many times faster, or None if anything in the block is unusual."""
        if self.padded or block.startswith("\ufeff"):
            return None
        data = block.encode()
        # Arrow's parser passes over stray quotes in silence, so a pattern vouches for the block.
        if not pc.match_substring_regex(pa.scalar(data), self._regular_block()).as_py():
            return None
        try:
            cells = pyarrow.csv.read_csv(
                pa.BufferReader(data),
                pyarrow.csv.ReadOptions(
                    column_names=schema.names, use_threads=False, block_size=len(data) + 1
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=self.delimiter, newlines_in_values=True, ignore_empty_lines=False
                ),
                pyarrow.csv.ConvertOptions(column_types=schema, check_utf8=False),
            )
        except pa.ArrowInvalid:
            return None
        if data.count(b"\n") == len(cells):
            return Rows(cells, range(line, line + len(cells)))
        spans = 1 + sum(np.array(pc.count_substring(c, "\n").to_pylist()) for c in cells.columns)
        return Rows(cells, (line + np.cumsum(spans) - spans).tolist())

    def _regular_block(self) -> str:
        delimiter = self.delimiter
        inside_quotes = '[^"\t]' if delimiter == "\t" else '[^"]'
        cell = rf'(?:"(?:{inside_quotes}|"")*"|[^"{delimiter}\r\n][^{delimiter}\r\n]*|)'
        row = cell if self.width == 1 else f"{cell}(?:{delimiter}{cell})+"
        return rf"\A(?:{row}\r?\n)*\z"

    def _quoted_record(self, lines: list[str], start: int) -> Record:
        # Amid whole rows an open quote is stray, and seeking its end could take quadratic time.
        ahead = lines[start : start + _ROWS_AHEAD]
        amid_rows = len(ahead) == _ROWS_AHEAD and self._are_tsv_rows(ahead, self.width or 1)
        reader = csv.reader(
            (lines[index] + "\n" for index in range(start, start + 1 if amid_rows else len(lines))),
            delimiter=self.delimiter,
            skipinitialspace=self.padded,
            strict=True,
        )
        unfinished = False
        try:
            cells = next(reader)
        except csv.Error as error:
            unfinished = "end of data" in str(error) and not amid_rows
        else:
            if not self._swallows_rows(lines[start : start + reader.line_num], cells):
                return Record(start, reader.line_num, cells)
        cells = [
            quoted[1].replace('""', '"') if (quoted := _QUOTED.fullmatch(cell)) else cell
            for cell in self._split(lines[start])
        ]
        return Record(start, 1, cells, stray_quote=True, unfinished=unfinished)

    def _swallows_rows(self, lines: list[str], cells: list[str]) -> bool:
        """Whether two stray quotes paired up. Most programs write TSV with no quoting at all."""
        if self.width == 1:
            return len(cells) > 1
        if len(lines) == 1:
            return self.delimiter == "\t" and len(cells) < lines[0].count("\t") + 1 == self.width
        return self._are_tsv_rows(
            [line for line in lines if line.strip()], self.width or len(cells)
        )

    def _are_tsv_rows(self, lines: list[str], width: int) -> bool:
        is_tsv = self.delimiter == "\t" and width > 1
        return is_tsv and all(line.count("\t") >= width - 1 for line in lines)

    def _split(self, line: str) -> list[str]:
        line = line.rstrip("\r")
        cells = [line] if self.width == 1 else line.split(self.delimiter)
        return [cell.lstrip(" ") for cell in cells] if self.padded else cells
