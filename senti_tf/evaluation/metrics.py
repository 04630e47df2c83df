"""SemEval's metrics and their uncertainty. Labels are class indices.

accuracy  share of rows that are right
recall    mean recall of the classes that have gold rows
macro_f1  mean F1 of the classes that have gold or predicted rows
f1_pn     mean F1 of the positive and the negative class, when both are classes
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

RESAMPLES = 2000
CALIBRATION_BINS = 15
Z_95 = 1.959963984540054

Counts = NDArray[np.int64]
Floats = NDArray[np.float64]


class ClassScores(NamedTuple):
    """Each float64 [..., classes]; 0 where the denominator is."""

    precision: Floats
    recall: Floats
    f1: Floats


class CalibrationBins(NamedTuple):
    """Each [bins]; an empty bin has confidence and accuracy 0."""

    rows: Counts
    confidence: Floats
    accuracy: Floats


def confusion_matrix(gold: ArrayLike, predicted: ArrayLike, class_count: int) -> Counts:
    """int64 [gold class, predicted class]."""
    cells = _cells([gold, predicted], class_count)
    return np.bincount(cells, minlength=class_count**2).reshape(class_count, class_count)


def class_scores(confusion: Counts) -> ClassScores:
    return _class_scores(confusion.diagonal(), confusion.sum(1), confusion.sum(0))


def scores(confusion: Counts, classes: Sequence[str]) -> dict[str, float]:
    found = _scores(confusion.diagonal(), confusion.sum(1), confusion.sum(0), classes)
    return {name: float(value) for name, value in found.items()}


def intervals(confusion: Counts, classes: Sequence[str]) -> dict[str, tuple[float, float]]:
    """Seeded 95% percentile bootstrap interval of each score."""
    gold, predicted = confusion.nonzero()
    resampled = _weighted_scores(gold, predicted, _resample(confusion[gold, predicted]), classes)
    return {name: _middle_95(values) for name, values in resampled.items()}


def paired_difference(
    gold: ArrayLike,
    predicted_a: ArrayLike,
    predicted_b: ArrayLike,
    classes: Sequence[str],
    metric: str,
) -> tuple[float, float, float]:
    """A's score minus B's, and its 95% interval when both see the same resampled rows."""
    size = len(classes)
    cells, counts = np.unique(_cells([gold, predicted_a, predicted_b], size), return_counts=True)
    weights = np.vstack([counts, _resample(counts)])  # row 0 is the sample itself
    truth, *systems = np.unravel_index(cells, (size,) * 3)
    a, b = (_weighted_scores(truth, system, weights, classes)[metric] for system in systems)
    differences = a - b
    return float(differences[0]), *_middle_95(differences[1:])


def calibration_bins(gold: ArrayLike, probabilities: ArrayLike) -> CalibrationBins:
    """Rows grouped by their top label's probability into equal-width bins (low, high]."""
    probabilities = np.asarray(probabilities)
    confidence = probabilities.max(axis=1).astype(np.float64)
    right = probabilities.argmax(axis=1) == np.asarray(gold)
    bins = np.searchsorted(np.arange(1, CALIBRATION_BINS) / CALIBRATION_BINS, confidence)
    rows = np.bincount(bins, minlength=CALIBRATION_BINS)
    return CalibrationBins(
        rows,
        _ratio(np.bincount(bins, confidence, CALIBRATION_BINS), rows),
        _ratio(np.bincount(bins, right, CALIBRATION_BINS), rows),
    )


def calibration_error(gold: ArrayLike, probabilities: ArrayLike) -> float:
    """Expected calibration error of the top label (Guo et al. 2017, equation 3)."""
    bins = calibration_bins(gold, probabilities)
    return float(np.average(np.abs(bins.accuracy - bins.confidence), weights=bins.rows))


def precision_recall_curve(is_gold: ArrayLike, probability: ArrayLike) -> tuple[Floats, Floats]:
    """One class's precision and recall at each distinct threshold, from the highest down."""
    _, rank = np.unique(-np.asarray(probability), return_inverse=True)
    found = np.bincount(rank, np.asarray(is_gold)).cumsum()
    return found / np.bincount(rank).cumsum(), _ratio(found, found[-1])


def average_precision(precision: Floats, recall: Floats) -> float:
    return float(precision @ np.diff(recall, prepend=0))


def share_interval(count: ArrayLike, total: ArrayLike) -> tuple[Floats, Floats]:
    """Wilson's 95% interval for count / total, which stays inside [0, 1] for small groups."""
    count, total = np.asarray(count, np.float64), np.asarray(total, np.float64)
    centre = count + Z_95**2 / 2
    spread = Z_95 * np.sqrt(_ratio(count * (total - count), total) + Z_95**2 / 4)
    scale = total + Z_95**2
    return np.clip((centre - spread) / scale, 0, 1), np.clip((centre + spread) / scale, 0, 1)


def _class_scores(right: Counts, gold: Counts, predicted: Counts) -> ClassScores:
    return ClassScores(
        _ratio(right, predicted), _ratio(right, gold), _ratio(2 * right, gold + predicted)
    )


def _weighted_scores(
    gold: NDArray[np.intp], predicted: NDArray[np.intp], weights: Counts, classes: Sequence[str]
) -> dict[str, Floats]:
    """The scores [samples] when the pair (gold[i], predicted[i]) occurs weights[:, i] times."""

    def totals(labels: NDArray[np.intp], weights: Counts) -> Counts:
        by_class = np.zeros((len(classes), len(weights)), np.int64)
        np.add.at(by_class, labels, weights.T)
        return by_class.T

    right = totals(gold, weights * (gold == predicted))
    return _scores(right, totals(gold, weights), totals(predicted, weights), classes)


def _scores(
    right: Counts, gold: Counts, predicted: Counts, classes: Sequence[str]
) -> dict[str, Floats]:
    """From the number of right, gold and predicted rows, each [..., classes]."""
    per_class = _class_scores(right, gold, predicted)
    result = {
        "accuracy": _ratio(right.sum(-1), gold.sum(-1)),
        "recall": _ratio(per_class.recall.sum(-1), (gold > 0).sum(-1)),
        "macro_f1": _ratio(per_class.f1.sum(-1), (gold + predicted > 0).sum(-1)),
    }
    if "positive" in classes and "negative" in classes:
        polar = [classes.index("positive"), classes.index("negative")]
        result["f1_pn"] = per_class.f1[..., polar].mean(-1)
    return result


def _cells(labels: list[ArrayLike], class_count: int) -> NDArray[np.intp]:
    """One number for each row's combination of labels. Refuses an index out of range."""
    return np.ravel_multi_index(
        tuple(np.array(labels, dtype=np.intp)), (class_count,) * len(labels)
    )


def _resample(counts: Counts) -> Counts:
    """[RESAMPLES, cells]. Drawing rows with replacement is one multinomial draw over the cells."""
    total = counts.sum()
    return np.random.default_rng(0).multinomial(total, counts / total, size=RESAMPLES)


def _middle_95(values: Floats) -> tuple[float, float]:
    low, high = np.percentile(values, [2.5, 97.5])
    return float(low), float(high)


def _ratio(top: ArrayLike, bottom: ArrayLike) -> Floats:
    return np.divide(top, np.maximum(bottom, 1), dtype=np.float64)
