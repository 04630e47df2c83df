"""Reads CSV, TSV and plain lines."""

import itertools
import logging
from collections.abc import Iterator

import pyarrow as pa

from senti_tf.data import semeval
from senti_tf.data.decoding import MAX_ROW_CHARACTERS, TextFile, split_lines
from senti_tf.data.dialect import Record
from senti_tf.data.layout import Layout, find_layout
from senti_tf.data.options import ReadOptions
from senti_tf.data.rows import Rows, Sheet, numbered_names, text_schema
from senti_tf.errors import UserError

logger = logging.getLogger(__name__)


def open_delimited(file: TextFile, options: ReadOptions) -> Sheet:
    layout = find_layout(file.head, file.source.suffix, options)
    if layout is None:
        schema = text_schema(numbered_names(1))
        return Sheet(schema, lambda: _read_lines(file, schema), has_header=False)
    if layout.title_lines:
        logger.info("%s: skipped %d line(s) above the header.", file.name, layout.title_lines)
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
        yield Rows(pa.table([texts], schema=schema), range(line, line + len(texts)))


def _read_table(file: TextFile, layout: Layout) -> Iterator[Rows]:
    schema = text_schema(layout.names)
    line, pending = layout.first_line, ""  # what is read but not parsed, and where it starts
    for start, block in itertools.chain(file.blocks(), [(layout.first_line, "")]):
        is_last = not block
        if start < layout.first_line:
            block = block.split("\n", layout.first_line - start)[-1]
        if not (pending := pending + block):
            continue
        if rows := layout.dialect.parse_regular(pending, line, schema):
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
            if len(record.cells) > 1 or record.cells[0].strip() or len(schema) == 1:
                place = f"{file.name}:{line + record.start}"
                table.append(_fit(record, lines[record.start], layout, place))
                starts.append(line + record.start)
        line += parsed
        if table:
            yield Rows(pa.table(list(zip(*table, strict=True)), schema=schema), starts)


def _fit(record: Record, line: str, layout: Layout, place: str) -> list[str | None]:
    """The record's cells, as many as there are columns."""
    cells = semeval.without_date(record.cells) if layout.is_semeval else record.cells
    width = len(layout.names)
    is_tsv = layout.dialect.delimiter == "\t"
    if record.stray_quote and not is_tsv and (line.count('"') % 2 or len(cells) != width):
        raise UserError(
            f'{place}: a quoted cell is not closed properly. End it with " just before the '
            'delimiter, and write each quote inside it as "".'
        )
    if "".join(cells[width:]).strip():
        delimiter = "a tab" if is_tsv else f'"{layout.dialect.delimiter}"'
        raise UserError(
            f"{place}: found {len(cells)} cells where the file has {width} columns. "
            f"Put double quotes around a cell that holds {delimiter}."
        )
    return [*cells[:width], *[None] * (width - len(cells))]
