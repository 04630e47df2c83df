"""Whether a part of the rows differs from the rest by more than chance."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special


def surprise(
    hits: ArrayLike, rows: ArrayLike, all_hits: ArrayLike, all_rows: ArrayLike
) -> NDArray[np.float64]:
    """How unusual `hits` of `rows` are, when the whole has `all_hits` of `all_rows`, as a z-score.

    It is negative for too few. This is the signed root of the G statistic with Yates's correction,
    which follows Fisher's exact test far into the tails, even for a handful of rows.
    """
    hits, rows, all_hits, all_rows = np.broadcast_arrays(hits, rows, all_hits, all_rows)
    other_rows, misses = all_rows - rows, all_rows - all_hits
    margins = np.array([rows, rows, other_rows, other_rows], float) * ([all_hits, misses] * 2)
    expected = margins / np.maximum(all_rows, 1)
    excess = hits - expected[0]
    excess = np.sign(excess) * np.maximum(np.abs(excess) - 0.5, 0)
    observed = expected + np.array([excess, -excess, -excess, excess])
    g = 2 * special.rel_entr(observed, expected).sum(0)
    return np.sign(excess) * np.sqrt(np.maximum(g, 0))


def p_value(z: ArrayLike, tests: ArrayLike) -> NDArray[np.float64]:
    """A bound on the chance that any of so many one-sided tests reaches `z` (Bonferroni's)."""
    return np.minimum(1, special.ndtr(np.negative(z)) * tests)
