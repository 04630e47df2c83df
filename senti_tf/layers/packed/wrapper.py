"""What the packed layers share: each wraps a plain layer, and runs on that layer's weights."""

from typing import Any, Self

import keras
import tensorflow as tf

from senti_tf.text import packing
from senti_tf.text.positions import NO_TOPIC


class PackedWrapper(keras.layers.Layer):
    """Reads a packed batch and gives float32 [batch, features]. `call` takes, in this order:

        vectors          float32 [distinct words, embed]
        index            int32 [tokens], into `vectors`
        lengths          int32 [batch]
        token_positions  int32 [tokens], see `text.positions`; None when there is no topic
        topic_vectors    float32 [distinct topics, topic_dim]
        topic_index      int32 [batch], into `topic_vectors`; None is a vector of zeros for all

    With `topic_dim`, the result is the plain layer's after `TopicConcat`. With `positions`, each
    place beside the topic's mention has a bias of its own, which the paper does not have.
    `forward_only` picks a route to the same result that is faster, but slow to differentiate.
    """

    def __init__(
        self,
        plain: keras.layers.Layer,
        positions: int = 0,
        topic_dim: int = 0,
        forward_only: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.plain, self.positions, self.topic_dim = plain, positions, topic_dim
        self.forward_only = forward_only
        self.supports_jit = False  # XLA needs sizes that do not depend on the data

    def build(self, vectors_shape: Any) -> None:
        if not self.plain.built:
            self.plain.build((None, vectors_shape[-1] + self.topic_dim))
        if self.positions:
            shape = (self.positions, *self.plain.bias.shape)
            self.position_bias = self.add_weight(shape, "zeros", name="position_bias")

    def split_kernel(self) -> tuple[tf.Tensor, tf.Tensor]:
        """The rows that meet a word's vector, and those that meet the topic's.

        Multiplied apart, a word is projected once however many topics it occurs with.
        """
        kernel = tf.convert_to_tensor(self.plain.kernel.value)
        words = kernel.shape[0] - self.topic_dim
        return kernel[:words], kernel[words:]

    def biases(self, codes: tf.Tensor | None) -> tuple[tf.Tensor, packing.RowLookups]:
        """The bias for every row, and any term that differs from row to row.

        Without a topic all rows have the same position, so its bias joins the first at no cost.
        """
        bias = tf.convert_to_tensor(self.plain.bias.value)
        if not self.positions:
            return bias, []
        by_code = tf.convert_to_tensor(self.position_bias.value)
        if codes is None:
            return bias + by_code[NO_TOPIC], []
        return bias, [(by_code, codes)]

    def compute_output_spec(self, *_: Any, **__: Any) -> keras.KerasTensor:
        return keras.KerasTensor((None, self.features))

    def get_config(self) -> dict[str, Any]:
        names = ("positions", "topic_dim", "forward_only")
        config = super().get_config() | {name: getattr(self, name) for name in names}
        return config | {"plain": keras.saving.serialize_keras_object(self.plain)}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        return cls(**config | {"plain": keras.saving.deserialize_keras_object(config["plain"])})
