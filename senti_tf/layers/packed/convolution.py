"""Kim's (2014) convolution with max-over-time pooling."""

from collections.abc import Callable
from typing import Any

import keras
import tensorflow as tf

from senti_tf.layers.packed.position_bias import biases
from senti_tf.layers.topic_vector import split_kernel
from senti_tf.text import packing

_TEXTS_A_PIECE = 44


@keras.saving.register_keras_serializable("senti_tf")
class PooledConvolution(keras.layers.Layer):
    """Gives float32 [batch, filters]:

        max over t of relu(b + p[position of the middle word] + sum over k of x[t + k] W[k])

    with `width - 1` zero rows at each end of a text. Each distinct word is multiplied by W once,
    and a window then only adds up rows. `p` exists when `positions` is above 0. With
    `topic_dim`, each x is a word's vector joined to its text's topic vector.
    """

    def __init__(
        self,
        width: int,
        filters: int,
        max_tokens: int = 0,
        positions: int = 0,
        topic_dim: int = 0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.width, self.filters = width, filters
        self.max_tokens, self.positions, self.topic_dim = max_tokens, positions, topic_dim

    def build(self, vectors_shape: Any) -> None:
        shape = (vectors_shape[-1] + self.topic_dim, self.width * self.filters)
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
        token_positions: tf.Tensor | None = None,  # int32 [tokens]; None is position 0 for all
        topic_vectors: tf.Tensor | None = None,  # float32 [distinct topics, topic_dim]
        topic_index: tf.Tensor | None = None,  # int32 [batch]; None is a vector of zeros for all
    ) -> tf.Tensor:
        starts = tf.cumsum(lengths, exclusive=True)
        if self.max_tokens:
            lengths = tf.minimum(lengths, self.max_tokens)
            index = tf.gather(index, packing.ranges(starts, starts + lengths))

        # Lay the texts out with a gap of zero rows around each; every offset starts a window.
        gap = self.width - 1
        window_rows = packing.row_ids(lengths + gap)
        places = tf.range(tf.size(index)) + gap * (packing.row_ids(lengths) + 1)
        for_words, for_topics = split_kernel(self)
        if topic_index is None:
            projected, gap_rows = tf.pad(vectors, [[1, 0], [0, 0]]) @ for_words, 1
        else:
            # Taking the topic away from the gaps, and adding it to whole windows after the
            # pooling, is the same as joining it to each word.
            by_topic, gap_rows = topic_vectors @ for_topics, tf.shape(topic_vectors)[0]
            projected = tf.concat([-by_topic, vectors @ for_words], 0)
        laid_out = tf.math.unsorted_segment_sum(
            (index + gap_rows) * self.width, places, tf.size(window_rows) + gap
        )
        taps = [laid_out[k : k - gap or None] for k in range(self.width)]
        if topic_index is not None:
            own_gaps = packing.pick(topic_index * self.width, window_rows)
            taps = [tf.maximum(tap, own_gaps) for tap in taps]
        projected = tf.reshape(projected, [-1, self.filters])
        terms = [(projected, tap + k if k else tap) for k, tap in enumerate(taps)]

        codes = None
        if self.positions and token_positions is not None:
            middles = self._middles(starts, lengths, window_rows, tf.size(token_positions))
            codes = packing.pick(tf.pad(token_positions, [[0, 1]]), middles)
        bias, by_position = biases(self, codes)
        if topic_index is not None:
            whole = tf.reduce_sum(tf.reshape(by_topic, [-1, self.width, self.filters]), axis=1)
            bias += tf.gather(whole, topic_index) * tf.cast(lengths + gap > 0, tf.float32)[:, None]
        # The bias and the ReLU keep order, so they can wait until after the pooling.
        return tf.nn.relu(self._pool([*terms, *by_position], window_rows, lengths + gap) + bias)

    def _pool(self, terms: packing.Terms, rows: tf.Tensor, windows: tf.Tensor) -> tf.Tensor:
        """A few texts at a time keeps the sums in cache, but a loop's gradient is slow."""
        # Only a width of 1 can leave a text without a window.
        if self.trainable or self.width == 1:
            return packing.max_by_row(packing.sum_of_rows(terms), rows, windows)
        sizes = tf.math.segment_sum(windows, tf.range(tf.size(windows)) // _TEXTS_A_PIECE)
        rows_in_piece = rows % _TEXTS_A_PIECE

        def pool_piece(piece_of: Callable[[tf.Tensor], tf.Tensor]) -> tf.Tensor:
            sums = packing.sum_of_rows([(table, piece_of(index)) for table, index in terms])
            return tf.math.segment_max(sums, piece_of(rows_in_piece))

        return packing.in_pieces(pool_piece, sizes, self.filters)

    def _middles(
        self, starts: tf.Tensor, lengths: tf.Tensor, window_rows: tf.Tensor, no_token: tf.Tensor
    ) -> tf.Tensor:
        """Each window's middle token or, where it hangs over an end, the nearest one."""
        gap = self.width - 1
        offsets = packing.ranges(tf.fill(tf.shape(lengths), -(gap // 2)), lengths + gap - gap // 2)
        offsets = tf.maximum(tf.minimum(offsets, packing.pick(lengths - 1, window_rows)), 0)
        return packing.pick(tf.where(lengths > 0, starts, no_token), window_rows) + offsets

    def get_config(self) -> dict[str, Any]:
        names = ("width", "filters", "max_tokens", "positions", "topic_dim")
        return super().get_config() | {name: getattr(self, name) for name in names}
