"""Reads CSV, TSV and plain lines."""

import itertools
from collections.abc import Collection, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from senti_tf.tables import formulas
from senti_tf.tables.cells import as_text, text_array
from senti_tf.tables.options import ReadOptions
from senti_tf.tables.readers import semeval
from senti_tf.tables.readers.decoding import MAX_ROW_CHARACTERS, TextFile
from senti_tf.tables.readers.dialect import Record
from senti_tf.tables.readers.header import Header
from senti_tf.tables.readers.layout import Layout, find_layout
from senti_tf.tables.results import PREFIX, find_results
from senti_tf.tables.rows import Rows, Sheet, numbered_names, text_schema
from senti_tf.tables.spreadsheet_rows import delimited_rows

_BYTE_ORDER_MARKS = (b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")


def open_delimited(file: TextFile, options: ReadOptions) -> Sheet:
    has_mark = file.source.head.startswith(_BYTE_ORDER_MARKS)
    if (layout := find_layout(file, options)) is None:
        schema = text_schema(numbered_names(1))
        return Sheet(schema, lambda: _read_lines(file), None, False, has_byte_order_mark=has_mark)
    # Another program's apostrophes are its own. `sample` adds only a column of labels.
    is_scored = bool(find_results(layout.names))
    may_be_sample = any(name.replace(PREFIX, "") == "label" for name in layout.names)
    layout.dialect.may_be_unquoted &= not is_scored

    def unescaped(cells: pa.Array) -> pa.Array:
        return formulas.unescape(cells, not is_scored) if is_scored or may_be_sample else cells

    schema = text_schema(unescaped(pa.array(layout.names)).to_pylist())
    skipped = layout.header.skipped()

    def read() -> Iterator[Rows]:
        count = 0
        for rows in _read_table(file, layout, schema):
            if repeats := _repeated_headers(file.name, rows, layout.header):
                rows, count = rows.take(np.delete(range(len(rows)), repeats)), count + len(repeats)
            if len(rows):
                columns = [unescaped(as_text(column)) for column in rows.cells.columns]
                yield Rows(pa.table(columns, schema=schema), rows.lines)
        skipped[Header.REPEATED] = count

    def numbered(lines: Collection[int]) -> dict[int, int]:
        return delimited_rows(_read_table(file, layout, schema), _breaks_above(file, layout), lines)

    return Sheet(
        schema,
        read,
        has_header=bool(layout.header.names),
        is_delimited=True,
        is_semeval=layout.is_semeval,
        has_byte_order_mark=has_mark,
        skipped=skipped,
        spreadsheet_rows=numbered,
    )


def _repeated_headers(file: str, rows: Rows, header: Header) -> list[int]:
    def starts(cells: pa.Array) -> pa.Array:
        return pc.utf8_lower(pc.utf8_slice_codeunits(pc.utf8_trim(cells, '\ufeff" '), 0, 16))

    # Only the rows that open with one of the header's cells need a closer look.
    own = text_array([cell for row in header.rows for cell in (row[0], *filter(None, row))])
    alike = np.flatnonzero(pc.is_in(starts(as_text(rows.cells[0])), starts(own))).tolist()
    found = zip(alike, rows.cells.take(pa.array(alike, pa.int64())).to_pylist(), strict=True)
    return [i for i, row in found if header.is_repeated([*row.values()], f"{file}:{rows.lines[i]}")]


def _breaks_above(file: TextFile, layout: Layout) -> int:
    """The line breaks inside the cells of the header, and of any titles over it."""
    above = [f"{line}\n" for line in file.head.split("\n")[: layout.first_line - 1]]
    return len(above) - len(list(layout.dialect.records("".join(above))))


def _read_lines(file: TextFile) -> Iterator[Rows]:
    for block in filter(None, map(list, file.lines())):
        lines, texts = zip(*block, strict=True)
        yield Rows(pa.table([texts], numbered_names(1)), lines)


def _read_table(file: TextFile, layout: Layout, schema: pa.Schema) -> Iterator[Rows]:
    width = len(schema)
    line, pending = layout.first_line, ""  # what is read but not parsed, and where it starts
    for start, block in itertools.chain(file.blocks(), [(layout.first_line, "")]):
        is_last = not block
        if start < layout.first_line:
            *above, block = block.split("\n", layout.first_line - start)
            file.admits(start, "\n".join(above))
        text, pending = pending + block, ""
        if text and (rows := layout.dialect.parse_regular(text, line, schema)):
            line += len(rows.lines) if isinstance(rows.lines, range) else text.count("\n")
            yield rows
            continue
        table, starts, left = [], [], len(text)
        for record in layout.dialect.records(text):
            if record.unfinished and not is_last and left < MAX_ROW_CHARACTERS:
                pending = text[-left:]  # The next block may close the cell.
                break
            cells = semeval.without_date(record.cells) if layout.is_semeval else record.cells
            is_blank = len(cells) == 1 < width and not cells[0].strip()
            if not is_blank and file.admits(line, written := record.written[:-1]):
                if misfit := _misfit(cells, record, layout):
                    file.reject(line, misfit, written)
                else:
                    table.append([*cells[:width], *[None] * (width - len(cells))])
                    starts.append(line)
            line, left = line + record.written.count("\n"), left - len(record.written)
        if table:
            yield Rows(pa.table(list(zip(*table, strict=True)), schema=schema), starts)


def _misfit(cells: list[str], record: Record, layout: Layout) -> str | None:
    """Why the cells cannot be put into the file's columns."""
    width, is_tsv = len(layout.names), layout.dialect.delimiter == "\t"
    if record.stray_quote and not is_tsv and (record.written.count('"') % 2 or len(cells) != width):
        return (
            'a quoted cell is not closed properly. End it with " just before the delimiter, and '
            'write each quote inside it as "".'
        )
    if "".join(cells[width:]).strip():
        delimiter = "a tab" if is_tsv else f'"{layout.dialect.delimiter}"'
        return (
            f"found {len(cells)} cells where the file has {width} columns. "
            f"Put double quotes around a cell that holds {delimiter}."
        )
    return None
