"""Which groups differ from their like. The model errs much alike in each, which cancels."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from senti_tf.summaries import significance
from senti_tf.summaries.estimates import Floats, Groups

LEVEL = 0.05
# Between two shares. In a large file, what is left of the model's error would pass any test alone.
_LEAST_DIFFERENCE = 0.02


class Differences(NamedTuple):
    differs: NDArray[np.object_]  # such as "more negative", or ""
    p_value: Floats  # allowing for all the tests in the table


def differences(groups: Groups, shares: Floats, classes: list[str]) -> Differences:
    """Tests each group against all others that differ from it in the last value alone."""
    parents: dict[tuple[str, ...], int] = {}
    parent = np.array([parents.setdefault(key[:-1], len(parents)) for key in groups.keys], int)

    def among_like(values: NDArray[np.number]) -> Floats:
        totals = np.zeros((len(parents), values.shape[1]))
        np.add.at(totals, parent, values)
        return totals[parent]

    rows, all_rows, all_counts = groups.rows, among_like(groups.rows), among_like(groups.counts)
    excess = groups.counts - rows * all_counts / all_rows
    allowed = _LEAST_DIFFERENCE * rows * (1 - rows / all_rows)
    hits = groups.counts - np.clip(excess, -allowed, allowed)
    z = significance.surprise(hits, rows, all_counts, all_rows)
    # Where labels have corrected the shares, a difference that they undo is none.
    z[z * (shares - among_like(shares * groups.rows) / all_rows) <= 0] = 0
    compared = max(1, int((all_rows > groups.rows).sum()))
    strongest = clearest_class(z, classes)
    best = z[np.arange(len(z)), strongest]
    p = significance.p_value(np.abs(z).max(1), 2 * len(classes) * compared)
    words = np.where(best > 0, "more ", "less ").astype(object) + np.array(classes)[strongest]
    return Differences(np.where(p < LEVEL, words, ""), np.round(p, 6))


def clearest_class(z: Floats, classes: list[str]) -> NDArray[np.intp]:
    """The class that best describes each row of `z` [..., classes].

    Shares sum to 1, so they move together. Of near equals, "more negative" says more than "less
    positive", and either says more than a change in neutral.
    """
    preference = np.where(z > 0, 1.25, 1) * np.where(np.array(classes) == "neutral", 0.7, 1)
    return (np.abs(z) * preference).argmax(-1)
