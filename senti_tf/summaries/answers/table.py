"""The one table of answers, and the sides that its classes take."""

import dataclasses
import functools
from collections import Counter
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from senti_tf.inference.class_scores import class_numbers, class_scores
from senti_tf.summaries.dates import PERIODS, period_name
from senti_tf.summaries.statistics.g_test import Floats, Indices
from senti_tf.tables.results import added_names

LARGEST_GROUPS = 30  # are followed one by one. The others count as one stratum.
FEW_ROWS = 15  # A group or a period with fewer is not shown as if it were a result.
_ROWS_A_PERIOD, MOST_PERIODS, _FEW_DAYS = 20, 400, 3


class Sides(NamedTuple):
    """What findings speak of: the classes themselves, but "1 or 2", "3" and "4 or 5" for stars."""

    names: list[str]
    of_class: Indices
    low: int | None  # the side that complains
    high: int | None

    @classmethod
    def of(cls, classes: list[str]) -> Self:
        scores = class_scores(classes)
        if scores is None:
            place = {name: number for number, name in enumerate(classes)}.get
            return cls(classes, np.arange(len(classes)), place("negative"), place("positive"))
        signs, of_class = np.unique(np.sign(scores), return_inverse=True)
        names = []
        for side in range(len(signs)):
            own = [classes[i] for i in np.argsort(scores) if of_class[i] == side]
            is_range = len(own) > 2 and class_numbers(own)
            names.append(f"{own[0]} to {own[-1]}" if is_range else " or ".join(own))
        return cls(names, of_class, 0, len(names) - 1)

    @property
    def main(self) -> int:
        """The side that is spoken of where none stands out."""
        return self.low or 0

    def sum(self, by_class: Floats) -> Floats:
        """From [..., classes] to [..., sides]."""
        return by_class @ np.eye(len(self.names))[self.of_class]

    def direction(self, side: int, has_risen: bool) -> str:
        if side in (self.low, self.high):
            return "worse" if (side == self.low) == has_risen else "better"
        return "up" if has_risen else "down"

    def clearest(self, z: Floats) -> Indices:
        """The side that best describes each row of `z` [..., sides].

        Shares move together. Of near equals, "more negative" says more than "less positive", and
        either says more than a change in neutral.
        """
        is_middle = [self.low is not None and i not in self[2:] for i in range(len(self.names))]
        return (np.abs(z) * np.where(z > 0, 1.25, 1) * np.where(is_middle, 0.7, 1)).argmax(-1)


class Correction(NamedTuple):
    """What a labelled sample showed."""

    residuals: Floats  # [labelled rows, classes]: the label less the recalibrated probability
    is_truth: bool  # false where the labels are of whole posts, but the answers toward topics
    doubts: list[str]  # signs that it was not drawn at random
    left_out: Counter[str]  # the sample's rows that are not used, by reason


@dataclasses.dataclass(frozen=True, eq=False)
class Answers:
    """A row for each picked row of the files or, toward topics, for each mention.

    Column of `rows`
    row        its number in the files, under which `Texts` has it
    label      the index of its class, or -1 if it is left out
    reason     why it is left out
    p_<class>  its probabilities
    language   its ISO 639-1 code, or ""
    margin     how far the model's shares may be off in its language
    time       the start of its hour
    split      "before" or "after"
    weight     1 over the number of its copies, so that they count once in a test
    labelled   its index in `Correction.residuals`, or -1
    """

    classes: list[str]
    rows: pd.DataFrame
    groups: pd.DataFrame  # under the user's names; the topic, if there is one, comes first
    are_labels: bool
    are_mentions: bool = False  # Then a row can be in several groups, whose sum means nothing.
    correction: Correction | None = None

    def __getitem__(self, column: str) -> np.ndarray:
        return self.rows[column].to_numpy()

    def assign(self, **columns: np.ndarray) -> Self:
        return dataclasses.replace(self, rows=self.rows.assign(**columns))

    @functools.cached_property
    def is_counted(self) -> np.ndarray:
        return self["label"] >= 0

    @functools.cached_property
    def sides(self) -> Sides:
        return Sides.of(self.classes)

    @functools.cached_property
    def side(self) -> Indices:
        """Each row's, or -1."""
        return np.r_[self.sides.of_class, -1].astype(np.int16)[self["label"]]

    @functools.cached_property
    def group(self) -> Indices:
        """Each row's, numbered from the largest down."""
        numbers = group_numbers(self.groups)
        sizes = np.bincount(numbers, self.is_counted)
        return np.argsort(-sizes, kind="stable").argsort().astype(np.int32)[numbers]

    @functools.cached_property
    def stratum(self) -> Indices:
        return np.minimum(self.group, LARGEST_GROUPS).astype(np.int16)

    @functools.cached_property
    def largest_groups(self) -> list[dict[str, str]]:
        """Their values by column, in the order of their numbers. Empty if there is only one."""
        firsts = np.unique(self.stratum[self.is_counted], return_index=True)[1]
        found = self.groups.iloc[np.flatnonzero(self.is_counted)[firsts]].to_dict("records")
        return found[:LARGEST_GROUPS] if len(found) > 1 or self.are_mentions else []

    def scopes(self, level: float) -> list[tuple[dict[str, str], list[int], float]]:
        """The whole file and each of its largest groups, with their strata and share of `level`."""
        groups = self.largest_groups
        whole = dict[str, str](), list(range(self.stratum.max() + 1)), level / (2 if groups else 1)
        each = [(group, [n], level / 2 / len(groups)) for n, group in enumerate(groups)]
        return each if self.are_mentions else [whole, *each]

    def keys(
        self, period: str | None = None, split: bool = False, groups: bool = True
    ) -> pd.DataFrame:
        """The columns to group by."""
        added = {"split": self.rows["split"]} if split and "split" in self.rows else {}
        added |= {period: self.periods(period)} if period else {}
        names = added_names(list(added), self.groups.columns)
        keys = self.groups if groups else self.groups[[]]
        return keys.assign(**dict(zip(names, added.values(), strict=True)))

    def periods(self, period: str) -> pd.Categorical:
        """Each row's, by name, and "" where it has no date."""
        hours = self.rows["time"].array
        starts, of_hour = np.unique(self._starts(period), return_inverse=True)
        names = [period_name(start, period) for start in pd.DatetimeIndex(starts)]
        codes = np.r_[of_hour, len(names)].astype(np.int32)[hours.codes]
        return pd.Categorical.from_codes(codes, pd.Index([*names, ""], dtype=object))

    def fitting_period(self, asked: str | None = None) -> str | None:
        """`asked`, or the shortest in which the rows mean something. None if they span only one."""
        if "time" not in self.rows:
            return None
        counts = {name: self._starts(name).nunique() for name in PERIODS}
        if asked and counts[asked] <= MOST_PERIODS:
            return asked if counts[asked] > 1 else None
        if counts["day"] >= _FEW_DAYS:  # Hours would mostly show the rhythm of a day.
            del counts["hour"]
        most = min(MOST_PERIODS, self.is_counted.sum() / _ROWS_A_PERIOD)
        several = [name for name, count in counts.items() if count > 1]
        return next((name for name in several if counts[name] <= most), [None, *several][-1])

    def _starts(self, period: str) -> pd.DatetimeIndex:
        return self.rows["time"].cat.categories.to_period(PERIODS[period].frequency).start_time


def group_numbers(keys: pd.DataFrame) -> Indices:
    """Each row's group, numbered in the order of the keys' categories."""
    if keys.columns.empty:
        return np.zeros(len(keys), int)
    return keys.groupby(list(keys), observed=True).ngroup().to_numpy()
