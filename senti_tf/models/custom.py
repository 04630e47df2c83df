"""A member whose layers are written outside the package, for padded and masked word vectors."""

import contextlib
import random
from collections.abc import Callable, Iterator

import keras

from senti_tf.errors import UserError
from senti_tf.layers.packed.padded_body import PaddedBody
from senti_tf.models.network import Scaffold

Body = Callable[[keras.KerasTensor], keras.KerasTensor]


@contextlib.contextmanager
def _seeding_new_layers(seed: int) -> Iterator[None]:
    """A Keras layer with no seed draws one from `random`, whose state is put back afterwards."""
    callers_state = random.getstate()
    random.seed(seed)
    try:
        yield
    finally:
        random.setstate(callers_state)


def build_custom(body: Body, max_tokens: int, scaffold: Scaffold) -> keras.Model:
    words = keras.Input(
        (max_tokens, scaffold.blueprint.embedding_dim + scaffold.blueprint.topic_dim)
    )
    with _seeding_new_layers(scaffold.next_seed()):
        features = body(words)
    if not isinstance(features, keras.KerasTensor) or len(features.shape) != 2:
        raise UserError(
            f'The body of member "{scaffold.name}" gave {features}. Return one Keras tensor of '
            "shape [batch, features], by pooling over time for example."
        )
    padded = PaddedBody(keras.Model(words, features), name="body", **scaffold.packed_options)
    return scaffold.finish(padded(*scaffold.words))
