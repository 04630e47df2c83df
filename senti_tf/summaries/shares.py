"""The table that a summary gives: a row of figures for each group."""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from senti_tf.inference.class_scores import class_numbers, class_scores
from senti_tf.summaries.answers.table import FEW_ROWS, Answers, group_numbers
from senti_tf.summaries.dates import PERIODS
from senti_tf.summaries.statistics import intervals
from senti_tf.summaries.statistics.correction import corrected_shares, parents, sum_by
from senti_tf.summaries.statistics.g_test import Floats, Indices
from senti_tf.tables.scored import ScoredBatch
from senti_tf.tables.table import Batch

Figures = dict[str, NDArray[Any]]
Key = tuple[str, ...]  # a value for each grouping column; "" where the rows have none
_CHART_POINTS = 120


class Shares(NamedTuple):
    by: list[str]
    classes: list[str]
    groups: list[Key]
    figures: Figures  # by the name of the column, a value for each group

    def record(self, row: int) -> dict[str, Any]:
        """A group's figures, with its values under "group"."""
        return {name: v[row] for name, v in self.figures.items()} | {"group": self.groups[row]}

    def as_batch(self) -> ScoredBatch:
        """The groups as cells and their figures as results, which every writer takes."""
        columns = [[group[i] for group in self.groups] for i in range(len(self.by))]
        cells = pa.table([pa.array(values, pa.string()) for values in columns], self.by)
        rows = range(1, len(self.groups) + 1)
        figures = {
            name: pa.array(v, pa.string() if v.dtype.kind in "OU" else None, from_pandas=True)
            for name, v in self.figures.items()
        }
        return ScoredBatch(Batch(cells, pa.nulls(len(rows)), None, rows), pa.table(figures))


class Part(NamedTuple):
    """Some of a tally's groups together."""

    rows: int
    left_out: int
    shares: Floats  # [sides]


