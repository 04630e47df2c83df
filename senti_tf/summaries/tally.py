"""Counts answered rows by topic and place. Memory grows with the groups, not the rows."""

import collections
import itertools
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from senti_tf.summaries.answers import Answered
from senti_tf.summaries.breakdown import Cells
from senti_tf.summaries.estimates import Floats
from senti_tf.summaries.places import Places
from senti_tf.tables.cells import as_strings
from senti_tf.tables.table import Batch

_SURE = 0.7  # A question about a refund leans negative, but seldom as far as a complaint does.


class Tally:
    """A cell is one place, toward one topic. `adjust` gives the probabilities that are summed."""

    def __init__(
        self, class_count: int, by_topic: bool, adjust: Callable[[Floats], Floats] | None
    ) -> None:
        self._by_topic, self._adjust = by_topic, adjust
        self._numbers: dict[tuple[str, int], int] = collections.defaultdict(
            itertools.count().__next__
        )
        self._sure = np.zeros((0, class_count), np.int64)
        self._counts = np.zeros((0, class_count), np.int64)
        self._expected = np.zeros((0, class_count))
        self.little_known = self.truncated = self.withheld = 0

    def cells_of(self, batch: Batch) -> NDArray[np.int64]:
        has_topics = self._by_topic and batch.topics
        topics = as_strings(batch.topics) if has_topics else [""] * len(batch)
        keys = zip(topics, Places.of(batch).tolist(), strict=True)
        cells = np.fromiter(map(self._numbers.__getitem__, keys), np.int64, len(batch))
        if len(self._numbers) > len(self._counts):
            more = (0, len(self._numbers)), (0, 0)
            self._counts, self._expected = np.pad(self._counts, more), np.pad(self._expected, more)
            self._sure = np.pad(self._sure, more)
        return cells

    def add(self, answered: Answered) -> NDArray[np.int64]:
        """Returns each row's cell."""
        cells, probabilities = self.cells_of(answered.batch), answered.probabilities.astype(float)
        np.add.at(self._counts, (cells, answered.labels), 1)
        np.add.at(self._sure, (cells, answered.labels), probabilities.max(1) >= _SURE)
        expected = self._adjust(probabilities) if self._adjust else probabilities
        for total, column in zip(self._expected.T, expected.T, strict=True):
            np.add.at(total, cells, column)
        self.little_known += int(answered.little_known.sum())
        self.truncated += int(answered.truncated.sum())
        self.withheld += answered.withheld
        return cells

    def cells(self, places: Places) -> Cells:
        listed, size = places.listed(), len(self._numbers)
        series = [
            (topic, *listed[place][0]) if self._by_topic else listed[place][0]
            for topic, place in self._numbers
        ]
        starts = [listed[place][1] for _, place in self._numbers]
        return Cells(series, starts, self._counts[:size], self._expected[:size], self._sure[:size])
