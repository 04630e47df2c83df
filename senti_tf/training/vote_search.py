"""Finds the vote on validation data, in one of three ways, or adjusts an old one."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import scipy.optimize
import scipy.special
import tensorflow as tf
from numpy.typing import NDArray

from senti_tf.config import Config
from senti_tf.datasets import records
from senti_tf.layers.soft_vote import Vote, soft_vote
from senti_tf.training.selection import class_weights

# Penalties on squared logarithms, in rows' worth of log loss. A small or unusual validation set
# then cannot make a temperature extreme, or shut a member out.
_PULL_TO_NO_CALIBRATION = 1.0
_PULL_TO_EQUAL_SHARES = 10.0
_PULL_TO_OLD_VOTE = 3.0


class ValidationRows(NamedTuple):
    logits: NDArray[Any]  # float32 [rows, members, classes]
    gold: NDArray[Any]  # int [rows]
    weights: NDArray[Any]  # float64 [rows]


def find_vote(
    logits: NDArray[Any], gold: NDArray[Any], kinds: NDArray[Any], config: Config
) -> Vote:
    """`kinds` holds each row's `records.KINDS`, by which its class is weighed."""
    counts = np.zeros((len(records.KINDS), logits.shape[2]))
    np.add.at(counts, (kinds, gold), 1)
    weights = class_weights(counts, config.balance, config.topic_balance)[kinds, gold]
    rows = ValidationRows(logits, gold, weights)
    if config.vote_objective == "tempered":
        return tempered_vote(rows)
    search = most_accurate_vote if config.vote_objective == "accuracy" else calibrated_vote
    return search(rows, config.vote_iterations, config.seed)


def most_accurate_vote(rows: ValidationRows, iterations: int, seed: int) -> Vote:
    """The paper's search: the first weight stays 1, and the rest start there."""
    equal = _equal_vote(rows)
    free = len(equal.shares) - 1
    if not free:
        return _normalized(equal)

    @tf.function(input_signature=[tf.TensorSpec([free], tf.float64)], autograph=False)
    def error(others: tf.Tensor) -> tf.Tensor:
        shares = tf.concat([[1.0], tf.cast(others, tf.float32)], 0)
        vote = _normalized(equal)._replace(shares=shares)
        wrong = tf.argmax(soft_vote(tf.constant(rows.logits), vote)[0], axis=1) != rows.gold
        return tf.reduce_mean(tf.cast(wrong, tf.float64) * rows.weights)

    # Accuracy is flat between its steps, so its gradient is zero and the hops do the searching.
    others = _basin_hopping(
        lambda others: (float(error(others)), np.zeros_like(others)),
        np.ones(free),
        (0, None),
        iterations,
        seed,
    )
    return _normalized(equal._replace(shares=np.r_[1.0, others]))


def tempered_vote(rows: ValidationRows) -> Vote:
    """Gives each member the temperature that suits it alone, and then fits the shares.

    The losses are smooth, so no search is needed. A class bias would carry the validation set's
    class mix into the vote, so one is fitted only where the row weights cancel that mix.
    """
    equal, start = _equal_vote(rows), _starting_temperatures(rows)

    def members_loss(free: tf.Tensor) -> tf.Tensor:
        _, own = _log_losses(rows, equal._replace(member_temperatures=start * tf.exp(free)))
        return own + _PULL_TO_NO_CALIBRATION * tf.reduce_sum(free**2)

    temperatures = start * np.exp(_minimize(members_loss, len(start)))
    tempered = equal._replace(member_temperatures=temperatures)

    def vote_loss(free: tf.Tensor) -> tf.Tensor:
        voted, _ = _log_losses(rows, tempered._replace(shares=tf.exp(free)))
        return voted + _PULL_TO_EQUAL_SHARES * tf.reduce_sum(free**2)

    vote = tempered._replace(shares=np.exp(_minimize(vote_loss, len(start))))
    class_totals = np.bincount(rows.gold, rows.weights, minlength=len(vote.bias))
    is_even = np.allclose(class_totals, class_totals.mean())
    return _normalized(_with_class_bias(rows, vote) if is_even else vote)


def _with_class_bias(rows: ValidationRows, vote: Vote) -> Vote:
    """A network that has fitted its rare class's rows leans to the common class on new ones."""

    def shifted(free: Any) -> Vote:
        return vote._replace(temperature=tf.exp(free[0]), bias=free[1:])

    def loss(free: tf.Tensor) -> tf.Tensor:
        voted, _ = _log_losses(rows, shifted(free))
        return voted + _PULL_TO_NO_CALIBRATION * tf.reduce_sum(free**2)

    return shifted(_minimize(loss, 1 + len(vote.bias)))


