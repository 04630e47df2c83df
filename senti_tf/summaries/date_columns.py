"""Finds the column that says when each row was written."""

import itertools
import re
from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import TypeVar

from senti_tf.errors import UserError
from senti_tf.summaries.dates import RELATIVE, read_date, why_unreadable
from senti_tf.tables import names
from senti_tf.tables.cells import as_strings
from senti_tf.tables.table import Table
from senti_tf.tables.values import is_filled

_T = TypeVar("_T")

_SAMPLE_ROWS = 100
# These two are matched against a name's words, so that "candidate" and "date_id" are no dates.
_DATE_NAME = re.compile(
    r"(.* )?((unix|review|post|pub|tweet|creat(ed?|ion)|start|end|order)*"
    r"(date|time|datetime|timestamp)|(created|posted|published|submitted|sent|received)(at|on)?"
    r"|at|ts|dt|when|day|epoch|datum|fecha)( (utc|gmt|local|unix\w*|epoch|ms|s|iso|\d))*"
    r"|(date|timestamp) (of .*|\w+ed)"
)
_OTHER_EVENT = re.compile(
    r"\b(repl(?=y|ie)|edit|updat|modif|delet|expir|birth|dob\b|join|index|retriev|scrap|crawl"
    r"|fetch|collect|export|download|extract|ingest|import|load|retweet|quot|reblog|parent|root"
    r"|embed|owner|developer|seller|management|(?:user|author|account)(?! (?:review|post|comment)))"
)
# A business's response is dated beside the post, but in a survey the response is the post.
_RESPONSE = re.compile(r"\b(respon[sd]|answer)")
_YEAR_AMONG_MORE = re.compile(r"(19|20)\d\d[^\d.,]|[^\d.](19|20)\d\d\b|\d\d\.\d\d\.(19|20)\d\d")
_NAME_ONE = "as in --by=COLUMN:week."


def find_dates(table: Table) -> str:
    """The column that dates the texts. Raises UserError, with the cause, unless that is clear."""
    samples = _samples(table, [n for n in table.schema.names if n not in table.text_columns])
    dated = [name for name in samples if _holds_dates(name, samples[name])]
    own = [name for name in samples if not _dates_another(name, table)]
    found = _nearest([name for name in own if name in dated], table.text_column)
    found = [name for name in found if not _RESPONSE.search(_words(name))] or found
    for name in filter(_is_date_name, own):
        unread = (v for v in samples[name] if is_filled(v) and not any(read_date(v)))
        if name in dated or not (value := next(unread, None)):
            continue
        # No other column stands in for one that is plainly the date.
        is_date_like = RELATIVE.search(value) or _YEAR_AMONG_MORE.search(value)
        if is_date_like or "date" in _words(name).split():
            raise UserError(
                f'{table.name}: cannot read "{value:.80}" in column "{name}" as a date. '
                f"{why_unreadable(value)} Or name another column, {_NAME_ONE}"
            )
    if found and all(_agree(samples[found[0]], samples[name]) for name in found):
        return max(found, key=lambda name: len(set(samples[name])))  # the finest
    if found:
        problem = "several columns hold dates"
    elif dated:
        problem = "found only the dates of something else, such as a reply, an edit or a crawl"
    else:
        problem = "found no dates in the columns"
    listed = ", ".join((found or dated or table.schema.names)[:50])
    raise UserError(f"{table.name}: {problem} ({listed}). Name one with its period, {_NAME_ONE}")


def date_columns(table: Table, among: Sequence[str]) -> list[str]:
    """Those of `among` that hold dates."""
    return [name for name, cells in _samples(table, among).items() if _holds_dates(name, cells)]


def _samples(table: Table, among: Sequence[str]) -> dict[str, list[str]]:
    head = next(iter(table), table.empty_batch()).cells
    return {name: as_strings(head[name]) for name in among}


def _holds_dates(name: str, cells: list[str]) -> bool:
    values = list(filter(is_filled, _spread(list(filter(None, cells)))))
    # A count such as 45356 or a version such as 4.2.10 is a date only if its column says so.
    likely: Iterable[str]
    likely = values if _is_date_name(name) else filter(_YEAR_AMONG_MORE.search, values)
    if _words(name).endswith(" time"):  # Under "response time", a small number is a duration.
        likely = (value for value in likely if not re.fullmatch(r"\d{1,8}([.,]\d+)?", value))
    return sum(any(read_date(value)) for value in likely) > len(values) / 2


def _agree(first: list[str], second: list[str]) -> bool:
    """Whether two columns are less than a day apart in every row, as two time zones are."""
    for pair in _spread([pair for pair in zip(first, second, strict=True) if len(set(pair)) > 1]):
        ours, theirs = (filter(None, read_date(value, "hour")) for value in pair)
        gaps = [abs(a - b) for a, b in itertools.product(ours, theirs)]
        if not gaps or min(gaps) >= timedelta(days=1):
            return False
    return True


def _nearest(columns: list[str], text_column: str) -> list[str]:
    """Of nested columns, those in the innermost object that also holds the text."""
    text_path = names.path(text_column)
    for depth in reversed(range(len(text_path))):
        if beside := [name for name in columns if names.path(name)[:-1] == text_path[:depth]]:
            return beside
    return columns


def _dates_another(name: str, table: Table) -> bool:
    """A reply's date is the right one only where the texts are the replies."""
    words, own = _words(name), _words(table.text_column)
    subject = re.sub(" (date|time|timestamp|at)$", "", words)
    beside = {re.sub(" (text|content|body)$", "", _words(other)) for other in table.schema.names}
    if _RESPONSE.match(words) and subject in beside - {words} and not own.startswith(subject):
        return True
    return bool(set(_OTHER_EVENT.findall(words)) - set(_OTHER_EVENT.findall(own)))


def _is_date_name(name: str) -> bool:
    return bool(_DATE_NAME.fullmatch(_words(name)[-200:]))


def _words(name: str) -> str:
    """repliedAt and replied_at both give "replied at"."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def _spread(values: list[_T]) -> list[_T]:
    return values[:: len(values) // _SAMPLE_ROWS + 1]
