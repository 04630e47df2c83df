"""Turns `--by` into columns to group by, and finds a table's dates."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from senti_tf.errors import UserError
from senti_tf.summaries.dates import PERIODS, is_date
from senti_tf.tables import names
from senti_tf.tables.cells import as_strings
from senti_tf.tables.table import Table

_USUAL_DATE_NAME = re.compile(r"(tweet)?created(at|utc)?|date|datetime|timestamp")
_DATE_NAME = re.compile(r".*(date|time|created|posted|published|sent|received|when).*|ts")
_YEAR_AMONG_MORE = re.compile(r"(19|20)\d\d[^\d.,]|[^\d](19|20)\d\d\b")
_SAMPLE_ROWS = 50


class Grouping(NamedTuple):
    columns: list[str]
    date_column: str | None = None
    period: str | None = None


def choose_grouping(table: Table, by: Sequence[str]) -> Grouping:
    """Each of `by` is a COLUMN, a PERIOD of the table's dates, or COLUMN:PERIOD."""
    own_names = {names.plain(name) for name in table.schema.names}
    columns, dated = [], []
    for asked in map(str, by):
        head, colon, period = asked.rpartition(":")
        period = period.strip().lower()
        if period in PERIODS and names.plain(asked) not in own_names:
            dated.append((table.column(head, "by") if colon else find_dates(table), period))
        elif colon and names.plain(asked) not in own_names and names.plain(head) in own_names:
            raise UserError(f'--by: unknown period "{period}". Use one of {", ".join(PERIODS)}.')
        elif _date_columns(table, [column := table.column(asked, "by")]):
            dated.append((column, "day"))
        elif column not in columns:
            columns.append(column)
    if len(dated) > 1:
        raise UserError(
            "--by names more than one period. Give one; for a column's weeks, write "
            f'--by="{dated[0][0]}:week".'
        )
    return Grouping(columns, *(dated[0] if dated else ()))


def find_dates(table: Table) -> str:
    """The table's one column of dates. Raises UserError if it has none, or several."""
    found = _date_columns(table, [name for name in table.schema.names if name != table.text_column])
    found = [name for name in found if names.is_named(name, _USUAL_DATE_NAME)] or found
    if len(found) == 1:
        return found[0]
    problem = "several columns hold dates" if found else "found no dates in the columns"
    raise UserError(
        f"{table.name}: {problem} ({', '.join((found or table.schema.names)[:50])}). "
        "Name one with its period, as in --by=COLUMN:week."
    )


def _date_columns(table: Table, among: Sequence[str]) -> list[str]:
    head = next(iter(table), table.empty_batch()).cells

    def holds_dates(name: str) -> bool:
        values = [value for value in as_strings(head[name]) if value][:_SAMPLE_ROWS]
        # A count such as 45356 or a version such as 4.2.10 is a date only if its column says so.
        is_named = names.is_named(name, _DATE_NAME)
        likely = (value for value in values if is_named or _YEAR_AMONG_MORE.search(value))
        return sum(map(is_date, likely)) > len(values) / 2

    return list(filter(holds_dates, among))
