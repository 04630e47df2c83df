"""`keras.layers.RNN` for a packed batch."""

from typing import Any

import keras
import tensorflow as tf

from senti_tf.layers.clipped_cell import ClippedCell, State
from senti_tf.layers.packed.wrapper import PackedWrapper
from senti_tf.text import packing


@keras.saving.register_keras_serializable("senti_tf")
class PackedRNN(PackedWrapper):
    """Runs a cell's `step` over each text.

    Texts are sorted by length, so step t works on just those that have a token t.
    `pooling` is "last", the last token's output, or "max". With "max", a `window` cuts long
    texts into pieces that run side by side, which bounds the number of steps.
    """

    def __init__(
        self,
        plain: ClippedCell,
        backwards: bool = False,
        pooling: str = "last",
        window: int = 0,
        **kwargs: Any,
    ) -> None:
        super().__init__(plain, **kwargs)
        self.features = plain.units
        self.backwards, self.pooling, self.window = backwards, pooling, window

    def call(
        self,
        vectors: tf.Tensor,
        index: tf.Tensor,
        lengths: tf.Tensor,
        token_positions: tf.Tensor | None = None,
        topic_vectors: tf.Tensor | None = None,
        topic_index: tf.Tensor | None = None,
    ) -> tf.Tensor:
        order, step_sizes = self._time_major(lengths)
        codes = None if token_positions is None else tf.gather(token_positions, order)
        bias, by_position = self.biases(codes)
        for_words, for_topics = self.split_kernel()
        by_word = (tf.nn.bias_add(vectors @ for_words, bias), tf.gather(index, order))
        rows, by_topic = packing.row_ids(lengths), None
        if topic_index is not None:
            longest_first = tf.gather(topic_index, tf.gather(rows, order[: step_sizes[0]]))
            by_topic = tf.gather(topic_vectors, longest_first) @ for_topics
        outputs = self._scan([*by_position, by_word], by_topic, step_sizes)

        place = tf.math.invert_permutation(order)
        if self.pooling == "last":
            rows = packing.indices_where(lengths > 0)
            final = tf.cumsum(lengths) - (lengths if self.backwards else 1)
            place = tf.gather(place, tf.gather(final, rows))
        return packing.max_by_row(tf.gather(outputs, place), rows, lengths)

    def _time_major(self, lengths: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """The tokens in the order that the steps take them, and how many each step takes."""
        if self.window:
            pieces = (lengths + self.window - 1) // self.window
            before = packing.ranges(tf.zeros_like(pieces), pieces) * self.window
            lengths = tf.minimum(tf.gather(lengths, packing.row_ids(pieces)) - before, self.window)
        ends = tf.cumsum(lengths)
        firsts = ends - 1 if self.backwards else ends - lengths
        lengths, longest_first = tf.math.top_k(lengths, tf.size(lengths))
        # One step, even if it is empty, keeps the shapes defined when there are no tokens.
        times = tf.range(tf.maximum(tf.reduce_max(lengths), 1))
        step_sizes = tf.reduce_sum(tf.cast(times[:, None] < lengths, tf.int32), axis=1)
        rows = packing.ranges(tf.zeros_like(step_sizes), step_sizes)
        offsets = packing.row_ids(step_sizes) * (-1 if self.backwards else 1)
        return tf.gather(tf.gather(firsts, longest_first), rows) + offsets, step_sizes

    def _scan(
        self, terms: packing.RowLookups, by_topic: tf.Tensor | None, step_sizes: tf.Tensor
    ) -> tf.Tensor:
        cell = self.plain
        steps, weights = tf.size(step_sizes), cell.step_weights()

        def by_step(width: int) -> tf.TensorArray:
            return tf.TensorArray(tf.float32, steps, infer_shape=False, element_shape=[None, width])

        # Gathered within its step, an input is still in cache, but that has a slow gradient.
        if not self.forward_only:
            gathered = by_step(cell.gates * cell.units)
            gathered = gathered.split(packing.sum_of_rows(terms), step_sizes)
        firsts = tf.cumsum(step_sizes, exclusive=True)[:, None]
        state_shapes = tf.stack([step_sizes, tf.fill([steps], cell.units)], axis=1)

        def advance(time: tf.Tensor, state: State, outputs: tf.TensorArray) -> Any:
            shape = tf.gather(state_shapes, time)
            if self.forward_only:
                span = tf.gather(firsts, time), tf.slice(shape, [0], [1])
                inputs = packing.sum_of_rows([(table, tf.slice(at, *span)) for table, at in terms])
            else:
                inputs = gathered.read(time)
            if by_topic is not None:
                inputs += tf.slice(by_topic, [0, 0], shape * [1, cell.gates])
            state = tuple(tf.slice(part, [0, 0], shape) for part in state)
            state = cell.step(inputs, state, *weights)
            return time + 1, state, outputs.write(time, state[0])

        start = (tf.zeros([step_sizes[0], cell.units]),) * cell.state_count
        state_invariants = (tf.TensorShape([None, None]),) * cell.state_count
        *_, outputs = tf.while_loop(
            lambda time, *_: time < steps,
            advance,
            (0, start, by_step(cell.units)),
            shape_invariants=(tf.TensorShape([]), state_invariants, tf.TensorShape(None)),
            parallel_iterations=1,
        )
        return tf.reshape(outputs.concat(), [-1, cell.units])

    def get_config(self) -> dict[str, Any]:
        names = ("backwards", "pooling", "window")
        return super().get_config() | {name: getattr(self, name) for name in names}
