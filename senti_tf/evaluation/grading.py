"""How probabilities are held against gold labels. `evaluate` and every stage grade this way."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from senti_tf.evaluation import metrics


def allowed_classes(classes: Sequence[str], gold_classes: Collection[str]) -> list[str]:
    """Those that a model may answer with. Labels of two classes make it choose between them."""
    return [name for name in classes if len(gold_classes) != 2 or name in gold_classes]


def restrict(
    probabilities: NDArray[Any], classes: Sequence[str], allowed: Sequence[str]
) -> NDArray[Any]:
    """The probabilities given that the answer is among `allowed`: [rows, allowed]."""
    kept = probabilities[:, [classes.index(name) for name in allowed]]
    kept = np.maximum(kept, np.finfo(np.float32).tiny)
    return kept / kept.sum(axis=1, keepdims=True)


class Graded(NamedTuple):
    classes: list[str]  # the allowed ones
    gold: NDArray[np.intp]  # [rows], into `classes`
    probabilities: NDArray[Any]  # [rows, classes]

    @property
    def confusion(self) -> metrics.Counts:
        predicted = self.probabilities.argmax(axis=1)
        return metrics.confusion_matrix(self.gold, predicted, len(self.classes))

    @property
    def scores(self) -> dict[str, float]:
        return metrics.scores(self.confusion, self.classes)


def grade(gold: NDArray[Any], probabilities: NDArray[Any], classes: Sequence[str]) -> Graded:
    """`gold` holds indices into `classes`, and `probabilities` a column for each class."""
    allowed = allowed_classes(classes, [classes[index] for index in np.unique(gold)])
    indices = [classes.index(name) for name in allowed]
    return Graded(
        allowed, np.searchsorted(indices, gold), restrict(probabilities, classes, allowed)
    )
