"""The topic vector, for topics whose words lie end to end."""

from typing import Any

import keras
import tensorflow as tf

from senti_tf.layers.topic import has_vector
from senti_tf.text import packing


@keras.saving.register_keras_serializable("senti_tf")
class PackedTopicVector(keras.layers.Layer):
    """`TopicVector` of words looked up in a frozen table, float32 [topics, dim]."""

    def __init__(self, words: int, dim: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.words, self.dim = words, dim

    def build(self, *_: Any) -> None:
        self.table = self.add_weight(
            (self.words, self.dim), "zeros", "float16", trainable=False, name="table"
        )

    def call(self, topic_ids: tf.Tensor, topic_lengths: tf.Tensor) -> tf.Tensor:
        vectors = tf.cast(tf.gather(self.table.value, topic_ids), tf.float32)
        rows, topics = packing.row_ids(topic_lengths), tf.size(topic_lengths)
        counts = tf.math.unsorted_segment_sum(has_vector(vectors), rows, topics)
        return tf.math.unsorted_segment_sum(vectors, rows, topics) / tf.maximum(counts, 1.0)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"words": self.words, "dim": self.dim}
