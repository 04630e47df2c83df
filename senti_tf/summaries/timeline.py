"""The dates of a table's rows, read in one pass. The whole column settles what 03/04/2024 means."""

import contextlib
import re
from collections.abc import Iterator

from senti_tf.errors import UserError
from senti_tf.summaries.date_columns import find_dates
from senti_tf.summaries.dates import DateOptions, Readings, read_date
from senti_tf.summaries.grouping import Grouping
from senti_tf.tables.cells import as_strings
from senti_tf.tables.table import Batch, Table

_CLOCK = re.compile(r"(?<=\d):([0-5]\d)(:[0-5]\d([.,]\d+)?)?")


class Timeline:
    """Bad dates stop a summary by period. Where they only serve a trend, they set `problem`."""

    def __init__(
        self, table: Table, grouping: Grouping, options: DateOptions, for_trend: bool
    ) -> None:
        self._file, self._period, (self._order, self._zone) = table.name, grouping.period, options
        self._column, self.problem = "", ""
        # The place and value of the first date that is only "dmy", only "mdy", "either" or "plain".
        self._first: dict[str, str] = {}
        if self._period or for_trend:
            with self._unless_required():
                self._column = grouping.date_column or find_dates(table)
        elif any(options):
            raise UserError("--date_order and --timezone need --by=PERIOD or --report. Add one.")

    def read(self, batch: Batch) -> list[Readings | None]:
        """None for a cell with no date in it, such as "" or "N/A"."""
        if self._column:
            values = as_strings(batch.cells[self._column])
            first_lines = dict(zip(reversed(values), reversed(batch.lines), strict=True))
            with self._unless_required():
                found = {v: self._read(v, first_lines[v]) for v in dict.fromkeys(values)}
                return [found[value] for value in values]
        return [None] * len(batch)

    def _read(self, value: str, line: int) -> Readings | None:
        if not any(map(str.isdigit, value)):
            return None
        # No time zone is finer than a quarter of an hour, and so the cache answers most rows.
        rounded = _CLOCK.sub(lambda clock: f":{int(clock[1]) // 15 * 15:02}", value, count=1)
        dmy, mdy = readings = read_date(rounded, self._period or "hour", self._zone)
        if not (getattr(readings, self._order) if self._order else any(readings)):
            how = f" in {self._order} order" if self._order else ""
            raise UserError(
                f'{self._file}:{line}: cannot read "{value:.80}" in column "{self._column}" as a '
                f"date{how}. Write it with its year, like 2024-03-31."
            )
        kind = "plain" if dmy == mdy else "either" if dmy and mdy else "dmy" if dmy else "mdy"
        self._first.setdefault(kind, f'{self._file}:{line}: the date "{value}"')
        return readings

    def order(self) -> str | None:
        """The field of Readings to use, or None for no dates. Ask once every batch is read."""
        proven = self._first.keys() & {"dmy", "mdy"}
        with self._unless_required():
            if self._column and not self._first:
                raise UserError(f'Column "{self._column}" holds no dates. Name one that does.')
            if self._column and not self._order and len(proven) == 2:
                raise UserError(
                    f"{self._first['dmy']} has the day first, but {self._first['mdy']} has the "
                    "month first. Write them all one way, like 2024-03-31."
                )
            if self._column and not (self._order or proven) and "either" in self._first:
                raise UserError(
                    f"{self._first['either']} is ambiguous, and no other shows whether the day "
                    "or the month comes first. Pass --date_order=dmy or mdy."
                )
        return self._order or min(proven, default="dmy") if self._column else None

    def notes(self) -> Iterator[str]:
        if self._column:
            weeks = "; a week is named for its Monday" if self._period == "week" else ""
            yield f'Dates are from column "{self._column}"{weeks}.'

    @contextlib.contextmanager
    def _unless_required(self) -> Iterator[None]:
        try:
            yield
        except UserError as error:
            if self._period:
                raise
            self._column, self.problem = "", str(error)
