"""The weighted vote of the members."""

from typing import Any, NamedTuple

import keras
import tensorflow as tf


class Vote(NamedTuple):
    """The paper's vote has only `shares`; the rest calibrates, and is then 1, 1 and 0."""

    shares: Any  # [members], not negative; `soft_vote` makes them sum to 1
    member_temperatures: Any  # [members]
    temperature: Any  # []
    bias: Any  # [classes]


def soft_vote(logits: tf.Tensor, vote: Vote) -> tuple[tf.Tensor, tf.Tensor]:
    """From [batch, members, classes], the vote's probabilities and each member's."""
    members = tf.nn.softmax(logits / vote.member_temperatures[:, None])
    mean = tf.reduce_sum(members * vote.shares[:, None], axis=1) / tf.reduce_sum(vote.shares)
    calibrated = tf.math.log(tf.maximum(mean, 1e-30)) / vote.temperature + vote.bias
    return tf.nn.softmax(calibrated), members


@keras.saving.register_keras_serializable("senti_tf")
class SoftVote(keras.layers.Layer):
    """Holds a `Vote` as weights."""

    def build(self, logits_shape: Any) -> None:
        _, members, classes = logits_shape
        shapes = Vote((members,), (members,), (), (classes,))
        for name, shape in shapes._asdict().items():
            self.add_weight(
                shape, "zeros" if name == "bias" else "ones", trainable=False, name=name
            )

    def call(self, logits: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        return soft_vote(logits, Vote(*(weight.value for weight in self.weights)))
