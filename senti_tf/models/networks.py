"""The neural members. Each maps a packed batch to logits, float32 [batch, classes]."""

from collections.abc import Callable
from functools import partial

import keras

from senti_tf.config import Config
from senti_tf.layers.clipped_gru import ClippedGRU
from senti_tf.layers.packed.convolution import PooledConvolution
from senti_tf.layers.packed.recurrence import PackedRecurrence
from senti_tf.layers.packed.word_embedding import WordEmbedding
from senti_tf.layers.peephole_lstm import PeepholeLSTM
from senti_tf.models.blueprint import Blueprint, integer_inputs

Body = tuple[list[keras.layers.Layer], float, float]  # readers, dropout, the head's largest norm


def _cnn(config: Config, blueprint: Blueprint) -> Body:
    convolutions = [
        PooledConvolution(
            width,
            config.cnn_filters,
            config.cnn_max_tokens,
            blueprint.positions,
            blueprint.topic_dim,
            name=f"width_{width}",
        )
        for width in config.cnn_widths
    ]
    return convolutions, config.cnn_dropout, config.cnn_max_norm


def _recurrent(cell: type[PackedRecurrence], config: Config, blueprint: Blueprint) -> Body:
    directions = [
        cell(
            config.lstm_units,
            config.lstm_gradient_clip,
            backwards=direction == "backwards",
            pooling=config.lstm_pooling,
            window=config.lstm_window,
            positions=blueprint.positions,
            topic_dim=blueprint.topic_dim,
            name=direction,
        )
        for direction in ["forwards", "backwards"][: 1 + config.lstm_bidirectional]
    ]
    return directions, config.lstm_dropout, 0.0


_BODIES: dict[str, Callable[[Config, Blueprint], Body]] = {
    "cnn": _cnn,
    "lstm": partial(_recurrent, PeepholeLSTM),
    "gru": partial(_recurrent, ClippedGRU),
}


def config_group(member: str) -> str:
    """The group of config fields, and their prefix, that a member reads."""
    return "lstm" if member == "gru" else member


def build_network(
    member: str,
    config: Config,
    blueprint: Blueprint,
    compact: bool = False,
    basis_dim: int = 0,
    adapter_units: int = 0,
) -> keras.Model:
    inputs = integer_inputs("ids", "lengths", "positions")
    vectors, index = WordEmbedding(
        blueprint.vocabulary_size,
        blueprint.embedding_dim,
        compact,
        basis_dim,
        adapter_units,
        name="embedding",
    )(inputs["ids"])
    vectors = keras.layers.Dropout(config.embedding_dropout, name="embedding_dropout")(vectors)
    arguments = [vectors, index, inputs["lengths"], inputs["positions"]]
    if blueprint.topic_dim:
        inputs |= integer_inputs("topic_index")
        inputs["topic_vectors"] = keras.Input((blueprint.topic_dim,), name="topic_vectors")
        arguments += [inputs["topic_vectors"], inputs["topic_index"]]

    readers, dropout, max_norm = _BODIES[member](config, blueprint)
    features = keras.ops.concatenate([read(*arguments) for read in readers], axis=1)
    features = keras.layers.Dropout(dropout, name="dropout")(features)
    if config.hidden_units:
        features = keras.layers.Dense(config.hidden_units, "relu", name="hidden")(features)
    limit = keras.constraints.MaxNorm(max_norm, axis=0) if max_norm else None
    logits = keras.layers.Dense(len(blueprint.classes), kernel_constraint=limit, name="head")
    return keras.Model(inputs, logits(features), name=member)
