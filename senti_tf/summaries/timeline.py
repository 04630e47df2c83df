"""The dates of a table's rows."""

import contextlib
from collections.abc import Iterator

from senti_tf.errors import UserError
from senti_tf.summaries.dates import DateColumn, DateOptions, Readings
from senti_tf.summaries.grouping import Grouping, find_dates
from senti_tf.tables.cells import as_strings
from senti_tf.tables.table import Batch, Table


class Timeline:
    """Bad dates stop a summary by period. Where they only serve a trend, they set `problem`."""

    def __init__(
        self, table: Table, grouping: Grouping, options: DateOptions, for_trend: bool
    ) -> None:
        self._file, self._is_required = table.name, grouping.period is not None
        self._column: DateColumn | None = None
        self.problem = ""
        if self._is_required or for_trend:
            with self._unless_required():
                name = grouping.date_column or find_dates(table)
                self._column = DateColumn(name, grouping.period or "hour", options)

    def read(self, batch: Batch) -> list[Readings | None]:
        if column := self._column:
            values = as_strings(batch.cells[column.name])

            def place() -> str:
                return f"{self._file}:{batch.lines[values.index(value)]}"

            readings = dict.fromkeys(values)
            with self._unless_required():
                for value in readings:
                    readings[value] = column.read(value, place)
                return [readings[value] for value in values]
        return [None] * len(batch)

    def order(self) -> str | None:
        """The field of Readings to use, or None for no dates. Ask once every batch is read."""
        with self._unless_required():
            return self._column.order() if self._column else None
        return None

    def notes(self) -> Iterator[str]:
        if self._column:
            weeks = "; a week is named for its Monday" if self._column.period == "week" else ""
            yield f'Dates are from column "{self._column.name}"{weeks}.'

    @contextlib.contextmanager
    def _unless_required(self) -> Iterator[None]:
        try:
            yield
        except UserError as error:
            if self._is_required:
                raise
            self._column, self.problem = None, str(error)
