"""Spreads a request over the cores, inside the graph."""

from collections.abc import Callable, Mapping

import tensorflow as tf

from senti_tf.text import packing, patterns

_ROW_OVERHEAD_BYTES = 16
_ORDINARY_TOPIC_BYTES = 32
_SMALLEST_TO_SPLIT_BYTES = 3_000


def _bounds(texts: tf.Tensor, topics: tf.Tensor | None, slice_bytes: int) -> tf.Tensor:
    """Cuts into slices of like size: one for a small request, otherwise an even number."""
    sizes = tf.minimum(tf.strings.length(texts), 4 * patterns.MAX_CHARACTERS)
    if topics is not None:
        # Any token may start a mention, so the search grows with the topic as well.
        topic_sizes = tf.minimum(tf.strings.length(topics), patterns.MAX_TOPIC_CHARACTERS)
        sizes *= 1 + topic_sizes // _ORDINARY_TOPIC_BYTES
    sizes = tf.cast(sizes + _ROW_OVERHEAD_BYTES, tf.int64)
    total = tf.reduce_sum(sizes)
    count = 2 * (total // (2 * slice_bytes)) + 1
    count += tf.cast(total >= _SMALLEST_TO_SPLIT_BYTES, tf.int64)
    cuts = tf.range(count + 1) * total // count
    return packing.search(tf.raw_ops.UpperBound, tf.cumsum(sizes), cuts)


def in_slices(
    score: Callable[..., tf.Tensor], columns: Mapping[str, tf.Tensor], slice_bytes: int, width: int
) -> tf.Tensor:
    """Stacks `score(**columns)`, float32 [rows, width], for each slice of the columns.

    Each slice is one task for the thread pool, so memory is bounded whatever the request's size.
    `MapDefun` is the one op that can also forbid the ops inside it to split their own work, which
    would only add waits.
    """
    bounds = _bounds(columns["texts"], columns.get("topics"), slice_bytes)
    starts, stops = bounds[:-1], bounds[1:]
    rows = stops - starts
    most_rows = tf.reduce_max(rows)

    @tf.function(input_signature=[tf.TensorSpec([], tf.int32)] * 2, autograph=False)
    def score_slice(start: tf.Tensor, stop: tf.Tensor) -> tf.Tensor:
        scored = score(**{name: column[start:stop] for name, column in columns.items()})
        return tf.pad(scored, [[0, most_rows - (stop - start)], [0, 0]])

    function = score_slice.get_concrete_function()
    [padded] = tf.raw_ops.MapDefun(
        arguments=[starts, stops],
        captured_inputs=function.captured_inputs,
        output_types=[tf.float32],
        output_shapes=[[None, width]],
        f=function,
        max_intra_op_parallelism=1,
    )
    firsts = tf.range(tf.size(starts)) * most_rows
    return tf.gather(tf.reshape(padded, [-1, width]), packing.ranges(firsts, firsts + rows))
