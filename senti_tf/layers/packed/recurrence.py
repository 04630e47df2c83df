"""What the LSTM and the GRU share: stepping through a packed batch."""

from typing import Any, ClassVar

import keras
import tensorflow as tf

from senti_tf.layers.packed.position_bias import biases
from senti_tf.layers.topic_vector import split_kernel
from senti_tf.text import packing

State = tuple[tf.Tensor, ...]


class PackedRecurrence(keras.layers.Layer):
    """Runs `step` over each text and gives float32 [batch, units].

    Texts are sorted by length, so step t works on just those that have a token t.
    `pooling` is "last", the last token's output, or "max". With "max", a `window` cuts long
    texts into pieces that run side by side, which bounds the number of steps. With
    `topic_dim`, a step reads a word's vector joined to its text's topic vector.
    """

    gates: ClassVar[int]
    states: ClassVar[int]

    def __init__(
        self,
        units: int,
        gradient_clip: float = 0.0,
        backwards: bool = False,
        pooling: str = "last",
        window: int = 0,
        positions: int = 0,
        topic_dim: int = 0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.units, self.gradient_clip, self.backwards = units, gradient_clip, backwards
        self.pooling, self.window, self.positions = pooling, window, positions
        self.topic_dim = topic_dim

    def add_normal_weight(self, name: str, *shape: int) -> keras.Variable:
        return self.add_weight(shape, keras.initializers.RandomNormal(stddev=0.1), name=name)

    def build(self, vectors_shape: Any) -> None:
        width = self.gates * self.units
        self.kernel = self.add_normal_weight("kernel", vectors_shape[-1] + self.topic_dim, width)
        self.recurrent_kernel = self.add_normal_weight("recurrent_kernel", self.units, width)
        self.bias = self.add_weight((width,), "zeros", name="bias")
        if self.positions:
            self.position_bias = self.add_weight(
                (self.positions, width), "zeros", name="position_bias"
            )

    def step_weights(self) -> list[tf.Tensor]:
        """Read once, outside the loop, and handed to every step."""
        return [tf.convert_to_tensor(self.recurrent_kernel.value)]

    def step(self, inputs: tf.Tensor, state: State, *weights: tf.Tensor) -> State:
        """`inputs` is x W + b, float32 [rows, gates * units]. The output is the first state."""
        raise NotImplementedError

    def clip_gradient(self, value: tf.Tensor) -> tf.Tensor:
        """Leaves `value` alone, and clamps each element of the gradient that flows back to it."""
        limit = self.gradient_clip

        @tf.custom_gradient
        def clipped(tensor: tf.Tensor) -> Any:
            return tf.identity(tensor), lambda gradient: tf.clip_by_value(gradient, -limit, limit)

        return clipped(value) if limit and self.trainable else value

    def call(
        self,
        vectors: tf.Tensor,  # float32 [distinct, embed]
        index: tf.Tensor,  # int32 [tokens]
        lengths: tf.Tensor,  # int32 [batch]
        token_positions: tf.Tensor | None = None,  # int32 [tokens]; None is position 0 for all
        topic_vectors: tf.Tensor | None = None,  # float32 [distinct topics, topic_dim]
        topic_index: tf.Tensor | None = None,  # int32 [batch]; None is a vector of zeros for all
    ) -> tf.Tensor:
        order, step_sizes = self._time_major(lengths)
        codes = None if token_positions is None else tf.gather(token_positions, order)
        bias, by_position = biases(self, codes)
        for_words, for_topics = split_kernel(self)
        by_word = (tf.nn.bias_add(vectors @ for_words, bias), tf.gather(index, order))
        rows, by_topic = packing.row_ids(lengths), None
        if topic_index is not None:
            longest_first = tf.gather(topic_index, tf.gather(rows, order[: step_sizes[0]]))
            by_topic = tf.gather(topic_vectors, longest_first) @ for_topics
        outputs = self._scan([*by_position, by_word], by_topic, step_sizes)

        place = tf.math.invert_permutation(order)
        if self.pooling == "last":
            rows = packing.true_at(lengths > 0)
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
        self, terms: packing.Terms, by_topic: tf.Tensor | None, step_sizes: tf.Tensor
    ) -> tf.Tensor:
        steps, weights = tf.size(step_sizes), self.step_weights()

        def by_step(width: int) -> tf.TensorArray:
            return tf.TensorArray(tf.float32, steps, infer_shape=False, element_shape=[None, width])

        # Gathered within its step, an input is still in cache, but that has a slow gradient.
        if self.trainable:
            gathered = by_step(self.gates * self.units)
            gathered = gathered.split(packing.sum_of_rows(terms), step_sizes)
        firsts = tf.cumsum(step_sizes, exclusive=True)[:, None]
        state_shapes = tf.stack([step_sizes, tf.fill([steps], self.units)], axis=1)

        def advance(time: tf.Tensor, state: State, outputs: tf.TensorArray) -> Any:
            shape = tf.gather(state_shapes, time)
            if self.trainable:
                inputs = gathered.read(time)
            else:
                span = tf.gather(firsts, time), tf.slice(shape, [0], [1])
                inputs = packing.sum_of_rows([(table, tf.slice(at, *span)) for table, at in terms])
            if by_topic is not None:
                inputs += tf.slice(by_topic, [0, 0], shape * [1, self.gates])
            state = tuple(tf.slice(part, [0, 0], shape) for part in state)
            state = self.step(inputs, state, *weights)
            return time + 1, state, outputs.write(time, state[0])

        start = (tf.zeros([step_sizes[0], self.units]),) * self.states
        state_invariants = (tf.TensorShape([None, None]),) * self.states
        *_, outputs = tf.while_loop(
            lambda time, *_: time < steps,
            advance,
            (0, start, by_step(self.units)),
            shape_invariants=(tf.TensorShape([]), state_invariants, tf.TensorShape(None)),
            parallel_iterations=1,
        )
        return tf.reshape(outputs.concat(), [-1, self.units])

    def get_config(self) -> dict[str, Any]:
        reading = ("backwards", "pooling", "window", "positions", "topic_dim")
        names = ("units", "gradient_clip", *reading)
        return super().get_config() | {name: getattr(self, name) for name in names}
