"""Works out from a text file's first lines whether it is a table, and of what shape."""

import re
from collections import Counter
from typing import NamedTuple

from senti_tf.tables.options import ReadOptions
from senti_tf.tables.readers import header, semeval
from senti_tf.tables.readers.decoding import TextFile
from senti_tf.tables.readers.dialect import ONE_COLUMN, Dialect
from senti_tf.tables.rows import numbered_names, unique_names
from senti_tf.tables.values import is_coded

_EXCEL_HINT = re.compile(r'"?sep=([,;\t|])"?[,;\t]*\r?(?=\n)')
# Only a blank line or a # sets a title apart from the texts of a single column.
_TITLE = re.compile(r'(?:.*\n){0,9}?(?:[ "]*(?:#.*)?\r?\n)+')


class Layout(NamedTuple):
    dialect: Dialect
    names: list[str]
    first_line: int  # of the data
    header: header.Header
    is_semeval: bool = False


def find_layout(file: TextFile, options: ReadOptions) -> Layout | None:
    """None means plain lines. Without a table's suffix, a table needs clearer signs."""
    hint, suffix = _EXCEL_HINT.match(file.head), file.source.suffix
    head, first_line = (file.head[hint.end() :], 2) if hint else (file.head, 1)
    declared = bool(hint or options.header) or suffix in (".csv", ".tsv", ".psv")
    samples = {mark: _sample(Dialect(mark), head) for mark in (hint[1] if hint else "\t;,|")}
    fits = {mark: _fit(mark, list(samples[mark].values()), declared, options) for mark in samples}
    if fits[delimiter := max(fits, key=fits.__getitem__)]:
        sample = samples[delimiter]
    else:
        delimiter = "\t" if suffix == ".tsv" else ONE_COLUMN
        sample = _sample(Dialect(delimiter, 1), head)
        title = _TITLE.match(head) if declared else None
        below = {end: row for end, row in sample.items() if title and end > title[0].count("\n")}
        if not _is_headed(sample, options) and _is_headed(below, options):
            sample = below
        may_be_headed = options.text_column or (suffix != ".txt" and len(sample) > 1)
        if not (declared or (may_be_headed and _is_headed(sample, options))):
            return None
    rows = list(sample.values())
    found = header.find_header(file.name, rows, options)
    if names := found.names:
        padded = len(names) > 1 and delimiter != "\t" and all(n[:1] == " " for n in names[1:])
        names = unique_names([name.strip(' "') for name in names] if padded else names)
        dialect = Dialect(delimiter, len(names), padded)
        return Layout(dialect, names, list(sample)[found.stop - 1] + 1, found)
    if delimiter == "\t" and (known := semeval.column_names(rows)):
        return Layout(Dialect(delimiter, len(known)), known, first_line, found, is_semeval=True)
    width = _usual_width(rows) if fits.get(delimiter) else 1
    return Layout(Dialect(delimiter, width), numbered_names(width), first_line, found)


def _sample(dialect: Dialect, head: str) -> dict[int, list[str]]:
    """The first rows that are not blank, by their last line."""
    sample, line = {}, 0
    for record in dialect.records(head + "\n"):
        line += record.written.count("\n")
        if "".join(record.cells).strip():
            sample[line] = record.cells
        if len(sample) == header.SAMPLE_ROWS:
            break
    return sample


def _is_headed(sample: dict[int, list[str]], options: ReadOptions) -> bool:
    return header.find_named_header(list(sample.values())[:1], options) == 0


def _usual_width(rows: header.Sample) -> int:
    return Counter(map(len, rows)).most_common(1)[0][0] if rows else 1


def _fit(delimiter: str, rows: header.Sample, declared: bool, options: ReadOptions) -> float:
    """The share of rows that it cuts evenly, plus 1 under a known name. 0 if it is just prose."""
    index = header.find_named_header(rows, options)
    is_named = index is not None and len(rows[index]) > 1
    rows = rows[index:] if is_named else rows
    width = len(rows[0]) if is_named else _usual_width(rows)
    even = [row for row in rows if len(row) == width]
    if width == 1:
        return 0
    share = len(even) / len(rows)
    is_tight = sum(row[1][:1] == " " for row in even) < len(even) / 2  # Prose has a space there.
    has_codes = len(even) > 1 and any(
        all(is_coded(row[column]) for row in even[1:]) for column in range(width)
    )
    is_steady = len(even) > 1 and share > 0.9
    if is_named and (declared or is_steady or (share >= 0.5 and (is_tight or has_codes))):
        return 1 + share
    if declared:
        return (
            share
            if share >= 0.5 and (has_codes or is_tight or delimiter == "\t" or width > 3)
            else 0
        )
    return share if (has_codes and share > 0.6) or (is_tight and is_steady) else 0
