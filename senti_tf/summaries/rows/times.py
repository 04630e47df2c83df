"""Collects a column's dates, to the hour. The whole column settles what 03/04/2024 means."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from senti_tf.errors import UserError
from senti_tf.summaries.dates import RELATIVE, DateOptions, Readings, read_date, why_unreadable
from senti_tf.tables.cells import as_trimmed
from senti_tf.tables.table import Batch, Table

_CLOCK = re.compile(r"(?<=\d):([0-5]\d)(:[0-5]\d([.,]\d+)?)?")
_NO_DATE = Readings(None, None)


class TimeColumn:
    """A bad date does not stop the reading: `finish` raises it, and a caller may do without."""

    def __init__(self, find: Callable[[Table], str], options: DateOptions) -> None:
        self._find, (self._order, self._zone) = find, options
        self.names: dict[Table, str] = {}
        self._problem: UserError | None = None
        self._codes = {_NO_DATE: 0}
        self._parts: list[np.ndarray] = []
        # The place and value of the first date that is only "dmy", only "mdy", or "either".
        self._first: dict[str, str] = {}

    def add(self, table: Table, batch: Batch) -> None:
        if self._problem:
            return
        try:
            if table not in self.names:
                self.names[table] = self._find(table)
            cells = as_trimmed(batch.cells[self.names[table]]).dictionary_encode()
            indices = cells.indices.to_numpy()
            firsts = np.unique(indices, return_index=True)[1].tolist()
            pairs = zip(cells.dictionary.to_pylist(), firsts, strict=True)
            codes = [self._code(value, table, batch.lines[row]) for value, row in pairs]
            self._parts.append(np.array(codes, np.int32)[indices])
        except UserError as error:
            self._problem = error

    def _code(self, value: str, table: Table, line: int) -> int:
        if not any(map(str.isdigit, value)) and not RELATIVE.search(value):  # such as "" or "N/A"
            return 0
        # No time zone is finer than a quarter of an hour, and so the cache answers most rows.
        rounded = _CLOCK.sub(lambda clock: f":{int(clock[1]) // 15 * 15:02}", value, count=1)
        dmy, mdy = readings = read_date(rounded, "hour", self._zone)
        if not (getattr(readings, self._order) if self._order else any(readings)):
            how = f" in {self._order} order" if self._order else ""
            raise UserError(
                f'{table.name}:{line}: cannot read "{value:.80}" in column "{self.names[table]}" '
                f"as a date{how}. {why_unreadable(value)}"
            )
        if dmy != mdy:
            kind = "either" if dmy and mdy else "dmy" if dmy else "mdy"
            self._first.setdefault(kind, f'{table.name}:{line}: the date "{value}"')
        return self._codes.setdefault(readings, len(self._codes))

    def finish(self) -> pd.Categorical:
        """The start of each row's hour, or NaT."""
        if self._problem:
            raise self._problem
        if len(self._codes) == 1:
            name = next(iter(self.names.values()))
            raise UserError(f'Column "{name}" holds no dates. Name one that does.')
        order = self._order or self._proven_order()
        hours = pd.Categorical([getattr(readings, order) for readings in self._codes])
        return hours.take(np.concatenate(self._parts))

    def _proven_order(self) -> str:
        proven = self._first.keys() & {"dmy", "mdy"}
        if len(proven) == 2:
            raise UserError(
                f"{self._first['dmy']} has the day first, but {self._first['mdy']} has the "
                "month first. Write them all one way, like 2024-03-31."
            )
        if self._first and not proven:
            raise UserError(
                f"{self._first['either']} is ambiguous, and no other shows whether the day "
                "or the month comes first. Pass --date_order=dmy or mdy."
            )
        return min(proven, default="dmy")
