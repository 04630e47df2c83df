"""Word vectors, looked up once for each distinct word of a batch."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf
from numpy.typing import NDArray


@keras.saving.register_keras_serializable("senti_tf")
class WordEmbedding(keras.layers.Layer):
    """Maps int32 [tokens] to float32 [distinct, dim] and an int32 [tokens] index into that.

    Later layers project each distinct word once, and the gradient names no row twice, which
    row-wise optimisers need.

    With `compact`, rows are int8 with a scale each. With `basis_dim`, a trained linear map of
    frozen vectors is added to the rows, so what training learns also moves words it never sees.
    `adapter_units` puts a network with one hidden layer beside that map.
    """

    def __init__(
        self,
        words: int,
        dim: int,
        compact: bool = False,
        basis_dim: int = 0,
        adapter_units: int = 0,
        seed: int | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.words, self.dim, self.compact, self.basis_dim = words, dim, compact, basis_dim
        self.adapter_units, self.seed = adapter_units, seed

    def build(self, input_shape: Any) -> None:
        shape = (self.words, self.dim)
        if self.compact:
            self.codes = self.add_weight(shape, "zeros", "int8", trainable=False, name="codes")
            self.scales = self.add_weight((self.words, 1), "ones", trainable=False, name="scales")
        else:
            # As the paper starts a word that has no pretrained vector.
            uniform = keras.initializers.RandomUniform(-0.25, 0.25, self.seed)
            self.table = self.add_weight(shape, uniform, name="table")
        if self.basis_dim:
            basis_shape = (self.words, self.basis_dim)
            self.basis = self.add_weight(basis_shape, "zeros", trainable=False, name="basis")
            self.adapter = self.add_weight((self.basis_dim, self.dim), "zeros", name="adapter")
        if self.basis_dim and (units := self.adapter_units):
            glorot = keras.initializers.GlorotUniform(self.seed)
            self.to_units = self.add_weight((self.basis_dim, units), glorot, name="to_units")
            self.from_units = self.add_weight((units, self.dim), "zeros", name="from_units")

    def call(self, ids: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        distinct, index = tf.unique(ids)
        if self.compact:
            codes = tf.cast(tf.gather(self.codes.value, distinct), tf.float32)
            vectors = codes * tf.gather(self.scales.value, distinct)
        else:
            vectors = tf.gather(self.table.value, distinct)
        if self.basis_dim:
            frozen = tf.gather(self.basis.value, distinct)
            vectors += frozen @ self.adapter.value
            if self.adapter_units:
                vectors += tf.nn.relu(frozen @ self.to_units.value) @ self.from_units.value
        return vectors, index

    def float_table(self) -> NDArray[np.float32]:
        """What `call` gives for every word, as one plain table."""
        return self.call(tf.range(self.words))[0].numpy()

    def set_table(self, table: NDArray[np.float32]) -> None:
        if self.compact:
            scales = np.maximum(np.abs(table).max(axis=1, keepdims=True), 1e-12) / 127
            self.codes.assign(np.round(table / scales).astype(np.int8))
            self.scales.assign(scales)
        else:
            self.table.assign(table)

    def get_config(self) -> dict[str, Any]:
        names = ("words", "dim", "compact", "basis_dim", "adapter_units", "seed")
        return super().get_config() | {name: getattr(self, name) for name in names}
