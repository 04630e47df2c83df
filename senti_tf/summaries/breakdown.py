"""A finished tally, whose cells can be grouped by any period at or above their own."""

import dataclasses
import functools
from collections.abc import Sequence
from datetime import datetime

import numpy as np

from senti_tf.evaluation.metrics import Counts
from senti_tf.summaries.dates import PERIODS, period_name
from senti_tf.summaries.estimates import Estimator, Floats, Groups
from senti_tf.summaries.places import Series
from senti_tf.summaries.posts import Posts
from senti_tf.summaries.shares import Shares
from senti_tf.tables.labels import sort_key
from senti_tf.tables.results import added_names

_ROWS_A_PERIOD, _MOST_PERIODS, _FEW_DAYS = 20, 400, 3


@dataclasses.dataclass(frozen=True, eq=False)
class Cells:
    series: list[Series]  # the topic, if there is one, comes first
    starts: list[datetime | None]
    counts: Counts  # [cells, classes]
    expected: Floats
    sure: Counts  # those of `counts` that the model has little doubt of
    _grouped: dict[tuple[str | None, int | None], Groups] = dataclasses.field(default_factory=dict)

    def fitting_period(self, series: Series | None = None) -> str:
        """The shortest in which the rows, or those of one series, are enough to mean something."""
        cells = zip(self.series, self.starts, self.counts.sum(1).tolist(), strict=True)
        dated = [(start, rows) for own, start, rows in cells if start and series in (None, own)]
        starts, rows = {start for start, _ in dated}, sum(rows for _, rows in dated)
        counts = {name: len({*map(period.start, starts)}) for name, period in PERIODS.items()}
        if counts["day"] >= _FEW_DAYS:  # Hours would mostly show the rhythm of a day.
            del counts["hour"]
        several = [name for name, count in counts.items() if count > 1] or ["day"]
        most = min(_MOST_PERIODS, rows / _ROWS_A_PERIOD)
        return next((name for name in several if counts[name] <= most), several[-1])

    def groups(self, period: str | None, values: int | None = None) -> Groups:
        """By the first `values` of each series, then the period. In order of name and date."""
        if (period, values) not in self._grouped:
            self._grouped[period, values] = self._group(period, values)
        return self._grouped[period, values]

    def _group(self, period: str | None, values: int | None) -> Groups:
        @functools.cache
        def dated(start: datetime | None) -> Series:
            if not period:
                return ()
            return (period_name(PERIODS[period].start(start), period) if start else "",)

        own = [s[:values] + dated(t) for s, t in zip(self.series, self.starts, strict=True)]
        order = functools.cache(lambda value: (not value, sort_key(value.casefold()), value))
        keys = sorted(set(own), key=lambda key: tuple(map(order, key)))
        numbers = {key: number for number, key in enumerate(keys)}
        of_cell = np.fromiter(map(numbers.__getitem__, own), np.int64, len(own))
        counts = np.zeros((len(keys), self.counts.shape[1]), np.int64)
        expected = np.zeros(counts.shape)
        np.add.at(counts, of_cell, self.counts)
        np.add.at(expected, of_cell, self.expected)
        return Groups(keys, of_cell, counts, expected)


@dataclasses.dataclass(frozen=True)
class Breakdown:
    by: Sequence[str]  # the names of a Series's values
    classes: list[str]
    cells: Cells
    estimator: Estimator
    posts: Posts

    def shares(self, period: str | None = None, values: int | None = None) -> Shares:
        by = [*self.by[:values], *added_names([period] if period else [], self.by)]
        groups = self.cells.groups(period, values)
        return Shares.of(by, self.classes, groups, self.estimator(groups))
