"""One untrained member as an ordinary Keras classifier."""

import keras

from senti_tf.config import Config
from senti_tf.errors import UserError
from senti_tf.layers.packed.inputs import PackIds
from senti_tf.models.blueprint import Blueprint, apply
from senti_tf.models.registry import NETWORKS, build_network


def build_classifier(
    member: str, vocabulary_size: int, classes: int, config: Config | None = None
) -> keras.Model:
    """From word ids, int32 [batch, time] with 0 for padding, to probabilities [batch, classes].

    `config` gives the sizes and the seed; the default is the paper's.
    """
    if member not in NETWORKS:
        raise UserError(f'There is no network "{member}". Use one of: {", ".join(NETWORKS)}.')
    config = config or Config()
    blueprint = Blueprint(list(map(str, range(classes))), vocabulary_size, config.embedding_dim)
    ids = keras.Input((None,), dtype="int32", name="padded_ids")
    logits = apply(build_network(member, config, blueprint), PackIds(name="pack")(ids))
    return keras.Model(ids, keras.layers.Softmax(name="softmax")(logits), name="classifier")
