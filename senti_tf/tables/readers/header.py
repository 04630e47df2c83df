"""Finds the header, if there is one, among the first rows of a CSV file or a worksheet."""

import dataclasses
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from senti_tf.errors import UserError
from senti_tf.tables import labels, names
from senti_tf.tables.options import ReadOptions
from senti_tf.tables.values import count_words, is_coded, is_filled, may_be_text

SAMPLE_ROWS = 200
_MAX_TITLE_ROWS = 10
_SHORT = re.compile(r"\s*+{0}*+(?: {0}++)?\s*".format(r"[\w\u0900-\u109f.()#/%-]"))
_KINDS_OF_ANSWER = ("", "Response", "Open-Ended Response")  # in SurveyMonkey's second row
_TYPE = re.compile(  # or a rule of dashes
    r"[dcst]?|discrete|continuous|time|string|(class|meta|ignore|weight)( \w+=\w+)*|[-=:+ ]{3,}"
)

Sample = Sequence[Sequence[str]]


@dataclasses.dataclass(frozen=True)
class Header:
    REPEATED = "the header again"

    names: list[str]  # empty if there is no header
    rows: Sample = ()  # as written
    stop: int = 0  # how many rows lie above the data

    def skipped(self) -> Counter[str]:
        titles, further = self.stop - len(self.rows), len(self.rows[1:])
        return Counter({"above the header": titles, "a further header row": further})

    def is_repeated(self, row: Sequence[object], place: str) -> bool:
        """As where files were joined, each with its header and perhaps a byte-order mark."""
        cells, known = _bare(row), list(map(_bare, self.rows))
        if cells not in known and known and sorted(cells) == sorted(known[0]):
            raise UserError(
                f"{place}: the header comes again with its columns in another order, so the rows "
                "below it would be misread. Save them as a file of their own."
            )
        return cells in known


