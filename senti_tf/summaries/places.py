"""Gives each row a place: its values in the grouping columns, and its date."""

import collections
import dataclasses
import functools
import itertools
import re
import unicodedata
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from senti_tf.summaries.dates import PERIODS
from senti_tf.summaries.timeline import Timeline
from senti_tf.tables.cells import as_strings
from senti_tf.tables.table import Batch, Table

Series = tuple[str, ...]  # a value for each grouping column other than the date

_COLUMN = "\0place"
_ID_NAME = re.compile(r"(?i:(^|[\W_])(g?u*id|key|token|hash|url|uri|link)s?$)|[a-z]I[dD]s?$")
# A link, or one word with digits or capitals where no name has them.
_ID = re.compile(r"\w+://|(?!.*\s)(?=.*\d[A-Za-z]|(?=.*\d).*[a-z][A-Z]|(.*[a-z][A-Z]){2})")
_IDS_TO_JUDGE = 200


class Places:
    def __init__(self, table: Table, columns: Sequence[str], timeline: Timeline) -> None:
        self.columns, self.timeline = columns, timeline
        head = next(iter(table)).cells
        self._keeps_case = {name: _holds_ids(name, as_strings(head[name])) for name in columns}
        self._numbers: dict[tuple[Any, ...], int] = collections.defaultdict(
            itertools.count().__next__
        )
        self._coarse: NDArray[np.int64] | None = None
        self._first_spellings: dict[tuple[str, str], str] = {}
        # By column, first spelling and spelling.
        self._uses: collections.Counter[tuple[str, str, str]] = collections.Counter()

    def add(self, batch: Batch) -> Batch:
        """The batch with its rows' places, which go along when rows are taken from it."""
        columns = [self._evened(name, as_strings(batch.cells[name])) for name in self.columns]
        places = zip(*columns, self.timeline.read(batch), strict=True)
        numbers = np.fromiter(map(self._numbers.__getitem__, places), np.int64, len(batch))
        column = pa.array(numbers if self._coarse is None else self._coarse[numbers])
        return dataclasses.replace(batch, cells=batch.cells.append_column(_COLUMN, column))

    def coarsen(self, period: str) -> None:
        """After a whole pass, merges a day's hours unless `period` needs them, to save memory."""
        start_of = PERIODS["hour" if period == "hour" else "day"].start
        first: dict[tuple[Series, datetime | None], int] = {}
        places = ((series, start and start_of(start)) for series, start in self.listed())
        self._coarse = np.array([first.setdefault(place, i) for i, place in enumerate(places)])

    @staticmethod
    def of(batch: Batch) -> NDArray[np.int64]:
        return batch.cells[_COLUMN].to_numpy()

    def listed(self) -> list[tuple[Series, datetime | None]]:
        """Each place's values and the start of its period. Ask once every batch is added."""
        order, names = self.timeline.order(), self._names
        return [
            (
                tuple(names.get(key, key[1]) for key in zip(self.columns, values, strict=True)),
                getattr(readings, order) if readings and order else None,
            )
            for *values, readings in self._numbers
        ]

    @property
    def merged(self) -> tuple[str, str] | None:
        """An example of a spelling that counts as another."""
        pairs = ((used, self._names[column, first]) for column, first, used in self._uses)
        return next(((used, name) for used, name in pairs if used != name), None)

    @functools.cached_property
    def _names(self) -> dict[tuple[str, str], str]:
        """A group is named by its commonest spelling, not by a slip in its first row."""
        rarest_first = reversed(self._uses.most_common())
        return {(column, first): used for (column, first, used), _ in rarest_first}

    def _evened(self, column: str, values: list[str]) -> list[str]:
        """Names that differ only in case, spacing or Unicode form take the first spelling."""
        if self._keeps_case[column]:
            return values
        spellings = {}
        for value, count in collections.Counter(values).items():
            plain = " ".join(unicodedata.normalize("NFKC", value).casefold().split())
            spellings[value] = self._first_spellings.setdefault((column, plain), value)
            self._uses[column, spellings[value], value] += count
        return [spellings[value] for value in values]


def _holds_ids(name: str, values: list[str]) -> bool:
    distinct = list(filter(None, dict.fromkeys(values)))[:_IDS_TO_JUDGE]
    ids = sum(_ID.match(value[:40]) is not None for value in distinct)
    return bool(_ID_NAME.search(name)) or ids > len(distinct) / 2
