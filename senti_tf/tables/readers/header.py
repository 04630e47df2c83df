"""Finds the header, if there is one, among the first rows of a CSV file or a worksheet."""

import logging
import re
from collections.abc import Sequence

from senti_tf.errors import UserError
from senti_tf.tables import names
from senti_tf.tables.options import ReadOptions
from senti_tf.tables.readers import exports
from senti_tf.tables.values import is_coded

logger = logging.getLogger(__name__)

SAMPLE_ROWS = 200
_MAX_TITLE_ROWS = 10
_LIKE_A_NAME = re.compile(r"\s*+[\w.()#/%-]*+(?: [\w.()#/%-]++)?\s*|.*[?:]\s*")

Sample = Sequence[Sequence[str]]


def find_header(file: str, rows: Sample, options: ReadOptions) -> range:
    """Which of `rows`, none of them blank, make up the header. The first of those has the names."""
    if options.header is False or not rows:
        return range(0)
    if [row[0] for row in rows[:3]] == ["", "0", "1"]:  # pandas leaves its index unnamed.
        return range(1)
    # A row with one cell, above wider ones, may be a title.
    start = next((i for i, row in enumerate(rows[:_MAX_TITLE_ROWS]) if _filled(row) > 1), 0)
    for last in (start + 2, start + 1):
        if last < len(rows) and exports.SURVEY_HEADER_END.search("\t".join(rows[last])):
            logger.info("%s: skipped the survey's %d further header row(s).", file, last - start)
            return range(start, last + 1)
    if (named := find_named_header(rows, options)) is not None:
        start = named
    elif (is_header := options.header or _is_header(rows[start], rows[start + 1 :])) is None:
        raise UserError(
            f'{file}: cannot tell whether the row "{", ".join(rows[start]):.80}" names the '
            "columns. Pass --header if it does, or --noheader if it is data."
        )
    elif not is_header:
        return range(0)
    if start:
        logger.info("%s: skipped %d row(s) above the header.", file, start)
    return range(start, start + 1)


def find_named_header(rows: Sample, options: ReadOptions) -> int | None:
    """A header known by a name in it. Only narrower rows, such as a title, may lie above it."""
    asked = {
        str(name).strip().casefold()
        for name in (options.text_column, options.label_column, options.topic_column)
        if name and not str(name).isdigit() and name != "none"
    }
    widest = 0
    for index, row in enumerate(rows[:_MAX_TITLE_ROWS]):
        is_title = _filled(row) == 1 and any(
            _filled(below) > 1 and any(map(_names_texts, below))
            for below in rows[index + 1 : index + 3]
        )
        is_named = any(
            (_names_texts(cell) or cell.strip().casefold() in asked)
            and not _is_a_kind_of_post(row, _column(rows[index + 1 :], position))
            for position, cell in enumerate(row)
        )
        if is_named and not is_title and _filled(row) > widest:
            return index
        widest = max(widest, _filled(row))
    return None


def _is_header(row: Sequence[str], below: Sample) -> bool | None:
    """For a row that does not name the texts. None where it could be either."""
    columns = [_column(below, index) for index in range(len(row))]
    if any(is_coded(cell) or cell in values for cell, values in zip(row, columns, strict=True)):
        return False
    usual = (names.LABEL[0], names.TOPIC[0], names.PERSON, names.OTHER)
    has_prose = not all(map(_LIKE_A_NAME.fullmatch, row))
    # Words above numbers or dates are names, unless they are one bad value in a row of data.
    above_codes = sum(bool(values) and all(map(is_coded, values)) for values in columns)
    if any(names.is_named(cell, *usual) for cell in row) or above_codes > has_prose:
        return True
    if len(row) == 1:  # Only a short first text above long ones is suspect.
        is_suspect = len(row[0].split()) <= 2 and not any(
            len(v.split()) <= 2 for v in columns[0][:3]
        )
        return None if is_suspect and columns[0] and not has_prose else False
    return None if above_codes or not has_prose else False


def _is_a_kind_of_post(row: Sequence[str], below: Sequence[str]) -> bool:
    """In a row of data, "comment" may be a value, above others such as "post" and "reply"."""
    is_data = any(is_coded(cell) or not _LIKE_A_NAME.fullmatch(cell) for cell in row)
    return is_data and all(len(v.split()) <= 2 for v in below) and any(map(_names_texts, below))


def _names_texts(cell: str) -> bool:
    return len(cell) < 100 and names.rank(cell, names.TEXT) is not None


def _column(rows: Sample, index: int) -> list[str]:
    return [row[index] for row in rows if index < len(row) and row[index].strip()]


def _filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)
