"""A network's weights averaged over epochs, which vary far less than any one epoch's."""

import keras
import tensorflow as tf


class AveragedWeights:
    """After epoch e, average += (weights - average) / min(e, epochs).

    That is the plain mean at first, and later lets old epochs fade. Training goes on from the
    network's own weights. With `epochs` of 1 the average is those weights, so none is kept.
    """

    def __init__(self, model: keras.Model, epochs: int) -> None:
        self._epochs = epochs
        weights = model.trainable_weights if epochs > 1 else []
        self.variables = [tf.Variable(weight.value) for weight in weights]
        self._pairs = list(zip(weights, self.variables, strict=True))

    def add_epoch(self, epoch: int) -> None:
        """`epoch` counts from 1."""
        for weight, average in self._pairs:
            average.assign_add((weight.value - average) / min(epoch, self._epochs))

    def in_use(self) -> keras.StatelessScope:
        """Inside this scope, the network reads the averages in place of its own weights."""
        return keras.StatelessScope(self._pairs)
