"""Splits delimited text: Arrow does where it is well-formed, and a stray quote merges no rows."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from senti_tf.tables.rows import Rows

ONE_COLUMN = "\x1f"  # as the delimiter of a file that has none
_OPEN = r'"[^"]*+(?:""[^"]*+)*+'
_QUOTED = re.compile(rf'{_OPEN}"')


class Record(NamedTuple):
    written: str  # with its line break
    cells: list[str]
    stray_quote: bool = False  # then its one line was split at every delimiter
    unfinished: bool = False  # the text ended inside a quoted cell


class Dialect:
    def __init__(self, delimiter: str, width: int | None = None, padded: bool = False) -> None:
        """`width` is None until it is known. With `padded`, a space follows each delimiter."""
        self.delimiter, self._width, self._padded = delimiter, width, padded
        self.may_be_unquoted = delimiter == "\t"  # Most programs write TSV with no quoting at all.
        self._mark, pad = rf"\x{ord(delimiter):02x}", " *+" * padded
        cell = rf'{pad}(?:{_OPEN}"|(?!")[^{self._mark}\n]*+)'
        # Bounded, or quotes that reopen on every line would take quadratic time.
        cells = rf"(?:{cell}{self._mark}){{0,{2 * (width or 5000)}}}"
        self._cell = re.compile(rf"({cell}){self._mark}")
        self._record = re.compile(rf"{cells}{cell}\r*\n")
        self._unfinished = re.compile(rf"{cells}{pad}{_OPEN}\Z")

    def parse_regular(self, block: str, line: int, schema: pa.Schema) -> Rows | None:
        """None unless the block is well-formed, since Arrow passes over stray quotes in silence."""
        inside_quotes = '[^"\t]' if self.delimiter == "\t" else '[^"]'
        cell = rf'(?:"(?:{inside_quotes}|"")*"|[^"{self._mark}\r\n][^{self._mark}\r\n]*|)'
        row = cell if self._width == 1 else f"{cell}(?:{self._mark}{cell})+"
        if self._padded or block.startswith("\ufeff"):
            return None
        try:
            data = block.encode()
            if not pc.match_substring_regex(pa.scalar(data), rf"\A(?:{row}\r?\n)*\z").as_py():
                return None
            cells = pyarrow.csv.read_csv(
                pa.BufferReader(data),
                pyarrow.csv.ReadOptions(
                    use_threads=False, block_size=len(data) + 1, column_names=schema.names
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=self.delimiter, newlines_in_values=True, ignore_empty_lines=False
                ),
                pyarrow.csv.ConvertOptions(column_types=schema, check_utf8=False),
            )
        except (pa.ArrowInvalid, UnicodeError):
            return None
        if data.count(b"\n") == len(cells):
            return Rows(cells, range(line, line + len(cells)))
        spans = 1 + sum(np.array(pc.count_substring(c, "\n").to_pylist()) for c in cells.columns)
        return Rows(cells, (line + np.cumsum(spans) - spans).tolist())

    def records(self, text: str) -> Iterator[Record]:
        """Splits any text that ends in a line break."""
        start = 0
        while start < len(text):
            line = text[start : text.index("\n", start) + 1]
            record = self._quoted_record(text, start, line) if '"' in line else self._split(line)
            yield record
            start += len(record.written)

    def _quoted_record(self, text: str, start: int, line: str) -> Record:
        if not (match := self._record.match(text, start)):
            return self._split(line, True, bool(self._unfinished.match(text, start)))
        cells = self._cell.findall(match[0].rstrip("\r\n") + self.delimiter)
        if self.may_be_unquoted and _hides_rows(match[0], cells, self._width or len(cells)):
            return self._split(line, stray_quote=True)
        return Record(match[0], list(map(self._unquoted, cells)))

    def _split(self, line: str, stray_quote: bool = False, unfinished: bool = False) -> Record:
        cells = line.rstrip("\r\n").split(self.delimiter)
        cells = list(map(self._unquoted, cells)) if stray_quote or self._padded else cells
        return Record(line, cells, stray_quote, unfinished)

    def _unquoted(self, cell: str) -> str:
        cell = cell.lstrip(" ") if self._padded else cell
        is_quoted = cell[:1] == '"' and _QUOTED.fullmatch(cell)
        return cell[1:-1].replace('""', '"') if is_quoted else cell


def _hides_rows(written: str, cells: list[str], width: int) -> bool:
    """Whether two stray quotes have paired up, in a TSV record of these cells."""
    counts = [line.count("\t") + 1 for line in written.split("\n") if line.strip()]
    if len(counts) == 1 or width == 1:
        return len(cells) < counts[0] == width
    # Rows may lack their last cells, but each then reaches the quote's own column.
    column = next(index for index, cell in enumerate(cells) if "\n" in cell)
    inside = [line for line in cells[column].split("\n")[1:] if line.strip()]
    reach = (line.count("\t") >= column > 0 and line[0] != "\t" for line in inside)
    return min(counts) >= width or all(reach)
