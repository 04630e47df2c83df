"""Typical posts of a group, a theme or some periods, each with its date."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

import numpy as np

from senti_tf.summaries.analysis import Analysis
from senti_tf.summaries.places import Series


class DatedQuote(NamedTuple):
    text: str
    label: str
    group: Series
    date: datetime | None


def quotes(
    analysis: Analysis,
    label: str | None,
    series: Series | None = None,
    topic: str | None = None,
    periods: Collection[str] | None = None,
    count: int = 3,
) -> tuple[DatedQuote, ...]:
    """What is None does not narrow the choice; with no `label`, the commonest there is taken."""
    breakdown = analysis.themes.breakdown if topic and analysis.themes else analysis.rows
    cells, skipped = breakdown.cells, int(breakdown is not analysis.rows)
    groups = cells.groups(analysis.period)
    is_wanted = [
        (not skipped or key[0] == topic)
        and series in (None, key[skipped:-1])
        and (periods is None or key[-1] in periods)
        for key in groups.keys
    ]
    in_cells = np.array(is_wanted, bool)[groups.of_cell]
    number = breakdown.classes.index(label) if label else cells.counts[in_cells].sum(0).argmax()
    return tuple(
        DatedQuote(
            text, breakdown.classes[number], cells.series[cell][skipped:], cells.starts[cell]
        )
        for text, cell in breakdown.posts.typical(in_cells, number, count)
    )
