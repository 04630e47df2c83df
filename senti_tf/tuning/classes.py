"""How the starting model's classes relate to the user's, which may differ in name and number."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy.optimize
from numpy.typing import NDArray

from senti_tf.evaluation.grading import restrict

_TARGET_LOGIT = 4.0
# Names mislead when another pairing of the classes has a mean recall that is higher by this.
_MISLEADING_NAMES = 0.4
_RELATED_SHARE_OF_BASELINE = 0.75

# How classes with new names may stand to the old ones, and what fine-tuning then does.
RELATIONS = {
    "renamed": "are the starting model's under new names. It keeps its skills.",
    "finer": "are finer than the starting model's. It keeps its skills, and gains a linear member.",
    "unrelated": "are unlike the starting model's. It learns afresh, and gains a linear member.",
}


def _meetings(probabilities: NDArray[Any], gold: NDArray[Any], classes: int) -> NDArray[Any]:
    """The share of each new class's rows that gets each old answer: [old classes, classes]."""
    met = np.zeros((probabilities.shape[1], classes))
    np.add.at(met, (probabilities.argmax(axis=1), gold), 1)
    return met / np.maximum(met.sum(axis=0), 1)


def pairing(probabilities: NDArray[Any], gold: NDArray[Any], classes: int) -> NDArray[Any]:
    """The new class that each old one stands for, chosen for the best mean recall."""
    met = _meetings(probabilities, gold, classes)
    stands_for = met.argmax(axis=1)
    old, new = scipy.optimize.linear_sum_assignment(met, maximize=True)
    stands_for[old] = new
    return stands_for


def translated(
    probabilities: NDArray[Any], old: Sequence[str], gold: NDArray[Any], classes: Sequence[str]
) -> NDArray[Any]:
    """Another model's answers in our classes: by name if it has them all, else by `pairing`."""
    if set(classes) <= set(old):
        return restrict(probabilities, old, classes)
    stands_for = pairing(probabilities, gold, len(classes))
    return np.eye(len(classes))[stands_for[probabilities.argmax(axis=1)]]


def names_hold(
    probabilities: NDArray[Any], old: Sequence[str], gold: NDArray[Any], classes: Sequence[str]
) -> bool:
    """Whether the old model has every class, and the labels mean roughly what it means by them."""
    if not set(classes) <= set(old):
        return False
    met = _meetings(restrict(probabilities, old, classes), gold, len(classes))
    best = met[scipy.optimize.linear_sum_assignment(met, maximize=True)]
    return bool(best.mean() - met.diagonal().mean() < _MISLEADING_NAMES)


def relation(probabilities: NDArray[Any], baseline: NDArray[Any], gold: NDArray[Any]) -> str:
    """Related, if the old answers, once paired, get most of the way from chance to a baseline's."""
    classes = baseline.shape[1]
    paired = pairing(probabilities, gold, classes)[probabilities.argmax(axis=1)]
    old, new = (recall_over_chance(given, gold) for given in (paired, baseline.argmax(axis=1)))
    if old < _RELATED_SHARE_OF_BASELINE * new:
        return "unrelated"
    return "finer" if classes > probabilities.shape[1] else "renamed"


def recall_over_chance(answers: NDArray[Any], gold: NDArray[Any]) -> float:
    """The mean over the classes that have rows, less what always giving one answer would get."""
    counts = np.bincount(gold)
    return float((np.sum((answers == gold) / counts[gold]) - 1) / np.count_nonzero(counts))


def logit_map(
    probabilities: NDArray[Any], old: Sequence[str], gold: NDArray[Any], classes: Sequence[str]
) -> NDArray[np.float32]:
    """A linear map from the old model's logits to logits of our classes: [old classes, classes].

    As many classes as before are taken for the old ones under other names. Any other number
    is fitted by ridge regression, with every class weighed alike.
    """
    if names_hold(probabilities, old, gold, classes):
        return np.eye(len(old), dtype=np.float32)[:, [old.index(name) for name in classes]]
    if len(classes) == len(old):
        return np.eye(len(old), dtype=np.float32)[pairing(probabilities, gold, len(classes))]
    logits = np.log(np.maximum(probabilities, 1e-6))
    logits -= logits.mean(axis=1, keepdims=True)
    weighted = logits.T / (np.bincount(gold)[gold] * len(classes))
    targets = _TARGET_LOGIT * (np.eye(len(classes))[gold] - 1 / len(classes))
    ridge = 0.01 * np.eye(len(old))
    return np.linalg.solve(weighted @ logits + ridge, weighted @ targets).astype(np.float32)
