"""Finds the columns that `--by`, `--where` and `--split` name."""

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple

import pyarrow as pa

from senti_tf.errors import UserError
from senti_tf.summaries.date_columns import date_columns, find_dates
from senti_tf.summaries.dates import PERIODS, DateOptions
from senti_tf.summaries.rows.conditions import Condition
from senti_tf.summaries.rows.files import Files
from senti_tf.summaries.rows.times import TimeColumn
from senti_tf.summaries.rows.values import ValueColumn
from senti_tf.tables import names
from senti_tf.tables.table import Table


class Grouping(NamedTuple):
    columns: list[ValueColumn]
    times: TimeColumn  # of the period or, without one, of the texts
    period: str | None


class Columns(NamedTuple):
    """`file`, `language` and `date` need not be in the file, but a column of that name wins."""

    files: Files
    dates: DateOptions
    languages: Callable[[pa.Array], Sequence[str]]  # of texts

    def grouping(self, by: Sequence[str]) -> Grouping:
        """Each of `by` is a COLUMN, a PERIOD of the texts' dates, or COLUMN:PERIOD."""
        columns, dated = {}, []
        for asked in [*filter(None, [self.files.tables[0].question_column]), *by]:
            head, _, period = ("", "", "") if self._has(asked) else asked.rpartition(":")
            if (period := period.strip().lower()) in PERIODS:
                dated.append((head, period))
            elif head and self._has(head):
                periods = ", ".join(PERIODS)
                raise UserError(f'--by: unknown period "{period}". Use one of {periods}.')
            elif self._holds_dates(column := self._values(asked, "by")):
                dated.append((asked, "day"))
            else:
                columns[column.name] = column
        if len(dated) > 1:
            raise UserError(
                "--by names more than one period. Give one; for a column's weeks, write "
                f'--by="{dated[0][0] or "COLUMN"}:week".'
            )
        asked, chosen = dated[0] if dated else ("", None)
        return Grouping(list(columns.values()), self._times(asked, "by"), chosen)

    def tested_by(self, condition: Condition) -> ValueColumn | TimeColumn:
        asked, flag = condition.column, condition.written[2:].partition("=")[0]
        if not asked or (asked.lower() == "date" and not self._has(asked)):
            return self._times("", flag)
        column = self._values(asked, flag)
        return self._times(asked, flag) if self._holds_dates(column) else column

    def _has(self, asked: str) -> bool:
        return names.plain(asked) in map(names.plain, self.files.tables[0].schema.names)

    def _holds_dates(self, column: ValueColumn) -> bool:
        first = self.files.tables[0]
        return column.name in first.schema.names and bool(date_columns(first, [column.name]))

    def _times(self, asked: str, flag: str) -> TimeColumn:
        find = functools.partial(Table.column, asked=asked, flag=flag) if asked else find_dates
        return TimeColumn(find, self.dates)

    def _values(self, asked: str, flag: str) -> ValueColumn:
        if asked.lower() == "file" and not self._has(asked):
            named = self.files.short_names()
            return ValueColumn("file", lambda table, batch: pa.array([named[table]] * len(batch)))
        if asked.lower() == "language" and not self._has(asked):
            return ValueColumn(
                "language", lambda _, batch: pa.array(self.languages(batch.texts.fill_null("")))
            )
        found = {table: table.column(asked, flag) for table in self.files.tables}
        return ValueColumn(found[self.files.tables[0]], lambda t, batch: batch.cells[found[t]])
