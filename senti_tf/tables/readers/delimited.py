"""Reads CSV, TSV and plain lines."""

import itertools
import logging
from collections.abc import Iterator, Sequence

import pyarrow as pa

from senti_tf.tables.options import ReadOptions
from senti_tf.tables.readers import header, semeval
from senti_tf.tables.readers.decoding import (
    MAX_ROW_CHARACTERS,
    TextFile,
    has_bad_bytes,
    split_lines,
)
from senti_tf.tables.readers.dialect import Record
from senti_tf.tables.readers.layout import Layout, find_layout
from senti_tf.tables.rows import Rows, Sheet, numbered_names, text_schema

logger = logging.getLogger(__name__)


def open_delimited(file: TextFile, options: ReadOptions) -> Sheet:
    layout = find_layout(file.head, file.source.suffix, options)
    if layout is None:
        schema = text_schema(numbered_names(1))
        return Sheet(schema, lambda: _read_lines(file, schema), has_header=False)
    if layout.title_lines:
        logger.info("%s: skipped %d line(s) above the header.", file.name, layout.title_lines)
    if layout.has_header and not header.has_known_name(layout.names, options):
        logger.warning(
            "%s: the first row was taken for a header. If it is data, add a header above it.",
            file.name,
        )
    return Sheet(
        text_schema(layout.names),
        lambda: _read_table(file, layout),
        has_header=layout.has_header,
        is_delimited=True,
        is_semeval=layout.is_semeval,
    )


def _read_lines(file: TextFile, schema: pa.Schema) -> Iterator[Rows]:
    for line, block in file.blocks():
        texts = split_lines(block)
        lines: Sequence[int] = range(line, line + len(texts))
        if has_bad_bytes(block):
            lines = [number for number in lines if file.admits(number, texts[number - line])]
            texts = [texts[number - line] for number in lines]
        if texts:
            yield Rows(pa.table([texts], schema=schema), lines)


def _read_table(file: TextFile, layout: Layout) -> Iterator[Rows]:
    schema = text_schema(layout.names)
    line, pending = layout.first_line, ""  # what is read but not parsed, and where it starts
    for start, block in itertools.chain(file.blocks(), [(layout.first_line, "")]):
        is_last = not block
        if start < layout.first_line:
            *above, block = block.split("\n", layout.first_line - start)
            file.admits(start, "\n".join(above))
        if not (pending := pending + block):
            continue
        if not has_bad_bytes(pending) and (
            rows := layout.dialect.parse_regular(pending, line, schema)
        ):
            line, pending = line + pending.count("\n"), ""
            yield rows
            continue

        lines = pending.split("\n")[:-1]
        pending, parsed = "", len(lines)
        table, starts = [], []
        for record in layout.dialect.records(lines):
            if record.unfinished and not is_last:
                rest = "\n".join(lines[record.start :]) + "\n"
                if len(rest) < MAX_ROW_CHARACTERS:  # The next block may close the cell.
                    pending, parsed = rest, record.start
                    break
            is_blank = len(record.cells) == 1 < len(schema) and not record.cells[0].strip()
            written = "\n".join(lines[record.start : record.start + record.span])
            if is_blank or not file.admits(line + record.start, written):
                continue
            cells = semeval.without_date(record.cells) if layout.is_semeval else record.cells
            if misfit := _misfit(cells, record, written, layout):
                file.reject(line + record.start, misfit, written)
            else:
                table.append([*cells[: len(schema)], *[None] * (len(schema) - len(cells))])
                starts.append(line + record.start)
        line += parsed
        if table:
            yield Rows(pa.table(list(zip(*table, strict=True)), schema=schema), starts)


def _misfit(cells: list[str], record: Record, written: str, layout: Layout) -> str | None:
    """Why the cells cannot be put into the file's columns."""
    width = len(layout.names)
    is_tsv = layout.dialect.delimiter == "\t"
    if record.stray_quote and not is_tsv and (written.count('"') % 2 or len(cells) != width):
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
