"""Bends a model's probabilities to fit a few labels."""

from collections.abc import Callable

import numpy as np
from scipy import optimize, special

from senti_tf.summaries.statistics.g_test import Floats, Indices

_LEAST_PROBABILITY = 1e-4
# The standard deviations of a prior that leaves the model as it is when labels are few.
_WEIGHT_PRIOR, _BIAS_PRIOR = 0.5, 1.0


def recalibration(probabilities: Floats, labels: Indices) -> Callable[[Floats], Floats]:
    """softmax(log p + [log p, 1] @ change): a logistic regression that starts from the model."""
    features, classes = _features(probabilities), probabilities.shape[1]
    gold = labels[:, None] == np.arange(classes)
    stiffness = np.array([_WEIGHT_PRIOR] * classes + [_BIAS_PRIOR])[:, None] ** -2

    def log_probabilities(features: Floats, change: Floats) -> Floats:
        return special.log_softmax(features[:, :-1] + features @ change.reshape(-1, classes), 1)

    def loss_and_gradient(flat: Floats) -> tuple[float, Floats]:
        change, logs = flat.reshape(-1, classes), log_probabilities(features, flat)
        loss = (stiffness * change**2).sum() / 2 - logs[gold].sum()
        return loss, (features.T @ (np.exp(logs) - gold) + stiffness * change).ravel()

    start = np.zeros((classes + 1) * classes)
    best = optimize.minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B").x
    return lambda others: np.exp(log_probabilities(_features(others), best))


def _features(probabilities: Floats) -> Floats:
    logs = np.log(probabilities.astype(float) + _LEAST_PROBABILITY)
    return np.c_[logs - logs.mean(1, keepdims=True), np.ones(len(logs))]