class Tally:
    """The answers summed by `keys`. A group all of whose rows were left out is not listed."""

    def __init__(self, answers: Answers, keys: pd.DataFrame) -> None:
        self.answers, self.by = answers, list(keys)
        numbers = group_numbers(keys)
        is_listed = np.bincount(numbers, answers.is_counted) > 0
        self.of_row = np.where(is_listed, np.cumsum(is_listed) - 1, -1).astype(np.int32)[numbers]
        any_row = np.zeros(len(is_listed), int)
        any_row[numbers] = np.arange(len(numbers))
        self.keys: list[Key] = list(map(tuple, keys.take(any_row[is_listed]).to_numpy(object)))
        self.counts = self._by_class(None)
        self.rows = self.counts.sum(1)
        self.left_out = self.sum(~answers.is_counted).astype(int)

    def sum(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.of_row + 1, values, len(self.keys) + 1)[1:]

    def _by_class(self, weights: Floats | None) -> np.ndarray:
        labels, width = self.answers["label"], len(self.answers.classes) + 1
        cells = (self.of_row + 1).astype(int) * width + labels + 1
        return np.bincount(cells, weights, (len(self.keys) + 1) * width).reshape(-1, width)[1:, 1:]

    @functools.cached_property
    def distinct(self) -> Floats:
        """[groups, sides], with copies counted once: what the tests go by."""
        return self.answers.sides.sum(self._by_class(self.answers["weight"]))

    @functools.cached_property
    def probabilities(self) -> Floats:
        """[groups, classes], summed."""
        return np.transpose([self.sum(self.answers[f"p_{name}"]) for name in self.answers.classes])

    @functools.cached_property
    def estimate(self) -> intervals.Estimate:
        answers, correction = self.answers, self.answers.correction
        if answers.are_labels or not self.keys:
            return intervals.wilson(self.counts)
        margins = self.sum(answers["margin"] * answers.is_counted) / self.rows
        wide = intervals.with_model_error(self.counts, self.probabilities, margins)
        if not correction:
            return wide
        sampled = np.flatnonzero(answers["labelled"] >= 0)
        members = answers["labelled"][sampled], self.of_row[sampled]
        found = corrected_shares(
            self.keys, self.probabilities, correction.residuals, members, correction.is_truth
        )
        if correction.doubts:
            low, high = np.minimum(found.low, wide.low), np.maximum(found.high, wide.high)
            return found._replace(low=low, high=high)
        return found

    @functools.cached_property
    def shares(self) -> Floats:
        """[groups, sides], as the table has them: a labelled sample may have corrected them."""
        return self.answers.sides.sum(self.estimate.share)

    @functools.cached_property
    def parent(self) -> Indices:
        """Each group's, as a number. That of a brand's week is the brand."""
        return parents(self.keys)[0]

    def rest(self, values: np.ndarray) -> Floats:
        """For each group, the sum of `values` [groups, ...] over its parent's other ones."""
        return sum_by(self.parent, values, len(values))[self.parent] - values

    def part(self, groups: Sequence[int] | Indices) -> Part:
        rows = self.rows[groups]
        shares = rows @ self.shares[groups] / rows.sum()
        return Part(int(rows.sum()), int(self.left_out[groups].sum()), shares)

    def named(self, group: int, columns: int | None = None) -> dict[str, str]:
        return dict(zip(self.by[:columns], self.keys[group], strict=False))

    def table(self, **more: NDArray[Any]) -> Shares:
        """n, each class's share with its interval, the means, and `more`."""
        classes = self.answers.classes
        figures = {"n": self.rows} | by_class(("share", "low", "high"), classes, self.estimate)
        if {"positive", "negative"} <= set(classes):
            figures["net"] = figures["share_positive"] - figures["share_negative"]
        is_corrected = self.answers.correction is not None
        mix = self.estimate.share if is_corrected else self.probabilities / self.rows[:, None]
        means = {"score": class_scores(classes), "mean": class_numbers(classes)}
        figures |= {name: mix @ values for name, values in means.items() if values}
        figures |= more
        rounded = {n: np.round(v, 6) if v.dtype == float else v for n, v in figures.items()}
        return Shares(self.by, classes, self.keys, rounded)


class Tallies:
    """Keeps each tally of the answers that is asked for, so that all who show it agree."""

    def __init__(self, answers: Answers) -> None:
        self.answers = answers
        self._made = functools.cache(lambda *grouping: Tally(answers, answers.keys(*grouping)))

    def __call__(
        self, period: str | None = None, split: bool = False, groups: bool = True
    ) -> Tally:
        return self._made(period, split, groups and not self.answers.groups.columns.empty)

    def over_time(self, period: str, group: dict[str, str]) -> tuple[Tally, dict[str, int]]:
        """With its number for each of the group's periods. An empty group is the whole file."""
        tally, values = self(period, groups=bool(group)), tuple(group.values())
        own = [(key[-1], n) for n, key in enumerate(tally.keys) if key[-1] and key[:-1] == values]
        return tally, dict(own)

    def chart_period(self, group: dict[str, str], asked: str | None) -> str | None:
        """`asked`, or the shortest in which most of the group's periods have enough rows."""
        if not (chosen := self.answers.fitting_period(asked)) or chosen == asked:
            return chosen
        for period in list(PERIODS)[list(PERIODS).index(chosen) :]:
            tally, numbers = self.over_time(period, group)
            if len(rows := tally.rows[list(numbers.values())]) < 2:
                break
            chosen = period
            if len(rows) <= _CHART_POINTS and np.quantile(rows, 0.25) >= FEW_ROWS:
                break
        return chosen


def by_class(parts: Sequence[str], classes: list[str], estimate: intervals.Estimate) -> Figures:
    """The columns <part>_<class>, where `parts` name the estimate's three."""
    return {
        f"{part}_{name}": values[:, column]
        for column, name in enumerate(classes)
        for part, values in zip(parts, estimate, strict=True)
    }
