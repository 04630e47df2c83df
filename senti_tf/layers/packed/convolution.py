"""`PooledConvolution` on a packed batch."""

from collections.abc import Callable
from typing import Any

import keras
import tensorflow as tf

from senti_tf.layers.kim_cnn import PooledConvolution
from senti_tf.layers.packed.wrapper import PackedWrapper
from senti_tf.text import packing

_TEXTS_A_PIECE = 44


@keras.saving.register_keras_serializable("senti_tf")
class PackedConvolution(PackedWrapper):
    """Each distinct word is multiplied by the kernel once, and a window then only adds up rows.

    A window takes the position bias of its middle word.
    """

    def __init__(self, plain: PooledConvolution, **kwargs: Any) -> None:
        super().__init__(plain, **kwargs)
        self.width, self.features, self.max_tokens = plain.width, plain.filters, plain.max_tokens

    def call(
        self,
        vectors: tf.Tensor,
        index: tf.Tensor,
        lengths: tf.Tensor,
        token_positions: tf.Tensor | None = None,
        topic_vectors: tf.Tensor | None = None,
        topic_index: tf.Tensor | None = None,
    ) -> tf.Tensor:
        starts = tf.cumsum(lengths, exclusive=True)
        if self.max_tokens:
            lengths = tf.minimum(lengths, self.max_tokens)
            index = tf.gather(index, packing.ranges(starts, starts + lengths))

        # Lay the texts out with a gap of zero rows around each; every offset starts a window.
        gap = self.width - 1
        window_rows = packing.row_ids(lengths + gap)
        places = tf.range(tf.size(index)) + gap * (packing.row_ids(lengths) + 1)
        for_words, for_topics = self.split_kernel()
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
            own_gaps = packing.gather_scalars(topic_index * self.width, window_rows)
            taps = [tf.maximum(tap, own_gaps) for tap in taps]
        projected = tf.reshape(projected, [-1, self.features])
        terms = [(projected, tap + k if k else tap) for k, tap in enumerate(taps)]

        codes = None
        if self.positions and token_positions is not None:
            middles = self._middles(starts, lengths, window_rows, tf.size(token_positions))
            codes = packing.gather_scalars(tf.pad(token_positions, [[0, 1]]), middles)
        bias, by_position = self.biases(codes)
        if topic_index is not None:
            whole = tf.reduce_sum(tf.reshape(by_topic, [-1, self.width, self.features]), axis=1)
            bias += tf.gather(whole, topic_index) * tf.cast(lengths + gap > 0, tf.float32)[:, None]
        # The bias and the ReLU keep order, so they can wait until after the pooling.
        return tf.nn.relu(self._pool([*terms, *by_position], window_rows, lengths + gap) + bias)

    def _pool(self, terms: packing.RowLookups, rows: tf.Tensor, windows: tf.Tensor) -> tf.Tensor:
        """A few texts at a time keeps the sums in cache, but a loop's gradient is slow."""
        # Only a width of 1 can leave a text without a window.
        if not self.forward_only or self.width == 1:
            return packing.max_by_row(packing.sum_of_rows(terms), rows, windows)
        sizes = tf.math.segment_sum(windows, tf.range(tf.size(windows)) // _TEXTS_A_PIECE)
        rows_in_piece = rows % _TEXTS_A_PIECE

        def pool_piece(piece_of: Callable[[tf.Tensor], tf.Tensor]) -> tf.Tensor:
            sums = packing.sum_of_rows([(table, piece_of(index)) for table, index in terms])
            return tf.math.segment_max(sums, piece_of(rows_in_piece))

        return packing.map_pieces(pool_piece, sizes, self.features)

    def _middles(
        self, starts: tf.Tensor, lengths: tf.Tensor, window_rows: tf.Tensor, no_token: tf.Tensor
    ) -> tf.Tensor:
        """Each window's middle token or, where it hangs over an end, the nearest one."""
        gap = self.width - 1
        offsets = packing.ranges(tf.fill(tf.shape(lengths), -(gap // 2)), lengths + gap - gap // 2)
        offsets = tf.maximum(
            tf.minimum(offsets, packing.gather_scalars(lengths - 1, window_rows)), 0
        )
        return (
            packing.gather_scalars(tf.where(lengths > 0, starts, no_token), window_rows) + offsets
        )
