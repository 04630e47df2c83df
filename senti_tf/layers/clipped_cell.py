"""What the LSTM's cell and the GRU's share."""

from typing import Any, ClassVar

import keras
import tensorflow as tf

State = tuple[tf.Tensor, ...]


class ClippedCell(keras.layers.Layer):
    """A cell for `keras.layers.RNN` whose gradient is clamped inside the gates, at every step.

    A `gradient_clip` of 0 sets no limit. Weights start at Normal(0, 0.1) and biases at 0.
    """

    gates: ClassVar[int]
    state_count: ClassVar[int]

    def __init__(
        self, units: int, gradient_clip: float = 100.0, seed: int | None = None, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.units, self.gradient_clip, self.seed = units, gradient_clip, seed
        self.state_size, self.output_size = [units] * self.state_count, units

    def add_normal_weight(self, name: str, *shape: int) -> keras.Variable:
        # With one seed for all, the weights would start as copies of each other.
        seed = None if self.seed is None else self.seed + len(self.weights)
        initializer = keras.initializers.RandomNormal(stddev=0.1, seed=seed)
        return self.add_weight(shape, initializer, name=name)

    def build(self, input_shape: Any) -> None:
        width = self.gates * self.units
        self.kernel = self.add_normal_weight("kernel", input_shape[-1], width)
        self.recurrent_kernel = self.add_normal_weight("recurrent_kernel", self.units, width)
        self.bias = self.add_weight((width,), "zeros", name="bias")

    def call(self, inputs: tf.Tensor, states: State) -> tuple[tf.Tensor, list[tf.Tensor]]:
        projected = inputs @ self.kernel.value + self.bias.value
        state = self.step(projected, tuple(tf.nest.flatten(states)), *self.step_weights())
        return state[0], list(state)

    def step_weights(self) -> list[tf.Tensor]:
        """What `step` takes after the state. A loop can read them once, before it starts."""
        return [tf.convert_to_tensor(self.recurrent_kernel.value)]

    def step(self, projected: tf.Tensor, state: State, *weights: tf.Tensor) -> State:
        """`projected` is x W + b, float32 [batch, gates * units]. The first state is the output."""
        raise NotImplementedError

    def clip_gradient(self, value: tf.Tensor) -> tf.Tensor:
        """Leaves `value` alone, and clamps each element of the gradient that flows back to it."""
        limit = self.gradient_clip

        @tf.custom_gradient
        def clipped(tensor: tf.Tensor) -> Any:
            return tf.identity(tensor), lambda gradient: tf.clip_by_value(gradient, -limit, limit)

        return clipped(value) if limit else value

    def get_config(self) -> dict[str, Any]:
        names = ("units", "gradient_clip", "seed")
        return super().get_config() | {name: getattr(self, name) for name in names}
