"""The neural members by name, the package's own and those that a program adds."""

import dataclasses
import re
from functools import partial
from typing import Any

import keras

from senti_tf.config import MEMBER_NAMES, OPTIMIZERS, Config
from senti_tf.errors import UserError
from senti_tf.models.blueprint import Blueprint
from senti_tf.models.cnn import CNN
from senti_tf.models.custom import Body, build_custom
from senti_tf.models.network import Network, Scaffold, Training
from senti_tf.models.recurrent import GRU, LSTM
from senti_tf.text.encoder import Encoded

NETWORKS: dict[str, Network] = {"cnn": CNN, "lstm": LSTM, "gru": GRU}
# A member's name stands beside those of the ensemble's layers, the stages' inputs and the scores.
_TAKEN_NAMES = {
    *MEMBER_NAMES,
    *Encoded._fields,
    *("ensemble", "vote", "topic_vector", "text", "topic", "encode", "pack", "softmax"),
    *("model", "blueprint", "topics", "val", "vocabulary"),
    *("gold", "kinds", "file", "allow_pickle"),  # the last two are arguments of `np.savez`
}


def register_member(
    name: str,
    body: Body,
    *,
    optimizer: str = "adam",
    learning_rate: float = 0.001,
    vector_std: float = 0.0,
    max_tokens: int = 56,
) -> None:
    """Lets `members` take `name` in this process. Registering a name again replaces it.

    `body` makes new Keras layers and applies them to word vectors, masked float32
    [batch, max_tokens, embed], to give [batch, features]. The embedding before it and the softmax
    after it are supplied. Above 0, `vector_std` scales the starting vectors to that deviation.
    """
    if name in _TAKEN_NAMES or not re.fullmatch("[a-z][a-z0-9_]*", name):
        raise UserError(
            f'A member cannot be called "{name}". Use lower-case letters, digits and _, and none '
            f"of: {', '.join(sorted(_TAKEN_NAMES))}."
        )
    if isinstance(body, keras.layers.Layer) or not callable(body):
        raise UserError(
            f'The body of member "{name}" is a {type(body).__name__}. Pass a function that makes '
            "new layers, since every stage builds the member afresh."
        )
    if optimizer not in OPTIMIZERS:
        raise UserError(f'optimizer is "{optimizer}". Use one of: {", ".join(OPTIMIZERS)}.')
    if not (learning_rate > 0 and vector_std >= 0 and max_tokens >= 1):
        raise UserError(
            f'Member "{name}" has {learning_rate=}, {vector_std=} and {max_tokens=}. '
            "Use numbers above 0; only vector_std may be 0."
        )
    training = Training(optimizer, learning_rate, vector_std)
    NETWORKS[name] = Network(
        build=partial(build_custom, body, max_tokens),
        training=lambda _: training,
        outside_code=(body,),
        settings=dataclasses.asdict(training) | {"max_tokens": max_tokens},
    )
    if name not in MEMBER_NAMES:
        MEMBER_NAMES.append(name)


def build_network(name: str, config: Config, blueprint: Blueprint, **options: Any) -> keras.Model:
    """From a packed batch to logits, float32 [batch, classes]. `options` go to `Scaffold`."""
    return NETWORKS[name].build(Scaffold(name, config, blueprint, **options))
