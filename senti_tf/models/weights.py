"""A member's weights as named arrays. The names are part of the saved model's format."""

from pathlib import Path
from typing import Any

import keras
import numpy as np
from numpy.typing import NDArray

from senti_tf.errors import UserError
from senti_tf.layers.packed.padded_body import PaddedBody
from senti_tf.layers.packed.word_embedding import WordEmbedding

Weights = dict[str, NDArray[Any]]
TABLE = "embedding__table"
FILE_NAME = "weights.npz"


def variables(model: keras.Model) -> dict[str, keras.Variable]:
    """The variables of a model's own layers, leaving out any model inside it."""
    return {
        # The names in a custom member may repeat, or differ each time that it is built.
        f"{layer.name}__{number if isinstance(layer, PaddedBody) else weight.name}": weight
        for layer in model.layers
        if not isinstance(layer, keras.Model)
        for number, weight in enumerate(layer.weights)
    }


def _embedding(model: keras.Model) -> WordEmbedding | None:
    return next((layer for layer in model.layers if isinstance(layer, WordEmbedding)), None)


def _plain_variables(model: keras.Model) -> dict[str, keras.Variable]:
    named = variables(model).items()
    return {name: variable for name, variable in named if not name.startswith("embedding__")}


def extract(model: keras.Model) -> Weights:
    """The word vectors come as one float table, however the model holds them."""
    weights = {name: variable.numpy() for name, variable in _plain_variables(model).items()}
    if embedding := _embedding(model):
        weights[TABLE] = embedding.float_table()
    return weights


def assign(model: keras.Model, weights: Weights) -> None:
    plain = _plain_variables(model)
    wanted = {name: tuple(variable.shape) for name, variable in plain.items()}
    given = {name: np.shape(values) for name, values in weights.items() if name != TABLE}
    for name in sorted(wanted | given):
        if wanted.get(name) != given.get(name):
            raise UserError(
                f'Member "{model.name}" does not fit its saved weights: {name} has the shape '
                f"{wanted.get(name)}, and was saved with {given.get(name)}. Give it the layers "
                "that it was trained with."
            )
    for name, variable in plain.items():
        variable.assign(weights[name])
    if embedding := _embedding(model):
        embedding.set_table(weights[TABLE])


def save(path: Path, weights: Weights) -> None:
    np.savez(path, allow_pickle=False, **weights)


def load(path: Path) -> Weights:
    with np.load(path) as archive:
        return dict(archive)
