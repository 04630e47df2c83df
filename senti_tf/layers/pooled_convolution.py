"""Kim's (2014) convolution with max-over-time pooling."""

from typing import Any

import keras
import tensorflow as tf

from senti_tf.text import packing


@keras.saving.register_keras_serializable("senti_tf")
class PooledConvolution(keras.layers.Layer):
    """Gives float32 [batch, filters]:

        max over t of relu(b + p[position of the middle word] + sum over k of x[t + k] W[k])

    with `width - 1` zero rows at each end of a text. Each distinct word is multiplied by W once,
    and a window then only adds up rows. `p` exists when `positions` is above 0.
    """

    def __init__(
        self, width: int, filters: int, max_tokens: int = 0, positions: int = 0, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.width, self.filters = width, filters
        self.max_tokens, self.positions = max_tokens, positions

    def build(self, vectors_shape: Any) -> None:
        shape = (vectors_shape[-1], self.width * self.filters)
        self.kernel = self.add_weight(shape, "glorot_uniform", name="kernel")
        self.bias = self.add_weight((self.filters,), "zeros", name="bias")
        if self.positions:
            shape = (self.positions, self.filters)
            self.position_bias = self.add_weight(shape, "zeros", name="position_bias")

    def call(
        self,
        vectors: tf.Tensor,  # float32 [distinct, embed]
        index: tf.Tensor,  # int32 [tokens]
        lengths: tf.Tensor,  # int32 [batch]
        token_positions: tf.Tensor,  # int32 [tokens]
    ) -> tf.Tensor:
        if self.max_tokens:
            starts = tf.cumsum(lengths, exclusive=True)
            lengths = tf.minimum(lengths, self.max_tokens)
            kept = packing.ranges(starts, starts + lengths)
            index, token_positions = tf.gather(index, kept), tf.gather(token_positions, kept)

        # Lay the texts out with a gap of zero rows around each; every offset starts a window.
        gap = self.width - 1
        window_rows = packing.row_ids(lengths + gap)
        windows = tf.size(window_rows)
        places = tf.range(tf.size(index)) + gap * (packing.row_ids(lengths) + 1)
        laid_out = tf.math.unsorted_segment_sum(index + 1, places, windows + gap)
        terms = tf.reshape(tf.pad(vectors, [[1, 0], [0, 0]]) @ self.kernel.value, [-1, self.filters])
        sums = tf.add_n(
            [
                tf.gather(terms, laid_out[k : k + windows] * self.width + k)
                for k in range(self.width)
            ]
            + self._position_terms(token_positions, lengths, window_rows)
        )
        # The bias and the ReLU keep order, so they can wait until after the pooling.
        pooled = tf.math.unsorted_segment_max(sums, window_rows, tf.size(lengths))
        return tf.nn.relu(pooled + self.bias.value)

    def _position_terms(
        self, token_positions: tf.Tensor, lengths: tf.Tensor, window_rows: tf.Tensor
    ) -> list[tf.Tensor]:
        if not self.positions:
            return []
        gap = self.width - 1
        middle = tf.range(tf.size(window_rows)) - gap * window_rows - gap // 2
        # A window that hangs over an end takes the nearest word; an empty text takes position 0.
        ends = tf.cumsum(lengths)
        first = tf.where(lengths > 0, ends - lengths, tf.size(token_positions))
        middle = tf.minimum(middle, tf.gather(ends - 1, window_rows))
        middle = tf.maximum(middle, tf.gather(first, window_rows))
        codes = tf.gather(tf.pad(token_positions, [[0, 1]]), middle)
        return [tf.gather(tf.convert_to_tensor(self.position_bias.value), codes)]

    def get_config(self) -> dict[str, Any]:
        names = ("width", "filters", "max_tokens", "positions")
        return super().get_config() | {name: getattr(self, name) for name in names}
