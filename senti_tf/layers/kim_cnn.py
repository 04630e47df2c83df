"""The paper's CNN, after Kim (2014)."""

from collections.abc import Sequence
from typing import Any

import keras
import tensorflow as tf


@keras.saving.register_keras_serializable("senti_tf")
class PooledConvolution(keras.layers.Layer):
    """Filters of one width, from float32 [batch, time, embed] to [batch, filters]:

        relu(b + max over t of (sum over k of x[t + k] W[k]))

    A text is its first `max_tokens` unmasked rows (0 for all), with `width - 1` rows of zeros at
    each end, so padding never changes the result. `kernel` holds the W[k] side by side.
    """

    def __init__(
        self, width: int, filters: int, max_tokens: int = 0, seed: int | None = None, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.width, self.filters, self.max_tokens, self.seed = width, filters, max_tokens, seed

    def build(self, input_shape: Any) -> None:
        shape = (input_shape[-1], self.width * self.filters)
        initializer = keras.initializers.GlorotUniform(self.seed)
        self.kernel = self.add_weight(shape, initializer, name="kernel")
        self.bias = self.add_weight((self.filters,), "zeros", name="bias")

    def call(self, words: tf.Tensor, mask: tf.Tensor | None = None) -> tf.Tensor:
        is_word = tf.ones_like(words[:, :, 0], tf.bool) if mask is None else tf.cast(mask, tf.bool)
        if self.max_tokens:
            is_word &= tf.cumsum(tf.cast(is_word, tf.int32), axis=1) <= self.max_tokens
        is_word = tf.cast(is_word, words.dtype)[:, :, None]

        ends = [[0, 0], [self.width - 1, self.width - 1], [0, 0]]
        kernel = tf.reshape(self.kernel.value, [-1, self.width, self.filters])
        sums = tf.nn.conv1d(
            tf.pad(words * is_word, ends), tf.transpose(kernel, [1, 0, 2]), 1, "VALID"
        )
        has_word = tf.nn.max_pool1d(tf.pad(is_word, ends), self.width, 1, "VALID") > 0
        largest = tf.reduce_max(tf.where(has_word, sums, sums.dtype.min), axis=1)
        largest = tf.where(tf.reduce_any(has_word, axis=1), largest, tf.zeros_like(largest))
        return tf.nn.relu(largest + self.bias.value)

    def compute_mask(self, *_: Any) -> None:
        return None

    def compute_output_shape(self, input_shape: Any) -> tuple[int | None, int]:
        return input_shape[0], self.filters

    def get_config(self) -> dict[str, Any]:
        names = ("width", "filters", "max_tokens", "seed")
        return super().get_config() | {name: getattr(self, name) for name in names}


@keras.saving.register_keras_serializable("senti_tf")
class KimCNN(keras.layers.Layer):
    """A `PooledConvolution` of each width, joined: float32 [batch, len(widths) * filters]."""

    def __init__(
        self,
        widths: Sequence[int] = (3, 4, 5),
        filters: int = 100,
        max_tokens: int = 0,
        seed: int | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.widths, self.filters = tuple(widths), filters
        self.max_tokens, self.seed = max_tokens, seed
        seeds = [None if seed is None else seed + width for width in widths]
        self.convolutions = [
            PooledConvolution(width, filters, max_tokens, own_seed, dtype=self.dtype_policy)
            for width, own_seed in zip(widths, seeds, strict=True)
        ]

    def build(self, input_shape: Any) -> None:
        for convolution in self.convolutions:
            convolution.build(input_shape)

    def call(self, words: tf.Tensor, mask: tf.Tensor | None = None) -> tf.Tensor:
        return tf.concat([convolve(words, mask=mask) for convolve in self.convolutions], axis=1)

    def compute_mask(self, *_: Any) -> None:
        return None

    def compute_output_shape(self, input_shape: Any) -> tuple[int | None, int]:
        return input_shape[0], len(self.widths) * self.filters

    def get_config(self) -> dict[str, Any]:
        names = ("widths", "filters", "max_tokens", "seed")
        return super().get_config() | {name: getattr(self, name) for name in names}
