"""Joins the topic's vector to every word's."""

import keras
import tensorflow as tf

from senti_tf.text import packing


@keras.saving.register_keras_serializable("senti_tf")
class TopicConcat(keras.layers.Layer):
    """Gives [word, topic] for each distinct pair of the two, and each token's index into that."""

    def call(
        self,
        vectors: tf.Tensor,  # float32 [distinct words, embed]
        index: tf.Tensor,  # int32 [tokens]
        lengths: tf.Tensor,  # int32 [batch]
        topic_vectors: tf.Tensor,  # float32 [distinct topics, topic]
        topic_index: tf.Tensor,  # int32 [batch]
    ) -> tuple[tf.Tensor, tf.Tensor]:
        topics = tf.shape(topic_vectors, tf.int64)[0]
        token_topics = tf.gather(tf.cast(topic_index, tf.int64), packing.row_ids(lengths))
        pairs, index = tf.unique(tf.cast(index, tf.int64) * topics + token_topics)
        halves = [tf.gather(vectors, pairs // topics), tf.gather(topic_vectors, pairs % topics)]
        return tf.concat(halves, axis=1), index
