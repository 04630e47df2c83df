"""Index arithmetic for packed batches, which hold every text's tokens end to end.

`lengths`, int32 [batch], says how many tokens each text has. Nothing is padded, so a long text
costs only its own length.
"""

from collections.abc import Callable, Sequence
from typing import Any

import tensorflow as tf

RowLookups = Sequence[
    tuple[tf.Tensor, tf.Tensor]
]  # (table, index) pairs, each meaning `table[index]`


def row_ids(lengths: tf.Tensor) -> tf.Tensor:
    """The text that each token belongs to: [2, 0, 1] gives [0, 0, 2]."""
    # Ranges whose high bits are the row take little over half the time of a running sum.
    starts = tf.range(tf.size(lengths, tf.int64)) * 2**32
    numbers = ranges(starts, starts + tf.cast(lengths, tf.int64))
    return tf.cast(tf.bitwise.right_shift(numbers, 32), tf.int32)


def ranges(starts: tf.Tensor, limits: tf.Tensor, steps: Any = 1) -> tf.Tensor:
    """Every range end to end: [0, 7], [2, 8] gives [0, 1, 7]."""
    return tf.raw_ops.RaggedRange(starts=starts, limits=limits, deltas=steps).rt_dense_values


def gather_scalars(values: tf.Tensor, indices: tf.Tensor) -> tf.Tensor:
    """`values[indices]` for a vector. For single numbers this op takes half the time of Gather."""
    return tf.gather_nd(values, tf.expand_dims(indices, -1))


def search(bound: Any, ordered: tf.Tensor, values: tf.Tensor) -> tf.Tensor:
    """Where `values` belong in a sorted vector, by the op `LowerBound` or `UpperBound`."""
    places = bound(sorted_inputs=tf.expand_dims(ordered, 0), values=tf.expand_dims(values, 0))
    return tf.squeeze(places, 0)


def indices_where(mask: tf.Tensor) -> tf.Tensor:
    """The int32 indices at which a vector is true."""
    return tf.cast(tf.reshape(tf.where(mask), [-1]), tf.int32)


def count_by_row(mask: tf.Tensor, rows: tf.Tensor, batch: tf.Tensor) -> tf.Tensor:
    """Each text's sum of `mask`, which is bool or int32 [tokens]. `batch` only gives the size."""
    return tf.math.unsorted_segment_sum(tf.cast(mask, tf.int32), rows, tf.size(batch))


def max_by_row(values: tf.Tensor, rows: tf.Tensor, lengths: tf.Tensor) -> tf.Tensor:
    """From [tokens, width] to [batch, width]. An empty text gives zeros."""
    largest = tf.math.segment_max(values, rows)
    return tf.pad(largest, [[0, tf.size(lengths) - tf.shape(largest)[0]], [0, 0]])


def sum_of_rows(terms: RowLookups) -> tf.Tensor:
    """Adds up `table[index]` for each (table, index)."""
    total = tf.gather(*terms[0])
    for table, index in terms[1:]:
        # Taking turns keeps two large buffers alive, not one for each term, so they stay cached.
        with tf.control_dependencies([total]):
            total += tf.gather(table, index)
    return total


def map_pieces(
    compute: Callable[[Callable[[tf.Tensor], tf.Tensor]], tf.Tensor], sizes: tf.Tensor, width: int
) -> tf.Tensor:
    """Stacks `compute(piece_of)`, float32 [rows, width], for pieces of these sizes, end to end.

    `piece_of` takes the current piece out of a vector.
    """
    sizes = tf.expand_dims(sizes, 1)
    starts, count = tf.cumsum(sizes, exclusive=True), tf.size(sizes)

    def advance(index: tf.Tensor, done: tf.TensorArray) -> Any:
        span = tf.gather(starts, index), tf.gather(sizes, index)
        return index + 1, done.write(index, compute(lambda vector: tf.slice(vector, *span)))

    empty = tf.TensorArray(tf.float32, count, infer_shape=False, element_shape=[None, width])
    _, done = tf.while_loop(lambda index, _: index < count, advance, (0, empty))
    return tf.reshape(done.concat(), [-1, width])


def cond_as_loop(needed: tf.Tensor, compute: Callable[[], Any], otherwise: Any) -> Any:
    """`compute() if needed else otherwise` for vectors, as a loop that runs once or not at all.

    `tf.cond` waits for another thread, so it hangs in the saved model, which gives each slice of
    a request a single one.
    """
    shapes = tf.nest.map_structure(lambda _: tf.TensorShape([None]), otherwise)
    return tf.while_loop(
        lambda to_do, _: to_do,
        lambda *_: (False, compute()),
        (needed, otherwise),
        shape_invariants=(tf.TensorShape([]), shapes),
    )[1]


def splice(
    items: tf.Tensor, at: tf.Tensor, starts: tf.Tensor, sizes: tf.Tensor
) -> tuple[tf.Tensor, tf.Tensor]:
    """Replaces the items `at`, int64 [replaced, 1], by runs from a second list.

    Returns an index into the two lists joined, and how many entries each item became.
    """
    size = tf.size(items)
    firsts = tf.tensor_scatter_nd_update(tf.range(size), at, size + starts)
    counts = tf.tensor_scatter_nd_update(tf.ones_like(items), at, sizes)
    return ranges(firsts, firsts + counts), counts


def unpack(values: tf.Tensor, lengths: tf.Tensor) -> list[list[Any]]:
    """A Python list for each text. Not for use in a graph."""
    flat, ends = values.numpy().tolist(), tf.cumsum(lengths).numpy().tolist()
    return [flat[start:end] for start, end in zip([0, *ends], ends, strict=False)]
