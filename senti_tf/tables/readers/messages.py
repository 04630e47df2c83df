"""Reads a file in which a line of a known form opens each row, as in chat logs and subtitles."""

import itertools
import re
from collections.abc import Callable, Iterator, Sequence

import pyarrow as pa

from senti_tf.tables.readers.decoding import TextFile
from senti_tf.tables.rows import Rows, Sheet, text_schema


def message_sheet(
    file: TextFile,
    names: list[str],
    opening: re.Pattern[str],
    cells: Callable[[re.Match[str], str], Sequence[str]],
) -> Sheet:
    """From an opening and all up to the next, `cells` gives `names`, a text and a notice."""
    schema = text_schema([*names, "text", "notice"])

    def read() -> Iterator[Rows]:
        found: list[tuple[int, re.Match[str], list[str]]] = []
        for block in itertools.chain(file.lines(), [None]):
            for line, text in [(0, "")] if block is None else block:
                if start := opening.match(text):
                    found.append((line, start, [text[start.end() :]]))
                elif found:
                    found[-1][2].append(text.rstrip())
            # The last one may go on in the next block.
            whole, found = (found, []) if block is None else (found[:-1], found[-1:])
            if rows := [cells(start, "\n".join(below)) for _, start, below in whole]:
                columns = list(zip(*rows, strict=True))
                yield Rows(pa.table(columns, schema=schema), [line for line, _, _ in whole])

    return Sheet(schema, read)
