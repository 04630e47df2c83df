"""gensim's `Word2Vec.score` for every class at once, in the graph."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf

from senti_tf.text import packing

# gensim reads log sigmoid from a table with 83 steps a unit, and skips any |f| of 6 or more.
# That table is a staircase, so a rounding error in f could change a text's result with its batch.
# Vectors on this grid make every dot product exact in float32, and integers do so for the sums.
VECTOR_GRID = 2.0**-9
_SCORE_UNIT = 2.0**-18
_STEPS = 12 * 83
_LOG_SIGMOID = np.pad(-np.logaddexp(0, 6 - 12 * np.arange(_STEPS) / 1000), 1)
_SLOT_SCALE = 83 * (1 + 2.0**-22)  # a hair over 83, so that f = -6 lands in the first zero
_SLOT_OFFSET = _STEPS / 2 + 1


@keras.saving.register_keras_serializable("senti_tf")
class BayesScorer(keras.layers.Layer):
    """Log-likelihood under each class's skip-gram model plus log prior (Taddy 2015).

    For each known word, each node on its Huffman path and each known neighbour in the window, a
    class gains log sigmoid(sign * node . neighbour). The best class is shifted to 0.
    """

    def __init__(
        self,
        vocabulary_size: int,
        words: int,
        path_nodes: int,
        classes: int,
        dim: int,
        window: int,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.vocabulary_size, self.words, self.path_nodes = vocabulary_size, words, path_nodes
        self.classes, self.dim, self.window = classes, dim, window

    def build(self, *_: Any) -> None:
        def frozen(name: str, dtype: str, *shape: int) -> keras.Variable:
            return self.add_weight(shape, "zeros", dtype, trainable=False, name=name)

        self.word_of_id = frozen("word_of_id", "int32", self.vocabulary_size)  # -1 if unknown
        self.path_bounds = frozen("path_bounds", "int32", self.words + 1)
        self.path_node = frozen("path_node", "int32", self.path_nodes)
        self.path_sign = frozen("path_sign", "float32", self.path_nodes)
        self.word_vectors = frozen("word_vectors", "float32", self.classes, self.words, self.dim)
        self.node_vectors = frozen("node_vectors", "float32", self.classes, self.words, self.dim)
        self.log_prior = frozen("log_prior", "float32", self.classes)

    def _for_every_class(self, vectors: keras.Variable, rows: tf.Tensor) -> tf.Tensor:
        """`vectors[:, rows]`, as a gather along the first axis, which is the fast kind."""
        class_starts = self.words * tf.range(self.classes)[:, None, None]
        return tf.gather(tf.reshape(vectors.value, [-1, self.dim]), class_starts + rows)

    def log_likelihood(self, ids: tf.Tensor, lengths: tf.Tensor) -> tf.Tensor:
        """float64 [batch, classes]."""
        words, rows = tf.gather(self.word_of_id.value, ids), packing.row_ids(lengths)
        is_known = words >= 0
        lengths = packing.count_by_row(is_known, rows, lengths)
        known = packing.indices_where(is_known)
        words, rows = tf.gather(words, known), tf.gather(rows, known)

        # Line up every path node of every token, and cut the line into blocks. A block spans few
        # tokens, so one small matrix product pairs its nodes with all of their neighbours.
        starts = tf.gather(self.path_bounds.value, words)
        limits = tf.gather(self.path_bounds.value, words + 1)
        entries, owners = packing.ranges(starts, limits), packing.row_ids(limits - starts)
        block = 16 if self.window < 5 else 96
        padding = [[0, block - tf.size(entries) % block]]

        def in_blocks(values: tf.Tensor, fill: Any = 0) -> tf.Tensor:
            return tf.reshape(tf.pad(values, padding, constant_values=fill), [-1, block])

        entry_rows = tf.gather(rows, owners)
        row_ends = tf.cumsum(lengths)
        low = tf.maximum(owners - self.window, tf.gather(row_ends - lengths, entry_rows))
        high = tf.minimum(owners + self.window + 1, tf.gather(row_ends, entry_rows))
        low, high, owners = in_blocks(low), in_blocks(high), in_blocks(owners)
        span = tf.maximum(tf.reduce_max(high - low[:, :1]), 1)
        neighbours = low[:, :1] + tf.range(span)  # [blocks, span]
        neighbour_words = tf.gather(tf.pad(words, [[0, span]]), neighbours)
        nodes = in_blocks(tf.gather(self.path_node.value, entries))
        products = tf.matmul(  # [classes, blocks, block, span]
            self._for_every_class(self.node_vectors, nodes),
            self._for_every_class(self.word_vectors, neighbour_words),
            transpose_b=True,
        )

        at, low, high = neighbours[:, None], low[:, :, None], high[:, :, None]
        paired = (at >= low) & (at < high) & tf.not_equal(at, owners[:, :, None])
        paired = tf.cast(paired, tf.float32)
        scales = in_blocks(tf.gather(self.path_sign.value, entries) * _SLOT_SCALE)
        slots = products * (paired * scales[:, :, None]) + paired * _SLOT_OFFSET
        slots = tf.cast(tf.clip_by_value(slots, 0.0, _STEPS + 1.0), tf.int32)
        terms = packing.gather_scalars(np.round(_LOG_SIGMOID / _SCORE_UNIT).astype(np.int32), slots)
        by_entry = tf.transpose(tf.reshape(tf.reduce_sum(terms, axis=3), [self.classes, -1]))
        totals = tf.math.unsorted_segment_sum(
            tf.cast(by_entry, tf.int64),
            tf.pad(entry_rows, padding, constant_values=-1),
            tf.size(lengths),
        )
        return tf.cast(totals, tf.float64) * _SCORE_UNIT

    def call(self, ids: tf.Tensor, lengths: tf.Tensor) -> tf.Tensor:
        joint = self.log_likelihood(ids, lengths) + tf.cast(self.log_prior.value, tf.float64)
        return tf.cast(joint - tf.reduce_max(joint, axis=1, keepdims=True), tf.float32)

    def compute_output_shape(self, *_: Any, **__: Any) -> tuple[None, int]:
        return None, self.classes

    def get_config(self) -> dict[str, Any]:
        names = ("vocabulary_size", "words", "path_nodes", "classes", "dim", "window")
        return super().get_config() | {name: getattr(self, name) for name in names}