def calibrated_vote(rows: ValidationRows, iterations: int, seed: int) -> Vote:
    """Fits shares, temperatures and class biases together, for the lowest log loss."""
    _, members, classes = rows.logits.shape
    present, gold = np.unique(rows.gold, return_inverse=True)
    if 1 < len(present) < classes:  # or the biases would learn never to choose the absent class
        among_present = rows._replace(logits=rows.logits[:, :, present], gold=gold)
        vote, bias = calibrated_vote(among_present, iterations, seed), np.zeros(classes, np.float32)
        bias[present] = vote.bias
        return vote._replace(bias=bias)
    start, sizes = _starting_temperatures(rows), [members, members, 1, classes]

    def as_vote(free: tf.Tensor) -> Vote:
        shares, temperatures, temperature, bias = tf.split(free, sizes)
        return Vote(tf.exp(shares), start * tf.exp(temperatures), tf.exp(temperature[0]), bias)

    def loss(free: tf.Tensor) -> tf.Tensor:
        # Each member's own loss counts too, so that its probabilities mean something alone.
        voted, own = _log_losses(rows, as_vote(free))
        return (voted + own + _PULL_TO_NO_CALIBRATION * tf.reduce_sum(free**2)) / len(rows.gold)

    vote = _normalized(as_vote(tf.constant(_minimize(loss, sum(sizes), iterations, seed))))

    # Row weights set where the labels change. How sure to be is judged on the rows as they occur.
    log_probabilities = np.log(soft_vote(tf.constant(rows.logits), vote)[0].numpy() + 1e-12)

    def plain_loss(scale: float) -> float:
        scaled = scipy.special.log_softmax(scale * log_probabilities.astype(np.float64), axis=1)
        of_gold = scaled[np.arange(len(scaled)), rows.gold]
        return _PULL_TO_NO_CALIBRATION * np.log(scale) ** 2 - of_gold.sum()

    scale = scipy.optimize.minimize_scalar(plain_loss, bounds=(0.25, 4)).x
    return _normalized(vote._replace(temperature=vote.temperature / scale, bias=vote.bias * scale))


def adjusted_vote(logits: NDArray[Any], gold: NDArray[Any], old: Vote) -> Vote:
    """Moves a vote's shares and its confidence as far as the rows give reason to."""
    rows = ValidationRows(logits, gold, np.ones(len(gold)))
    old = Vote(*(np.asarray(part, np.float64) for part in old))

    def moved(free: Any) -> Vote:
        scale = tf.exp(free[0])
        shares = old.shares * tf.exp(free[1:])
        return Vote(shares, old.member_temperatures, old.temperature / scale, old.bias * scale)

    def loss(free: tf.Tensor) -> tf.Tensor:
        voted, _ = _log_losses(rows, moved(free))
        return voted + _PULL_TO_OLD_VOTE * tf.reduce_sum(free**2)

    return _normalized(moved(_minimize(loss, 1 + len(old.shares))))


def _equal_vote(rows: ValidationRows) -> Vote:
    _, members, classes = rows.logits.shape
    return Vote(np.ones(members), np.ones(members), np.float64(1), np.zeros(classes))


def _normalized(vote: Vote) -> Vote:
    vote = Vote(*(np.asarray(part, np.float32) for part in vote))
    return vote._replace(shares=vote.shares / vote.shares.sum())


def _starting_temperatures(rows: ValidationRows) -> NDArray[np.float64]:
    """word2vec Bayes gives logits in the tens, so it starts from a temperature to match."""
    return np.maximum(rows.logits.std(axis=2).mean(axis=0, dtype=np.float64) / 2, 1)


def _log_losses(rows: ValidationRows, vote: Vote) -> tuple[tf.Tensor, tf.Tensor]:
    """The weighted sum over rows for the vote, and the same over rows and members."""
    voted, each = soft_vote(tf.constant(rows.logits, tf.float64), vote)
    targets = np.eye(rows.logits.shape[2])[rows.gold] * rows.weights[:, None]
    return (
        -tf.reduce_sum(targets * tf.math.log(voted + 1e-12)),
        -tf.reduce_sum(targets[:, None] * tf.math.log(each + 1e-12)),
    )


def _minimize(
    loss: Callable[[tf.Tensor], tf.Tensor], size: int, hops: int = 0, seed: int = 0
) -> NDArray[np.float64]:
    """Starts from zeros."""

    @tf.function(input_signature=[tf.TensorSpec([size], tf.float64)], autograph=False)
    def with_gradient(free: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        value = loss(free)
        return value, tf.gradients(value, free)[0]

    def objective(free: NDArray[Any]) -> tuple[Any, ...]:
        return tuple(part.numpy() for part in with_gradient(free))

    return _basin_hopping(objective, np.zeros(size), (-5, 5), hops, seed)


def _basin_hopping(
    objective: Any, start: NDArray[Any], bounds: tuple[Any, Any], hops: int, seed: int
) -> NDArray[np.float64]:
    local = {"method": "L-BFGS-B", "jac": True, "bounds": [bounds] * len(start)}
    return scipy.optimize.basinhopping(objective, start, hops, minimizer_kwargs=local, rng=seed).x
