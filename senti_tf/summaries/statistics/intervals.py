"""From what was counted to each class's true share, and to a change in it, with intervals."""

from typing import NamedTuple

import numpy as np

from senti_tf.evaluation.metrics import Z_95, share_interval
from senti_tf.summaries.statistics.g_test import Floats

# A model's mean probabilities lie nearer to even than true shares do. Raising them to this power
# undoes that, and `pipelines.shares` prints the margin with and without it.
SHARPENING = 1.2


class Estimate(NamedTuple):
    """Each [groups, classes]."""

    share: Floats
    low: Floats
    high: Floats


def wilson(counts: Floats) -> Estimate:
    """For labels that are the truth, where only the number of rows leaves doubt."""
    rows = counts.sum(1, keepdims=True)
    return Estimate(counts / rows, *share_interval(counts, rows))


def angle(share: Floats) -> Floats:
    """The arcsine scale, on which a share's error is of one size, be it near 0, a half or 1."""
    return np.arcsin(np.sqrt(np.clip(share, 0, 1)))


def likely_angle(probabilities: Floats, sharpening: float = SHARPENING) -> Floats:
    """From summed probabilities [..., classes]."""
    sharpened = probabilities**sharpening
    return angle(sharpened / sharpened.sum(-1, keepdims=True))


def with_model_error(counts: Floats, probabilities: Floats, margins: Floats) -> Estimate:
    """For a model's labels, whose true angle may lie `margins` [groups] from the likely one."""
    counted, centre = wilson(counts), likely_angle(probabilities)
    reach = np.sqrt(margins**2 + Z_95**2 / (4 * counts.sum(1)))[:, None]
    low, high = np.sin(np.clip([centre - reach, centre + reach], 0, np.pi / 2)) ** 2
    return Estimate(counted.share, np.minimum(low, counted.low), np.maximum(high, counted.high))


def difference(before: Estimate, after: Estimate) -> Estimate:
    """Newcombe's interval for after less before, from each one's own (1998, method 10)."""
    change = after.share - before.share
    down = np.hypot(after.share - after.low, before.high - before.share)
    up = np.hypot(after.high - after.share, before.share - before.low)
    return Estimate(change, np.maximum(change - down, -1), np.minimum(change + up, 1))
