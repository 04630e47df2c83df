"""The paper's topic vector."""

from typing import Any

import keras
import tensorflow as tf

from senti_tf.text import packing


@keras.saving.register_keras_serializable("senti_tf")
class TopicVector(keras.layers.Layer):
    """The mean of the frozen pretrained vectors of a topic's words, float32 [topics, dim].

    A word with no vector has a row of zeros and is left out of the mean.
    """

    def __init__(self, words: int, dim: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.words, self.dim = words, dim

    def build(self, *_: Any) -> None:
        self.table = self.add_weight(
            (self.words, self.dim), "zeros", "float16", trainable=False, name="table"
        )

    def call(self, topic_ids: tf.Tensor, topic_lengths: tf.Tensor) -> tf.Tensor:
        vectors = tf.cast(tf.gather(self.table.value, topic_ids), tf.float32)
        has_vector = tf.sign(tf.reduce_max(tf.abs(vectors), axis=1, keepdims=True))
        rows, topics = packing.row_ids(topic_lengths), tf.size(topic_lengths)
        counts = tf.math.unsorted_segment_sum(has_vector, rows, topics)
        return tf.math.unsorted_segment_sum(vectors, rows, topics) / tf.maximum(counts, 1.0)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"words": self.words, "dim": self.dim}


def split_kernel(layer: keras.layers.Layer) -> tuple[tf.Tensor, tf.Tensor]:
    """The rows that meet a word's vector, and those that meet the topic's.

    Multiplied apart, a word is projected once however many topics it occurs with.
    """
    kernel = tf.convert_to_tensor(layer.kernel.value)
    words = kernel.shape[0] - layer.topic_dim
    return kernel[:words], kernel[words:]
