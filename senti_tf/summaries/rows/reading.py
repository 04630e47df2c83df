"""Reads the files. Whatever is wrong with them shows before any text is scored."""

import dataclasses
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from senti_tf.errors import UserError
from senti_tf.summaries.rows.columns import Columns, Grouping
from senti_tf.summaries.rows.conditions import Condition
from senti_tf.summaries.rows.texts import Texts
from senti_tf.tables.table import Table

_SPLIT_SIDES = ("before", "after")


@dataclasses.dataclass(frozen=True)
class Rows:
    """Each array has a value for every row of the files."""

    groups: pd.DataFrame  # a categorical column for each grouping column
    times: pd.Categorical | None
    split: pd.Categorical | None
    is_picked: NDArray[np.bool_]
    texts: Texts
    not_picked: Counter[str]  # by reason
    date_problem: str  # why there are no times, though they were wanted
    notes: list[str]


def read_rows(
    columns: Columns,
    grouping: Grouping,
    where: Sequence[Condition],
    split: Condition | None,
    wants_times: bool,
    kept_columns: Mapping[Table, list[str]],
) -> Rows:
    """Bad dates stop a summary by period. Where they would only serve a trend, it goes without."""
    tested = {test: columns.tested_by(test) for test in filter(None, [*where, split])}
    wants_times |= grouping.period is not None
    collected = [*grouping.columns, *tested.values(), *[grouping.times] * wants_times]
    texts = Texts()
    for table, batch in columns.files.batches():
        texts.add(table, batch, kept_columns[table])
        for column in collected:
            column.add(table, batch)
    if not (count := texts.count):
        raise UserError(f"{columns.files.name}: there are no rows. Name a file that has some.")

    groups = pd.DataFrame({c.name: c.finish() for c in grouping.columns}, pd.RangeIndex(count))
    notes = [note for column in grouping.columns for note in column.notes]
    times, date_problem = None, ""
    if wants_times:
        try:
            times = grouping.times.finish()
            weeks = "; a week is named for its Monday" if grouping.period == "week" else ""
            notes.append(f'Dates are from column "{min(grouping.times.names.values())}"{weeks}.')
        except UserError as error:
            if grouping.period or any(columns.dates):
                raise
            date_problem = str(error)
    cells = {test: column.finish() for test, column in tested.items()}
    has_dates = any(isinstance(c.categories, pd.DatetimeIndex) for c in cells.values())
    if any(columns.dates) and not (wants_times or has_dates):
        raise UserError("--date_order and --timezone need --by=PERIOD or --report. Add one.")

    is_picked, not_picked = np.ones(count, bool), Counter[str]()
    for test in where:
        if not (is_kept := is_picked & test.holds(cells[test])).any():
            others = "" if is_picked.all() else " among those that the --where before it picks"
            raise test.unmet(f"no row matches{others}", cells[test][is_picked])
        not_picked[f"not picked by {test.written}"] += int((is_picked & ~is_kept).sum())
        is_picked = is_kept
    sides = _sides(split, cells[split], is_picked) if split else None
    if sides is not None:
        not_picked["no value to split by"] += int((is_picked & sides.isna()).sum())
        is_picked &= ~sides.isna()
    return Rows(groups, times, sides, is_picked, texts, +not_picked, date_problem, notes)


def _sides(split: Condition, cells: pd.Categorical, is_picked: NDArray[np.bool_]) -> pd.Categorical:
    sides = [split._replace(comparison="<").holds(cells), split.holds(cells)]
    for name, is_there in zip(_SPLIT_SIDES, sides, strict=True):
        if not (is_there & is_picked).any():
            raise split.unmet(f"no row comes {name} it", cells[is_picked])
    return pd.Categorical.from_codes(np.select(sides, [0, 1], -1), _SPLIT_SIDES)
