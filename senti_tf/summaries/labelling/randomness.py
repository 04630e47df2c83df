"""Signs that labelled rows were not drawn at random, which would bias a correction."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from senti_tf.summaries import significance
from senti_tf.summaries.breakdown import Cells
from senti_tf.summaries.estimates import Floats

_LEVEL = 0.003  # for each of three tests, so that about one fair sample in a hundred is doubted


def doubts(
    cells: Cells,
    classes: list[str],
    sampled_cells: NDArray[np.integer],
    sampled_answers: NDArray[np.integer],
    positions: Floats | None,
) -> Iterator[str]:
    """`sampled_answers` are the model's for the labelled rows, and `positions` run from 0 to 1."""
    totals = cells.counts.sum(0)
    if (odd := _oddest(np.bincount(sampled_answers, minlength=len(classes)), totals)) is not None:
        yield (
            f"the model calls {np.mean(sampled_answers == odd):.0%} of them {classes[odd]}, and "
            f"{totals[odd] / totals.sum():.0%} of all rows"
        )
    groups = cells.groups(None)
    sampled = np.bincount(groups.of_cell[sampled_cells], minlength=len(groups.keys))
    if (odd := _oddest(sampled, groups.counts.sum(1))) is not None:
        yield (
            f'{sampled[odd] / sampled.sum():.0%} of them are in "{", ".join(groups.keys[odd])}", '
            f"against {groups.counts[odd].sum() / totals.sum():.0%} of all rows"
        )
    if positions is not None:
        # Kolmogorov's distance from an even spread, with the bound of Dvoretzky, Kiefer, Wolfowitz.
        size = len(positions)
        distance = np.abs(np.sort(positions) - (np.arange(size) + 0.5) / size).max()
        if 2 * np.exp(-2 * size * distance**2) < _LEVEL:
            yield "they are bunched in one part of the file"


def _oddest(sampled: NDArray[np.integer], totals: NDArray[np.integer]) -> int | None:
    """The part that the sample holds too much or too little of, if there is one."""
    if not sampled.sum():
        return None
    totals = np.maximum(totals, sampled)  # A row may have been labelled twice.
    z = np.abs(significance.surprise(sampled, sampled.sum(), totals, totals.sum()))
    return int(z.argmax()) if significance.p_value(z.max(), 2 * len(z)) < _LEVEL else None
