"""Works out from a text file's first lines whether it is a table, and of what shape."""

import dataclasses
import itertools
import re
from collections import Counter

from senti_tf.tables.options import ReadOptions
from senti_tf.tables.readers import header, semeval
from senti_tf.tables.readers.dialect import Dialect, Record
from senti_tf.tables.rows import numbered_names, unique_names

_EXCEL_HINT = re.compile(r'"?sep=([,;\t])"?[,;\t]*\r?')


@dataclasses.dataclass(frozen=True)
class Layout:
    dialect: Dialect
    names: list[str]
    first_line: int  # of the data
    title_lines: int = 0
    has_header: bool = False
    is_semeval: bool = False


def find_layout(head: str, suffix: str, options: ReadOptions) -> Layout | None:
    """None means plain lines. Without a table's suffix, a table needs clearer signs."""
    lines = head.split("\n")
    delimiters = "\t;,"
    if hint := _EXCEL_HINT.fullmatch(lines[0]):
        lines[0], delimiters = "", hint[1]
    first_line = 2 if hint else 1
    declared = bool(hint) or suffix in (".csv", ".tsv")
    samples = {delimiter: _sample(Dialect(delimiter), lines) for delimiter in delimiters}
    evidence = {
        delimiter: _evidence(delimiter, [record.cells for record in sample], declared, options)
        for delimiter, sample in samples.items()
    }
    delimiter = max(delimiters, key=evidence.__getitem__)
    if evidence[delimiter]:
        return _table_layout(delimiter, samples[delimiter], first_line, options)

    dialect = Dialect("\t" if suffix == ".tsv" else ",", width=1)
    sample = _sample(dialect, lines)
    if declared or options.text_column or (suffix != ".txt" and len(sample) > 1):
        for index, record in enumerate(sample[: header.MAX_TITLE_ROWS if declared else 1]):
            # Only a blank line or a # sets a title apart from the texts of a single column.
            may_be_header = index == 0 or lines[record.start - 1].strip(' "\r')[:1] in ("", "#")
            if may_be_header and header.find_named_header([record.cells], options) == 0:
                return Layout(dialect, record.cells, record.start + record.span + 1, index, True)
    return Layout(dialect, numbered_names(1), first_line) if declared else None


def _sample(dialect: Dialect, lines: list[str]) -> list[Record]:
    records = (record for record in dialect.records(lines) if "".join(record.cells).strip())
    return list(itertools.islice(records, header.SAMPLE_ROWS))


def _evidence(delimiter: str, rows: header.Sample, declared: bool, options: ReadOptions) -> float:
    """How well a delimiter fits: 0 for not at all, over 1 with a header of known names."""
    if not rows:
        return 0
    index = header.find_named_header(rows, options)
    if index is not None and len(rows[index]) > 1:
        share = sum(len(row) == len(rows[index]) for row in rows[index:]) / len(rows[index:])
        is_prose = all(cell.startswith(" ") for cell in rows[index][1:])
        is_regular = index == 0 and share > 0.9 and len(rows) > 1 if is_prose else share >= 0.5
        if declared or is_regular:
            return 1 + share
    width, count = Counter(map(len, rows)).most_common(1)[0]
    share = count / len(rows)
    if width == 1 or share < 0.5:
        return 0
    regular = [row for row in rows if len(row) == width]
    has_codes = count > 1 and any(
        all(header.is_coded(row[index]) for row in regular[1:]) for index in range(width)
    )
    # In prose, a space follows a comma.
    is_tight = sum(row[1].startswith(" ") for row in regular) < count / 2
    if has_codes and (declared or delimiter == "\t" or share > 0.6):
        return share
    if declared:
        return share if is_tight or delimiter == "\t" else 0
    return share if is_tight and count > 1 and share > 0.9 else 0


def _table_layout(
    delimiter: str, sample: list[Record], first_line: int, options: ReadOptions
) -> Layout:
    rows = [record.cells for record in sample]
    index = header.find_header(rows, options)
    if index is not None:
        record = sample[index]
        padded = delimiter != "\t" and all(cell.startswith(" ") for cell in record.cells[1:])
        names = [cell.strip(' "') for cell in record.cells] if padded else record.cells
        return Layout(
            Dialect(delimiter, len(names), padded),
            unique_names(names),
            first_line=record.start + record.span + 1,
            title_lines=index,
            has_header=True,
        )
    if delimiter == "\t" and (semeval_names := semeval.column_names(rows)):
        return Layout(
            Dialect(delimiter, len(semeval_names)), semeval_names, first_line, is_semeval=True
        )
    width = Counter(map(len, rows)).most_common(1)[0][0]
    return Layout(Dialect(delimiter, width), numbered_names(width), first_line)
