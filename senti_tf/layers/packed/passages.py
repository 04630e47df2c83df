"""Reads a long text as several passages, and weighs them against each other.

A maximum over a whole review is decided by its sharpest phrase. A mean over passages is not.
"""

from typing import Any

import keras
import tensorflow as tf

from senti_tf.text import packing

_LEAST_WEIGHT = 1e-6


@keras.saving.register_keras_serializable("senti_tf")
class CutPassages(keras.layers.Layer):
    """Cuts each text evenly into as few passages as hold `most_tokens` each. No token moves.

    From lengths, int32 [batch], to three vectors with an entry for each passage: its length, its
    text's row, and its place in that text, from -1 to 1. An empty text is one empty passage.
    """

    def __init__(self, most_tokens: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.most_tokens = most_tokens

    def call(self, lengths: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
        counts = tf.maximum((lengths + (self.most_tokens - 1)) // self.most_tokens, 1)
        rows, numbers = packing.row_ids(counts), packing.ranges(tf.zeros_like(counts), counts)
        counts, lengths = tf.gather(counts, rows), tf.gather(lengths, rows)
        places = tf.cast(2 * numbers + 1, tf.float32) / tf.cast(counts, tf.float32) - 1
        return (lengths + numbers) // counts, rows, places

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"most_tokens": self.most_tokens}


@keras.saving.register_keras_serializable("senti_tf")
class ForEachPassage(keras.layers.Layer):
    """Repeats each text's entry for its passages. None stays None."""

    def call(self, rows: tf.Tensor, by_text: tf.Tensor | None = None) -> tf.Tensor | None:
        return None if by_text is None else tf.gather(by_text, rows)


@keras.saving.register_keras_serializable("senti_tf")
class WeighPassages(keras.layers.Layer):
    """From float32 [passages, features] to [batch, features]:

        a[p] = sigmoid(f[p] . w + place[p] v + b)
        out  = (sum over p of a[p] f[p]) / (sum over p of a[p])

    So a text of one passage keeps its features.
    """

    def build(self, features_shape: Any) -> None:
        self.kernel = self.add_weight((features_shape[-1], 1), "zeros", name="kernel")
        self.by_place = self.add_weight((1,), "zeros", name="by_place")
        self.bias = self.add_weight((1,), "zeros", name="bias")

    def call(self, features: tf.Tensor, rows: tf.Tensor, places: tf.Tensor) -> tf.Tensor:
        scores = features @ self.kernel.value + places[:, None] * self.by_place.value
        weights = tf.sigmoid(scores + self.bias.value) + _LEAST_WEIGHT
        shares = weights / tf.gather(tf.math.segment_sum(weights, rows), rows)
        return tf.math.segment_sum(features * shares, rows)
