"""Optimisers whose cost does not grow with the vocabulary."""

import keras
import tensorflow as tf

_EPSILON = 1e-6
_LARGEST_GRADIENT = 5.0
_MUON_WEIGHT_DECAY = 0.1
_DECAY = {"adadelta": 0.95, "rmsprop": 0.9, "adam": 0.999}


def dense_optimizer(rule: str, rate: float) -> keras.Optimizer:
    if rule == "adam":
        return keras.optimizers.Adam(rate, beta_2=_DECAY[rule], global_clipnorm=_LARGEST_GRADIENT)
    kind = keras.optimizers.Adadelta if rule == "adadelta" else keras.optimizers.RMSprop
    return kind(rate, rho=_DECAY[rule], epsilon=_EPSILON)


def muon(rate: float) -> keras.Optimizer:
    """Matrices take orthogonalised steps. Biases and the narrow layers are left to AdamW."""
    return keras.optimizers.Muon(
        rate,
        weight_decay=_MUON_WEIGHT_DECAY,
        adam_weight_decay=_MUON_WEIGHT_DECAY,
        global_clipnorm=_LARGEST_GRADIENT,
        rms_rate=0.1,
        exclude_embeddings=False,
        exclude_layers=["position_bias", "peepholes", "passages", "head"],
    )


class RowOptimizer:
    """Updates only the rows of a table that a batch touched.

    With no gradient, Adadelta and RMSprop leave a row alone and only decay its averages. That
    decay is caught up when the row next occurs, so the result equals the dense one. Momentum
    would move untouched rows, so "adam" here is Adam with beta_1 = 0.
    """

    def __init__(self, rule: str, table: tf.Variable) -> None:
        self._rule, self._table = rule, table
        self._last_step = tf.Variable(tf.zeros([table.shape[0], 1]))
        self._squares = tf.Variable(tf.zeros(table.shape))
        self._moves = tf.Variable(tf.zeros(table.shape if rule == "adadelta" else []))
        self.variables = [self._last_step, self._squares, self._moves]

    def apply(self, gradient: tf.IndexedSlices, step: tf.Tensor, rate: tf.Tensor) -> None:
        """`step` counts from 1. `gradient` must name no row twice."""
        rows, values, decay = gradient.indices, gradient.values, _DECAY[self._rule]

        def store(variable: tf.Variable, new_rows: tf.Tensor) -> None:
            variable.scatter_update(tf.IndexedSlices(new_rows, rows))

        step = tf.cast(step, tf.float32)
        skipped = step - 1 - tf.gather(self._last_step, rows)
        missed_decay = decay**skipped
        store(self._last_step, tf.fill(tf.shape(skipped), step))
        squares = tf.gather(self._squares, rows) * (missed_decay * decay)
        squares += (1 - decay) * tf.square(values)
        store(self._squares, squares)

        if self._rule == "adam":
            move = values / (tf.sqrt(squares / (1 - decay**step)) + _EPSILON)
        else:
            move = values * tf.math.rsqrt(squares + _EPSILON)
        if self._rule == "adadelta":
            moves = tf.gather(self._moves, rows) * missed_decay
            move *= tf.sqrt(moves + _EPSILON)
            store(self._moves, decay * moves + (1 - decay) * tf.square(move))
        self._table.scatter_sub(tf.IndexedSlices(rate * move, rows))
