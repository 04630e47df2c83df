"""True shares from a model's recalibrated probabilities and a random sample of labels.

A group's share is its mean probability, plus the mean residual (label less probability) that the
sample leads one to expect in it. That is prediction-powered inference (Angelopoulos et al.
2023). A group has few labels of its own, so its residual is drawn toward that of those around it:

    residual of a group = residual of its parent + Normal(0, spread * variance of one row)

The parent of (brand, week) is the brand, and that of a brand is the file. Nobody knows the spread,
so the results are averaged over its posterior.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from senti_tf.evaluation.metrics import Z_95
from senti_tf.summaries.statistics.g_test import Floats, Indices
from senti_tf.summaries.statistics.intervals import Estimate

# The spreads tried, at even steps of a normal prior on their logarithm.
_STEPS = np.linspace(-2.5, 2.5, 11)
_SPREADS = (0.2 * np.exp(0.7 * _STEPS)) ** 2
_FILE_SPREAD = 0.2  # of the whole file's residual about 0; it matters only with very few labels


class _Residuals(NamedTuple):
    """What is known of each group's mean residual, in standard deviations of one row's."""

    mean: Floats  # [groups, classes]
    variance: Floats  # [groups, 1]
    log_likelihood: float  # of the spread


def corrected_shares(
    keys: list[tuple[str, ...]],
    probabilities: Floats,
    residuals: Floats,
    members: tuple[Indices, Indices],
    is_truth: bool = True,
) -> Estimate:
    """From each group's summed `probabilities`, and `residuals` [labelled rows, classes].

    `members` pairs labelled rows with their groups: a row may lie in none, or in several topics.
    `is_truth` is false where the labels are of whole posts, but the shares toward topics.
    """
    (count, classes), (member, group) = residuals.shape, members
    rows = probabilities.sum(1, keepdims=True).round()
    # The added row allows for a class that the sample happens to lack.
    squares = np.maximum((residuals**2).sum(0) + 0.5, 2)
    deviation = np.sqrt(np.minimum(0.25, squares / max(count - classes - 1, 1)))
    labelled = sum_by(group, np.ones((len(group), 1)), len(keys))
    sums = sum_by(group, residuals[member], len(keys))
    outside = np.delete(residuals, member, 0) / deviation

    tree = _tree(keys)
    tried = [_pool(tree, labelled, sums / deviation, outside, spread) for spread in _SPREADS]
    weights = special.softmax([found.log_likelihood for found in tried] - _STEPS**2 / 2)
    pairs = list(zip(weights, tried, strict=True))
    mean = sum(weight * found.mean for weight, found in pairs)
    variance = sum(weight * (f.variance + (f.mean - mean) ** 2) for weight, f in pairs)

    # Only the rows without a label are in doubt: for their mean, and each by itself.
    unknown = np.maximum(rows - labelled, 0)
    share = np.clip((probabilities + sums + unknown * mean * deviation) / rows, 0, 1)
    doubtful = unknown if is_truth else rows
    reach = Z_95 * deviation * np.sqrt(doubtful**2 * variance + doubtful) / rows
    share /= share.sum(1, keepdims=True)
    # A class that is rare in the file varies more in a group where it is common.
    whole = (share * rows).sum(0) / max(rows.sum(), 1)
    reach *= np.sqrt(np.maximum(1, share * (1 - share) / (whole * (1 - whole) + 1 / count)))
    return Estimate(share, np.maximum(share - reach, 0), np.minimum(share + reach, 1))


def sum_by(index: Indices, values: Floats, size: int) -> Floats:
    sums = np.zeros((size, *values.shape[1:]))
    np.add.at(sums, index, values)
    return sums


def parents(keys: list[tuple[str, ...]]) -> tuple[Indices, list[tuple[str, ...]]]:
    """Each key's parent as an index, and the parents' own keys."""
    above: dict[tuple[str, ...], int] = {}
    return np.array([above.setdefault(key[:-1], len(above)) for key in keys], int), list(above)


def _tree(keys: list[tuple[str, ...]]) -> list[Indices]:
    """For each level from the groups upward, each node's index in the level above."""
    if not (keys and keys[0]):
        return []
    level, above = parents(keys)
    return [level, *_tree(above)]


def _pool(
    tree: list[Indices], precision: Floats, sums: Floats, outside: Floats, spread: float
) -> _Residuals:
    """Exact inference in the tree: evidence is passed up to the file, and estimates back down."""
    classes = sums.shape[1]
    log_likelihood = 0.0
    passed = []
    for parent in tree:
        damping = 1 / (1 + spread * precision)
        log_likelihood += (np.log(damping) + spread * damping * sums**2).sum()
        passed.append((parent, damping, sums))
        size = parent.max() + 1
        precision = sum_by(parent, damping * precision, size)
        sums = sum_by(parent, damping * sums, size)

    variance = 1 / (precision + len(outside) + 1 / _FILE_SPREAD)
    mean = variance * (sums + outside.sum(0))
    log_likelihood += (np.log(variance) + mean**2 / variance).sum()
    for parent, damping, sums in reversed(passed):
        mean = damping * (mean[parent] + spread * sums)
        variance = damping**2 * variance[parent] + spread * damping
    # A row's residuals sum to 0, so one class adds no evidence.
    return _Residuals(mean, variance, log_likelihood / 2 * (classes - 1) / classes)
