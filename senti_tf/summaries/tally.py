"""Counts scored rows by group. Memory grows with the groups, not the rows."""

import functools
import itertools
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from senti_tf.evaluation.strongest import Strongest
from senti_tf.inference.result import LITTLE_KNOWN
from senti_tf.summaries.dates import Readings
from senti_tf.summaries.summary import Post, Series
from senti_tf.tables.cells import as_strings
from senti_tf.tables.scored import ScoredBatch

TYPICAL_POSTS = 3  # for each series and class


class Counted(NamedTuple):
    """What decides whether and where a row counts."""

    columns: Sequence[str]
    by_topic: bool
    only_mentions: bool


class Tally:
    def __init__(self, classes: list[str], counted: Counted, keep_posts: bool) -> None:
        self._classes, self._counted, self._keep_posts = classes, counted, keep_posts
        self._counts: Counter[tuple[Series, Readings | None, int]] = Counter()
        self._posts: defaultdict[tuple[Series, int], Strongest[Post]] = defaultdict(
            functools.partial(Strongest, TYPICAL_POSTS)
        )
        self._first_spellings: dict[tuple[str, str], str] = {}
        self.merged: tuple[str, str] | None = None  # an example of two spellings in one group
        self.no_text = self.little_known = self.truncated = 0

    def add(self, scored: ScoredBatch, dates: Iterable[Readings | None]) -> None:
        self.no_text += scored.batch.texts.null_count
        counts = scored.batch.texts.is_valid()
        if self._counted.only_mentions:
            counts = scored.results["topic_mentioned"].fill_null(False)
        results = scored.results.filter(counts)
        columns = [as_strings(results["topic"])] if self._counted.by_topic else []
        for name in self._counted.columns:
            columns.append(self._evened(name, as_strings(scored.batch.cells[name].filter(counts))))
        series = list(zip(*columns, strict=True)) or [()] * len(results)
        labels = pc.index_in(results["sentiment"], pa.array(self._classes)).to_pylist()
        dates = itertools.compress(dates, counts.to_pylist())
        self._counts.update(zip(series, dates, labels, strict=True))

        is_known = results["known"].to_numpy() >= LITTLE_KNOWN
        self.little_known += int((~is_known).sum())
        self.truncated += int(results["truncated"].to_numpy().sum())
        if self._keep_posts:
            confidences = np.max([results[f"p_{name}"].to_numpy() for name in self._classes], 0)
            texts = scored.batch.texts.filter(counts).to_pylist()
            rows = zip(series, texts, labels, confidences.tolist(), strict=True)
            for group, text, label, confidence in itertools.compress(rows, is_known):
                if confidence > (posts := self._posts[group, label]).floor:
                    posts.add(confidence, text, Post(text, label, confidence))

    def _evened(self, column: str, values: list[str]) -> list[str]:
        """Values that differ only in case, spacing or Unicode form take the first spelling."""
        spellings = {}
        for value in dict.fromkeys(values):
            plain = " ".join(unicodedata.normalize("NFKC", value).casefold().split())
            spellings[value] = self._first_spellings.setdefault((column, plain), value)
            if spellings[value] != value:
                self.merged = self.merged or (value, spellings[value])
        return [spellings[value] for value in values]

    def counts(self, date_order: str | None) -> Counter[tuple[Series, datetime | None, int]]:
        """With no order, the dates are dropped."""
        counts: Counter[tuple[Series, datetime | None, int]] = Counter()
        for (series, readings, label), count in self._counts.items():
            start = getattr(readings, date_order) if readings and date_order else None
            counts[series, start, label] += count
        return counts

    def typical_posts(self, series: Series) -> list[Post]:
        labels = range(len(self._classes))
        return [post for label in labels for post in self._posts[series, label].items()]
