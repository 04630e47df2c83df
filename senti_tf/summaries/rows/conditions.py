"""What `--where` and `--split` ask of a column."""

import operator
import re
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from senti_tf.errors import UserError
from senti_tf.summaries.rows.values import comparable, sort_key

_CONDITION = re.compile(r"(.+?)\s*(!=|<=|>=|==?|<|>)\s*(.*)", re.DOTALL)
_YEAR_FIRST = re.compile(r"\d{4}(-?Q[1-4]|-\d\d?(-\d\d?([T ]\d\d(:00){0,2})?)?)?")
_COMPARISONS = {"=": operator.eq, "<": operator.lt, "<=": operator.le}
_COMPARISONS |= {"!=": operator.ne, ">": operator.gt, ">=": operator.ge}
_VALUES_SHOWN = 20


class Condition(NamedTuple):
    written: str  # the whole flag, for messages
    column: str  # "" for the date of the text
    comparison: str
    value: str

    @classmethod
    def of_where(cls, where: str) -> Self:
        if not (match := _CONDITION.fullmatch(where)):
            raise UserError(f'--where: cannot read "{where}". Write it as brand=Acme or stars<=2.')
        return cls(f"--where={where}", match[1], match[2].replace("==", "="), match[3])

    @classmethod
    def of_split(cls, split: str) -> Self:
        """It holds for the rows that come after."""
        is_date = re.match(r"\d{4}-\d\d-\d\d", split) or ":" not in split
        column, value = ("", split) if is_date else map(str.strip, split.split(":", 1))
        if not value or (is_date and not _YEAR_FIRST.match(value)):
            raise UserError(
                f'--split: cannot read "{split}". Give a date, as in 2024-03-01, or a column and '
                "a value, as in version:9.0.12."
            )
        return cls(f"--split={split}", column, ">=", value)

    def holds(self, cells: pd.Categorical) -> NDArray[np.bool_]:
        """A cell that is empty, or of another kind than the value, passes `!=` alone."""
        values = cells.categories
        sides = self._sides_of_dates(values) if _are_dates(cells) else self._sides(values.tolist())
        return _COMPARISONS[self.comparison](np.r_[sides, np.nan], 0)[cells.codes]

    def _sides_of_dates(self, hours: pd.DatetimeIndex) -> NDArray[np.floating]:
        """A day stands for all its hours, and a month for all its days."""
        if not self.value:
            raise UserError(f"{self.written}: the date is missing. Add one, like 2024-03-01.")
        try:
            period = pd.Period(self.value if _YEAR_FIRST.fullmatch(self.value) else "?")
        except ValueError:
            raise UserError(
                f'{self.written}: cannot read "{self.value}". Give a month, a day or a whole hour, '
                'as in 2024-03, 2024-03-01 or "2024-03-01 14:00".'
            ) from None
        return (hours > period.end_time).astype(float) - (hours < period.start_time)

    def _sides(self, values: list[str]) -> list[float]:
        """-1, 0 or 1 for each value that lies before, at or after ours, and else NaN."""
        key, same_as = sort_key(self.column, [*values, self.value]), comparable(self.column, values)
        ours, has_digits = key(self.value), re.search(r"\d", self.value) is not None

        def side(value: str) -> float:
            if same_as(value) == same_as(self.value):
                return 0
            theirs = key(value)
            if ours is None or theirs is None or (has_digits and not re.search(r"\d", value)):
                return np.nan
            if theirs == ours:  # 5.0 is 5, but two ids that differ in case are two.
                return np.nan if re.search(r"[^\d.,v+-]", value) else 0
            return 1 if theirs > ours else -1

        return list(map(side, values))

    def unmet(self, problem: str, cells: pd.Categorical) -> UserError:
        """Shows what the column holds."""
        values = cells.remove_unused_categories().categories
        if _are_dates(cells):
            held = f"The dates run from {values.min():%Y-%m-%d} to {values.max():%Y-%m-%d}"
        else:
            shown = [f'"{value:.40}"' for value in values]
            if len(shown) > _VALUES_SHOWN:
                shown[_VALUES_SHOWN // 2 : -_VALUES_SHOWN // 2] = ["..."]
            held = f'Column "{self.column}" has {len(values):,} value(s): {", ".join(shown)}'
        return UserError(f"{self.written}: {problem}. {held}.")


def _are_dates(cells: pd.Categorical) -> bool:
    return isinstance(cells.categories, pd.DatetimeIndex)
