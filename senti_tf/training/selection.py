"""What "best" means on validation data, and how much each class counts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from senti_tf.datasets import records
from senti_tf.errors import UserError
from senti_tf.evaluation.grading import allowed_classes


def selection_metric(setting: str, classes: Sequence[str], gold: NDArray[Any]) -> str:
    """`gold` holds the validation rows' classes, as indices."""
    allowed = allowed_classes(classes, [classes[index] for index in np.unique(gold)])
    has_poles = {"negative", "positive"} <= set(allowed)
    if setting == "auto":
        return "f1_pn" if has_poles and "neutral" in allowed else "recall"
    if setting == "f1_pn" and not has_poles:
        raise UserError(
            "selection_metric=f1_pn needs validation rows of the classes negative and positive. "
            "Use macro_f1."
        )
    return setting


def class_weights(counts: NDArray[Any], balance: float, topic_balance: float) -> NDArray[Any]:
    """From row counts to weights that average 1 within each kind; both are [kinds, classes]."""
    powers = np.zeros((len(records.KINDS), 1))
    powers[records.GOLD_OVERALL], powers[records.GOLD_TOPIC] = balance, topic_balance
    counts = np.maximum(counts, 1)
    weights = counts**-powers
    return weights / np.average(weights, axis=1, weights=counts, keepdims=True)
