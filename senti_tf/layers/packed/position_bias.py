"""The bias that a word gets for its place beside the topic's mention."""

import keras
import tensorflow as tf

from senti_tf.text import mentions, packing


def biases(layer: keras.layers.Layer, codes: tf.Tensor | None) -> tuple[tf.Tensor, packing.Terms]:
    """The layer's bias for every row, and any term that differs from row to row.

    Without a topic all rows have the same code, so its bias joins the first and costs nothing.
    """
    bias = tf.convert_to_tensor(layer.bias.value)
    if not layer.positions:
        return bias, []
    by_code = tf.convert_to_tensor(layer.position_bias.value)
    return (bias + by_code[mentions.NO_TOPIC], []) if codes is None else (bias, [(by_code, codes)])
