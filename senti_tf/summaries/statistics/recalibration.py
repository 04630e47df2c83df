"""Bends a model's probabilities to fit a few labels."""

from __future__ import annotations

import dataclasses

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

from senti_tf.summaries.statistics.g_test import Floats

_LEAST_PROBABILITY = 1e-4
# The standard deviations of a prior that leaves the model as it is when labels are few.
_WEIGHT_PRIOR, _BIAS_PRIOR = 0.5, 1.0


@dataclasses.dataclass(frozen=True)
class Recalibration:
    """softmax(log p + [log p, 1] @ change): a logistic regression that starts from the model."""

    change: Floats  # [classes + 1, classes]

    @classmethod
    def fit(cls, probabilities: Floats, labels: NDArray[np.integer]) -> Recalibration:
        features, classes = _features(probabilities), probabilities.shape[1]
        gold = labels[:, None] == np.arange(classes)
        stiffness = np.array([_WEIGHT_PRIOR] * classes + [_BIAS_PRIOR])[:, None] ** -2

        def loss_and_gradient(flat: Floats) -> tuple[float, Floats]:
            change = flat.reshape(-1, classes)
            logs = special.log_softmax(features[:, :-1] + features @ change, axis=1)
            loss = (stiffness * change**2).sum() / 2 - logs[gold].sum()
            return loss, (features.T @ (np.exp(logs) - gold) + stiffness * change).ravel()

        start = np.zeros((classes + 1) * classes)
        best = optimize.minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B")
        return cls(best.x.reshape(-1, classes))

    def __call__(self, probabilities: Floats) -> Floats:
        features = _features(probabilities)
        return special.softmax(features[:, :-1] + features @ self.change, axis=1)


def _features(probabilities: Floats) -> Floats:
    logs = np.log(probabilities.astype(float) + _LEAST_PROBABILITY)
    return np.c_[logs - logs.mean(1, keepdims=True), np.ones(len(logs))]
