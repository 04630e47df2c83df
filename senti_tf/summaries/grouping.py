"""Turns `--by` into columns to group by."""

from collections.abc import Sequence
from typing import NamedTuple

from senti_tf.errors import UserError
from senti_tf.summaries.date_columns import date_columns, find_dates
from senti_tf.summaries.dates import PERIODS
from senti_tf.tables import names
from senti_tf.tables.table import Table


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
        elif date_columns(table, [column := table.column(asked, "by")]):
            dated.append((column, "day"))
        elif column not in columns:
            columns.append(column)
    if len(dated) > 1:
        raise UserError(
            "--by names more than one period. Give one; for a column's weeks, write "
            f'--by="{dated[0][0]}:week".'
        )
    return Grouping(columns, *(dated[0] if dated else ()))
