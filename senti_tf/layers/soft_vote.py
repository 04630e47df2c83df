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


def _calibrated(probabilities: tf.Tensor, vote: Vote) -> tf.Tensor:
    return tf.nn.softmax(
        tf.math.log(tf.maximum(probabilities, 1e-30)) / vote.temperature + vote.bias
    )


def first_member_alone(
    logits: tf.Tensor, vote: Vote, shortcut: float
) -> tuple[tf.Tensor, tf.Tensor]:
    """From its logits [batch, classes], its answer as the only voter, and where that stands."""
    alone = _calibrated(tf.nn.softmax(logits / vote.member_temperatures[0]), vote)
    return alone, tf.reduce_max(alone, axis=1) >= shortcut


def soft_vote(logits: tf.Tensor, vote: Vote, shortcut: float = 0.0) -> tuple[tf.Tensor, tf.Tensor]:
    """From [batch, members, classes], the vote's probabilities and each member's.

    With a `shortcut`, the others have no say where the first member is at least that sure.
    """
    members = tf.nn.softmax(logits / vote.member_temperatures[:, None])
    mean = tf.reduce_sum(members * vote.shares[:, None], axis=1) / tf.reduce_sum(vote.shares)
    voted = _calibrated(mean, vote)
    if shortcut:
        alone, stands = first_member_alone(logits[:, 0], vote, shortcut)
        voted = tf.where(stands[:, None], alone, voted)
    return voted, members


@keras.saving.register_keras_serializable("senti_tf")
class SoftVote(keras.layers.Layer):
    """Holds a `Vote` as weights."""

    def __init__(self, shortcut: float = 0.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.shortcut = shortcut

    def build(self, logits_shape: Any) -> None:
        _, members, classes = logits_shape
        shapes = Vote((members,), (members,), (), (classes,))
        for name, shape in shapes._asdict().items():
            self.add_weight(
                shape, "zeros" if name == "bias" else "ones", trainable=False, name=name
            )

    @property
    def vote(self) -> Vote:
        return Vote(*(weight.value for weight in self.weights))

    def call(self, logits: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        return soft_vote(logits, self.vote, self.shortcut)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"shortcut": self.shortcut}
