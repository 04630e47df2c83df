"""How the paper tells a network its topic."""

from collections.abc import Sequence
from typing import Any

import keras
import tensorflow as tf


def has_vector(vectors: tf.Tensor) -> tf.Tensor:
    """1 or 0, float32 [..., 1]. A word with no pretrained vector has a row of zeros."""
    return tf.sign(tf.reduce_max(tf.abs(vectors), axis=-1, keepdims=True))


@keras.saving.register_keras_serializable("senti_tf")
class TopicVector(keras.layers.Layer):
    """The mean of a topic's word vectors, from float32 [batch, words, dim] to [batch, dim].

    Masked words and words with no vector are left out. A topic with no other word gives zeros.
    """

    def call(self, vectors: tf.Tensor, mask: tf.Tensor | None = None) -> tf.Tensor:
        if mask is not None:
            vectors *= tf.cast(mask, vectors.dtype)[:, :, None]
        counts = tf.reduce_sum(has_vector(vectors), axis=1)
        return tf.reduce_sum(vectors, axis=1) / tf.maximum(counts, 1)

    def compute_mask(self, *_: Any) -> None:
        return None


@keras.saving.register_keras_serializable("senti_tf")
class TopicConcat(keras.layers.Layer):
    """Joins the topic's vector to every word's, and keeps the words' mask.

    From the list of float32 [batch, time, embed] and [batch, dim] to [batch, time, embed + dim].
    """

    def call(self, inputs: Sequence[tf.Tensor]) -> tf.Tensor:
        words, topic = inputs
        return tf.concat([words, tf.tile(topic[:, None], [1, tf.shape(words)[1], 1])], axis=2)

    def compute_mask(self, inputs: Any, mask: Any = None) -> Any:
        return mask[0] if mask else None
