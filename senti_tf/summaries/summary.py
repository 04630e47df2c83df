"""What `summarize` returns."""

from __future__ import annotations

import dataclasses
import functools
from collections import Counter
from datetime import datetime
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from senti_tf.summaries.dates import PERIODS, period_name
from senti_tf.summaries.shares import Shares
from senti_tf.tables.labels import sort_key
from senti_tf.tables.scored import added_names

if TYPE_CHECKING:
    import pandas as pd

Series = tuple[str, ...]  # a value for each grouping column other than the date


class Post(NamedTuple):
    text: str
    label: int
    confidence: float


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Summary:
    source: str
    classes: list[str]
    by: list[str]  # the names of a Series's values
    period: str | None  # the one asked for
    counts: Counter[tuple[Series, datetime | None, int]]  # by series, start of period and class
    notes: list[str]  # what a reader must know about which rows were counted

    @functools.cached_property
    def shares(self) -> Shares:
        return self.shares_by(self.period)

    def shares_by(self, period: str | None) -> Shares:
        """Groups in order of name and then date. With no period, the dates are pooled."""

        @functools.cache
        def dated(start: datetime | None) -> Series:
            if not period:
                return ()
            return (period_name(PERIODS[period].start(start), period) if start else "",)

        totals: dict[Series, list[int]] = {}
        for (series, start, label), count in self.counts.items():
            totals.setdefault(series + dated(start), [0] * len(self.classes))[label] += count
        order = functools.cache(lambda value: (not value, sort_key(value.casefold()), value))
        groups = sorted(totals, key=lambda group: tuple(map(order, group)))
        counts = np.array([totals[group] for group in groups], np.int64)
        by = self.by + added_names([period] if period else [], self.by)
        return Shares(by, self.classes, groups, counts.reshape(-1, len(self.classes)))

    def to_pandas(self) -> pd.DataFrame:
        """A row per group: n, share_<class> from low_<class> to high_<class>, and net."""
        return self.shares.as_batch().joined().to_pandas()

    def to_dict(self) -> dict[str, Any]:
        """What `senti-tf summarize --json` prints. `groups` has the rows of `to_pandas`."""
        return {
            "n": self.counts.total(),
            "classes": self.classes,
            "by": self.shares.by,
            "groups": self.shares.as_batch().joined().to_pylist(),
            "notes": self.notes,
        }

    def __repr__(self) -> str:
        shares = self.shares
        return f"Summary(n={self.counts.total()}, by={shares.by}, groups={len(shares.groups)})"
