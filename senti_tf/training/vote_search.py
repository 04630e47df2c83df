"""Finds the vote's weights on validation data, by basin-hopping around L-BFGS-B."""

from typing import Any

import numpy as np
import scipy.optimize
import scipy.special
import tensorflow as tf
from numpy.typing import NDArray

from senti_tf.layers.soft_vote import Vote, soft_vote

# Pulls the calibration toward none, so that a small validation set cannot make it extreme.
_SHRINKAGE = 1.0


def _hop(objective: Any, start: NDArray[Any], iterations: int, seed: int, **local: Any) -> Any:
    found = scipy.optimize.basinhopping(
        objective, start, iterations, minimizer_kwargs={"method": "L-BFGS-B", **local}, rng=seed
    )
    return found.x


def _normalized(vote: Vote) -> Vote:
    vote = Vote(*(np.asarray(part, np.float32) for part in vote))
    return vote._replace(shares=vote.shares / vote.shares.sum())


def most_accurate_vote(
    logits: NDArray[Any], gold: NDArray[Any], row_weights: NDArray[Any], iterations: int, seed: int
) -> Vote:
    """The paper's search: the first weight stays 1, and the rest start there.

    `logits` is [rows, members, classes].
    """
    _, members, classes = logits.shape
    equal = Vote(
        *(np.float32(x) for x in (np.ones(members), np.ones(members), 1, np.zeros(classes)))
    )
    if members == 1:
        return equal

    @tf.function(input_signature=[tf.TensorSpec([members - 1], tf.float64)], autograph=False)
    def error(others: tf.Tensor) -> tf.Tensor:
        shares = tf.concat([[1.0], tf.cast(others, tf.float32)], 0)
        probabilities, _ = soft_vote(tf.constant(logits), equal._replace(shares=shares))
        wrong = tf.not_equal(tf.argmax(probabilities, axis=1), gold)
        return tf.reduce_mean(tf.cast(wrong, tf.float64) * row_weights)

    # Accuracy is flat between its steps, so its gradient is zero and the hops do the searching.
    others = _hop(
        lambda others: (float(error(others)), np.zeros_like(others)),
        np.ones(members - 1),
        iterations,
        seed,
        jac=True,
        bounds=[(0, None)] * (members - 1),
    )
    return _normalized(equal._replace(shares=np.r_[1.0, others]))


def calibrated_vote(
    logits: NDArray[Any], gold: NDArray[Any], row_weights: NDArray[Any], iterations: int, seed: int
) -> Vote:
    """Fits shares, temperatures and class biases together, for the lowest log loss."""
    _, members, classes = logits.shape
    # word2vec Bayes gives logits in the tens, so it starts from a temperature to match.
    spread = np.maximum(logits.std(axis=2).mean(axis=0, dtype=np.float64) / 2, 1)

    def as_vote(free: tf.Tensor) -> Vote:
        shares, temperatures, temperature, bias = tf.split(free, [members, members, 1, classes])
        return Vote(tf.exp(shares), spread * tf.exp(temperatures), tf.exp(temperature[0]), bias)

    size = 2 * members + 1 + classes

    @tf.function(input_signature=[tf.TensorSpec([size], tf.float64)], autograph=False)
    def loss_and_gradient(free: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        voted, each = soft_vote(tf.constant(logits, tf.float64), as_vote(free))
        # Each member's own loss counts too, so that its probabilities mean something alone.
        everyone = tf.concat([voted[:, None], each], axis=1)
        of_gold = tf.reduce_sum(everyone * np.eye(classes)[gold][:, None], axis=2)
        loss = -tf.reduce_sum(row_weights[:, None] * tf.math.log(of_gold + 1e-12)) / len(gold)
        loss += _SHRINKAGE / len(gold) * tf.reduce_sum(free**2)
        return loss, tf.gradients(loss, free)[0]

    free = _hop(
        lambda free: tuple(part.numpy() for part in loss_and_gradient(free)),
        np.zeros(size),
        iterations,
        seed,
        jac=True,
        bounds=[(-5, 5)] * size,
    )
    vote = _normalized(as_vote(tf.constant(free)))

    # Row weights set where the labels change. How sure to be is judged on the rows as they occur.
    log_probabilities = np.log(soft_vote(tf.constant(logits), vote)[0].numpy() + 1e-12)

    def plain_loss(scale: float) -> float:
        scaled = scipy.special.log_softmax(scale * log_probabilities.astype(np.float64), axis=1)
        return _SHRINKAGE * np.log(scale) ** 2 - scaled[np.arange(len(gold)), gold].sum()

    scale = scipy.optimize.minimize_scalar(plain_loss, bounds=(0.25, 4)).x
    return _normalized(vote._replace(temperature=vote.temperature / scale, bias=vote.bias * scale))
