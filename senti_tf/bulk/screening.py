"""Takes the records that the reader would stop at out of a text file."""

import io
import itertools
import json
from collections.abc import Iterator
from typing import IO

from senti_tf.bulk.job import DeadLetter
from senti_tf.data.cells import without_surrogates
from senti_tf.data.decoding import MAX_ROW_CHARACTERS, TextFile
from senti_tf.data.delimited import _fit
from senti_tf.data.jsonl import is_jsonl
from senti_tf.data.layout import Layout, find_layout
from senti_tf.data.options import ReadOptions
from senti_tf.data.source import Source
from senti_tf.errors import UserError

_CHUNK_LINES = 10_000
_Judged = tuple[str, str]  # a record, and what is wrong with it or ""


class _LenientFile(TextFile):
    def lines(self) -> Iterator[str]:
        """An undecodable byte becomes a lone surrogate."""
        content = self.source.open()
        with io.TextIOWrapper(content, self._encoding, "senti_tf.mark", self._newline) as stream:
            yield from (line.removesuffix("\n").lstrip("\ufeff") for line in stream)


def screen(source: Source, options: ReadOptions, clean: IO[str]) -> Iterator[DeadLetter]:
    """Copies the file to `clean`. Bad records become blank lines, so the others keep theirs."""
    file = _LenientFile(source, options.encoding)
    if is_jsonl(file):
        judged: Iterator[_Judged] = ((line, _json_problem(line)) for line in file.lines())
    elif layout := find_layout(file.head, source.suffix, options):
        judged = _judge_table(file.lines(), layout)
    else:
        judged = ((line, "") for line in file.lines())

    line = 1
    for record, problem in judged:
        span, printable = record.count("\n") + 1, without_surrogates(record)
        if printable != record:
            problem = "it has bytes that are not valid in the file's encoding"
        elif len(record) >= MAX_ROW_CHARACTERS:
            problem = f"it has over {MAX_ROW_CHARACTERS:,} characters"
        if problem:
            yield DeadLetter(line, problem, printable)
        clean.write("\n" * span if problem else record + "\n")
        line += span


def _json_problem(line: str) -> str:
    try:
        return "" if not line.strip() or isinstance(json.loads(line), dict) else "not a JSON object"
    except (ValueError, RecursionError) as error:
        return f"not valid JSON ({getattr(error, 'msg', 'too deep or too long')})"


def _judge_table(lines: Iterator[str], layout: Layout) -> Iterator[_Judged]:
    yield from ((line, "") for line in itertools.islice(lines, layout.first_line - 1))
    carried: list[str] = []
    while chunk := carried + (fresh := list(itertools.islice(lines, _CHUNK_LINES))):
        carried = []
        for record in layout.dialect.records(chunk):
            # The next chunk may close a quoted cell that opened in this one.
            if record.unfinished and record.start >= len(chunk) - len(fresh):
                carried = chunk[record.start :]
                break
            problem = ""
            try:
                _fit(record, chunk[record.start], layout, "")
            except UserError as error:
                problem = str(error).removeprefix(": ")
            yield "\n".join(chunk[record.start : record.start + record.span]), problem