def _bare(row: Sequence[object]) -> list[str]:
    cells = [str("" if cell is None else cell).strip('\ufeff" ') for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    # In a lone column named "Satisfied", "satisfied" is an answer.
    return [cell.lower() for cell in cells] if cells[1:] else cells


def find_header(file: str, rows: Sample, options: ReadOptions) -> Header:
    """None of `rows` is blank."""
    if options.header is False or not rows:
        return Header([])
    if [row[0] for row in rows[:3]] == ["", "0", "1"]:  # pandas leaves its index unnamed.
        return Header(list(rows[0]), rows[:1], 1)
    # A row with one cell, above wider ones, may be a title.
    start = next((i for i, row in enumerate(rows[:_MAX_TITLE_ROWS]) if _filled(row) > 1), 0)
    named = find_named_header(rows, options)
    if named is not None and (named < start or not _further_rows(rows[start:])):
        start = named
    top, *below = rows[start:]
    further = _further_rows(rows[start:])
    is_header = further or named is not None or options.header or _is_header(top, below)
    if is_header is None:
        raise _doubt(file, top, "--header if it does, or --noheader if it is data")
    if not is_header:
        return Header([])
    if below and not (further or options.header) and _words_above_codes(below[0], below[1:]):
        raise _doubt(file, below[0], "--header if only the row above it does, or else remove it")
    own = rows[start : start + 1 + further]
    return Header(_names(own), own, start + len(own))


def _doubt(file: str, row: Sequence[str], remedy: str) -> UserError:
    shown = ", ".join(row)[:80]
    return UserError(f'{file}: cannot tell whether the row "{shown}" names columns. Pass {remedy}.')


def _further_rows(rows: Sample) -> int:
    """How many rows under the first describe the columns too. A doubtful one is data."""
    if any('{"ImportId"' in cell for row in rows[2:3] for cell in row):  # Qualtrics
        return 2
    found = (_describes(rows[0], rows[n], rows[n + 1 :]) for n in range(1, min(4, len(rows))))
    return len(list(itertools.takewhile(bool, found)))


def _describes(top: Sequence[str], row: Sequence[str], below: Sample) -> bool:
    """Whether `row` gives the columns' types, their parts' names, or their names again."""
    pairs = list(itertools.zip_longest(top, row, fillvalue=""))
    codes = [pairs[i] for i in range(len(pairs)) if _holds_codes(_column(below, i))]
    if "Open-Ended Response" in row or (_filled(row) > 1 and all(map(_TYPE.fullmatch, row))):
        return True
    if any(map(is_coded, top)) or any(is_coded(cell) for _, cell in codes):
        return False
    gaps = [index for index, (name, cell) in enumerate(pairs) if index and cell and not name]
    if top[0] and not row[0] and pairs[0] in codes:  # Every respondent has an id.
        return "Response" in row or any(_column(below, index) for index in gaps)
    return len(pairs) > 2 and not gaps and any(_names_again(*pair) for pair in codes)


def _names_again(name: str, cell: str) -> bool:
    is_same = names.plain(cell) == names.plain(name) != ""
    return cell != name and (is_same or names.is_named(cell, names.OTHER))


def _names(header: Sample) -> list[str]:
    """A question spans the unnamed columns after it, and a second row may name its parts."""
    if len(header) == 1 or header[1][0].strip() or not header[0][0].strip():
        return list(header[0])
    pairs = list(itertools.zip_longest(*header[:2], fillvalue=""))
    questions: Iterable[str] = itertools.accumulate([n for n, _ in pairs], lambda a, b: b or a)
    return [
        name if part in _KINDS_OF_ANSWER else f"{question} - {part}"
        for question, (name, part) in zip(questions, pairs, strict=True)
    ]


def _words_above_codes(row: Sequence[str], below: Sample) -> bool:
    """Whether a row of short words has one in each column that holds only numbers or dates."""
    columns = {index: _column(below, index) for index in range(len(row))}
    above = [row[i] for i, cells in columns.items() if len(cells) > 1 and _holds_codes(cells)]
    is_odd = all(is_filled(cell) and may_be_text(cell) for cell in above)
    return bool(above) and is_odd and all(map(_is_like_a_name, row))


def _holds_codes(cells: Sequence[str]) -> bool:
    return bool(cells) and not any(may_be_text(c) or labels.is_sentiment_word(c) for c in cells)


def _is_like_a_name(cell: str) -> bool:
    is_short = bool(_SHORT.fullmatch(cell)) and count_words(cell) <= 5  # some scripts lack spaces
    return is_short or cell.rstrip().endswith(("?", ":", "？"))


def find_named_header(rows: Sample, options: ReadOptions) -> int | None:
    """A header known by a name in it. Only narrower rows, such as a title, may lie above it."""
    asked = {
        str(name).strip().casefold()
        for name in (*options.text_columns, options.label_column, options.topic_column)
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
    has_prose = not all(map(_is_like_a_name, row))
    # Words above numbers or dates are names, unless they are one bad value in a row of data.
    above_codes = sum(bool(values) and all(map(is_coded, values)) for values in columns)
    if any(names.is_named(cell, *usual) for cell in row) or above_codes > has_prose:
        return True
    if len(row) == 1:  # Only a short first text above long ones is suspect.
        is_suspect = len(row[0].split()) <= 2 and all(count_words(v) > 2 for v in columns[0][:3])
        return None if is_suspect and columns[0] and not has_prose else False
    return None if above_codes or not has_prose else False


def _is_a_kind_of_post(row: Sequence[str], below: Sequence[str]) -> bool:
    """In a row of data, "comment" may be a value, above others such as "post" and "reply"."""
    is_data = any(is_coded(cell) or not _is_like_a_name(cell) for cell in row)
    return is_data and all(len(v.split()) <= 2 for v in below) and any(map(_names_texts, below))


def _names_texts(cell: str) -> bool:
    return len(cell) < 100 and names.rank(cell, names.TEXT) is not None


def _column(rows: Sample, index: int) -> list[str]:
    return [row[index] for row in rows if index < len(row) and is_filled(row[index])]


def _filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)
