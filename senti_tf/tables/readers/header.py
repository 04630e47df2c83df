"""Finds the header, if there is one, among the first rows of a CSV file or a worksheet."""

import re
from collections.abc import Sequence

from senti_tf.tables import labels, names
from senti_tf.tables.options import ReadOptions

SAMPLE_ROWS = 200
MAX_TITLE_ROWS = 10
_NUMBER_OR_DATE = re.compile(r"[-+\u2212]?\d[\d\s.,:/+TZE-]*")

Sample = Sequence[Sequence[str]]


def find_header(rows: Sample, options: ReadOptions) -> int | None:
    """The header's index among `rows`, of which none is blank."""
    if (index := find_named_header(rows, options)) is not None:
        return index
    for index, row in enumerate(rows[:MAX_TITLE_ROWS]):
        if _filled(row) > 1:  # A row with one cell may be a title.
            return index if _stands_out(row, rows[index + 1 :]) else None
    return None


def find_named_header(rows: Sample, options: ReadOptions) -> int | None:
    """A header known by a name in it. Only narrower rows, such as a title, may lie above it."""
    asked = {
        str(name).strip().casefold()
        for name in (options.text_column, options.label_column, options.topic_column)
        if name and not str(name).isdigit() and name != "none"
    }
    widest = 0
    for index, row in enumerate(rows[:MAX_TITLE_ROWS]):
        is_title = _filled(row) == 1 and any(
            _filled(below) > 1 and any(names.is_named(cell, *names.TEXT) for cell in below)
            for below in rows[index + 1 : index + 3]
        )
        is_named = any(
            (names.is_named(cell, *names.TEXT) or cell.strip().casefold() in asked)
            and not _is_a_kind_of_post(row, column(rows[index + 1 :], position))
            for position, cell in enumerate(row)
        )
        if is_named and not is_title and _filled(row) > widest:
            return index
        widest = max(widest, _filled(row))
    return None


def has_known_name(row: Sequence[str], options: ReadOptions) -> bool:
    """Without one, a header is only a guess from the shape of its cells."""
    groups = (*names.LABEL, *names.TOPIC, names.OTHER)
    is_named = any(names.is_named(cell, *groups) for cell in row)
    return is_named or find_named_header([row], options) is not None


def is_coded(cell: str) -> bool:
    """A number, a date or a sentiment: a value that is neither a column's name nor a text."""
    return len(cell) < 64 and bool(
        _NUMBER_OR_DATE.fullmatch(cell.strip()) or labels.is_sentiment_word(cell)
    )


def column(rows: Sample, index: int) -> list[str]:
    return [row[index] for row in rows if index < len(row) and row[index].strip()]


def _stands_out(row: Sequence[str], below: Sample) -> bool:
    columns = [column(below, index) for index in range(len(row))]
    if any(is_coded(cell) or cell in values for cell, values in zip(row, columns, strict=True)):
        return False
    # A sentence above a column of numbers may be a first row with one bad value.
    coded_columns = sum(bool(values) and all(map(is_coded, values)) for values in columns)
    return (
        any(names.is_named(cell, names.LABEL[0], names.TOPIC[0], names.OTHER) for cell in row)
        or coded_columns > any(map(_is_sentence, row))
        or all(len(cell.split()) <= 2 and re.fullmatch(r"[\w .()#-]*", cell) for cell in row)
    )


def _is_a_kind_of_post(row: Sequence[str], below: Sequence[str]) -> bool:
    """In a row of data, "comment" may be a value, above others such as "post" and "reply"."""
    return (
        any(is_coded(cell) or _is_sentence(cell) for cell in row)
        and all(len(value.split()) <= 2 for value in below)
        and any(names.is_named(value, *names.TEXT) for value in below)
    )


def _is_sentence(cell: str) -> bool:
    return len(cell.split()) > 2 and cell.strip()[-1] not in "?:"


def _filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)
