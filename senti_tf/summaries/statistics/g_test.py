"""Whether some rows differ from the others by more than chance."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

Floats = NDArray[np.floating]
Indices = NDArray[np.integer]
LEVEL = 0.05


def g_test(
    hits: Any, rows: Any, all_hits: Any, all_rows: Any, expected: Any = None, least: Any = 0.0
) -> Floats:
    """How unusual `hits` of `rows` are, when the whole has `all_hits` of `all_rows`, as a z-score.

    This is the signed root of the G statistic with Yates's correction, which follows Fisher's exact
    test far into the tails. `expected` replaces the hits that the whole's rate would give. A
    difference in shares of up to `least` counts as none.
    """
    part = rows / np.maximum(all_rows, 1e-9)
    expected = part * all_hits if expected is None else expected
    excess = hits - expected
    excess = np.sign(excess) * np.maximum(np.abs(excess) - 0.5 - least * rows * (1 - part), 0)
    cells = expected, rows - expected, all_hits - expected, all_rows - rows - all_hits + expected
    g = 2 * sum(
        special.rel_entr(np.maximum(cell + sign * excess, 0), np.maximum(cell, 1e-9))
        for cell, sign in zip(cells, (1, -1, -1, 1), strict=True)
    )
    return np.sign(excess) * np.sqrt(np.maximum(g, 0))


def stratified_g_test(hits: Any, rows: Any, all_hits: Any, all_rows: Any, least: Any = 0) -> Floats:
    """The same within the strata of axis 0, so that a change in their mix is no difference.

    As in Mantel and Haenszel's test, each stratum's own rate gives its expected hits.
    """
    expected = (rows * (all_hits / np.maximum(all_rows, 1e-9))).sum(0)
    return g_test(hits.sum(0), rows.sum(0), all_hits.sum(0), all_rows.sum(0), expected, least)


def contrast(counts: Floats, others: Floats, least: float = 0) -> Floats:
    """A z-score for each class, from two sets of counts [strata, ..., classes]."""
    both = counts + others
    rows, all_rows = counts.sum(-1, keepdims=True), both.sum(-1, keepdims=True)
    return stratified_g_test(counts, rows, both, all_rows, least)


def p_value(z: ArrayLike, tests: ArrayLike) -> Floats:
    """A bound on the chance that any of so many one-sided tests reaches `z` (Bonferroni's)."""
    return np.minimum(1, special.ndtr(np.negative(z)) * tests)


def discoveries(p_values: Floats, rate: float) -> np.ndarray:
    """Which tests pass Benjamini and Hochberg's procedure, at that rate of false ones."""
    rising = np.sort(p_values)
    passes = rising * len(rising) <= rate * np.arange(1, len(rising) + 1)
    return p_values <= rising[passes].max(initial=-1)
