"""Lets ordinary Keras layers read a packed batch."""

from typing import Any

import keras
import tensorflow as tf

from senti_tf.layers.packed.wrapper import PackedWrapper
from senti_tf.layers.topic import TopicConcat
from senti_tf.text.positions import NO_TOPIC


@keras.saving.register_keras_serializable("senti_tf")
class PaddedBody(PackedWrapper):
    """Wraps a model from masked float32 [batch, time, embed + topic_dim] to [batch, features].

    Every text is cut or padded to the model's fixed `time`, so the result does not depend on the
    batch even where a layer ignores the mask. A position's bias is added to the word's vector.
    """

    def __init__(self, plain: keras.Model, **kwargs: Any) -> None:
        super().__init__(plain, **kwargs)
        self.features = plain.output_shape[-1]
        self.topic_concat = TopicConcat()

    def build(self, vectors_shape: Any) -> None:
        if self.positions:
            shape = (self.positions, vectors_shape[-1])
            self.position_bias = self.add_weight(shape, "zeros", name="position_bias")

    def call(
        self,
        vectors: tf.Tensor,
        index: tf.Tensor,
        lengths: tf.Tensor,
        token_positions: tf.Tensor | None = None,
        topic_vectors: tf.Tensor | None = None,
        topic_index: tf.Tensor | None = None,
        training: bool | None = None,
    ) -> tf.Tensor:
        times = tf.range(self.plain.input_shape[1])
        is_word = times < lengths[:, None]
        tokens = tf.cumsum(lengths, exclusive=True)[:, None] + times
        tokens = tf.where(is_word, tokens, tf.size(index))  # padding reads one added entry

        def padded(by_token: tf.Tensor) -> tf.Tensor:
            return tf.gather(tf.pad(by_token, [[0, 1]]), tokens)

        words = tf.gather(tf.pad(vectors, [[0, 1], [0, 0]]), padded(index))
        if self.positions:
            codes = NO_TOPIC if token_positions is None else padded(token_positions)
            words += tf.gather(tf.convert_to_tensor(self.position_bias.value), codes)
        if topic_index is not None:
            words = self.topic_concat([words, tf.gather(topic_vectors, topic_index)])
        else:
            words = tf.pad(words, [[0, 0], [0, 0], [0, self.topic_dim]])
        words *= tf.cast(is_word, words.dtype)[:, :, None]
        # An empty text shows one row of zeros, since a mean over no rows would be NaN.
        mask = is_word | tf.equal(times, 0)
        # Not `self.plain(...)`, which would warn that the mask ends here.
        return self.plain.call(words, mask=mask, training=training)
