"""The members and their vote, as one Keras model."""

from collections.abc import Mapping, Sequence
from typing import Any

import keras
from numpy.typing import NDArray

from senti_tf.config import Config
from senti_tf.layers.packed.topic_vector import PackedTopicVector
from senti_tf.layers.soft_vote import SoftVote, Vote
from senti_tf.models import weights
from senti_tf.models.bayes import build_bayes
from senti_tf.models.blueprint import Blueprint, apply, integer_inputs
from senti_tf.models.ngrams import build_ngrams
from senti_tf.models.registry import NETWORKS, build_network


def topic_vector_layer(table: NDArray[Any]) -> PackedTopicVector:
    layer = PackedTopicVector(*table.shape, name="topic_vector")
    layer.build()
    layer.table.assign(table)
    return layer


def build_members(
    config: Config,
    blueprint: Blueprint,
    member_weights: Mapping[str, weights.Weights],
    **network_options: Any,
) -> list[keras.Model]:
    members = []
    for name, trained in member_weights.items():
        if name in NETWORKS:
            member = build_network(name, config, blueprint, **network_options)
        else:
            member = build_bayes(config, trained) if name == "bayes" else build_ngrams(trained)
        weights.assign(member, trained)
        members.append(member)
    return members


def vote_on(
    features: Mapping[str, Any],
    members: Sequence[keras.Model],
    topic_table: NDArray[Any] | None,
    vote: Vote | None,
    shortcut: float,
) -> dict[str, keras.KerasTensor]:
    """Gives `probabilities` [batch, classes], `members` and `logits` [batch, members, classes]."""
    if topic_table is not None:
        vectors = topic_vector_layer(topic_table)(features["topic_ids"], features["topic_lengths"])
        features = {**features, "topic_vectors": vectors}
    logits = keras.ops.stack([apply(member, features) for member in members], axis=1)
    voter = SoftVote(shortcut, name="vote")
    probabilities, by_member = voter(logits)
    if vote:
        voter.set_weights(list(vote))
    return {"probabilities": probabilities, "members": by_member, "logits": logits}


def build_ensemble(
    config: Config,
    blueprint: Blueprint,
    member_weights: Mapping[str, weights.Weights],
    topic_table: NDArray[Any],
    vote: Vote | None = None,
) -> keras.Model:
    """From a packed batch to the outputs of `vote_on`, built for scoring and export."""
    members = build_members(
        config, blueprint, member_weights, forward_only=True, compact=config.compact
    )
    taken = {name for member in members for name in member.input}
    inputs = integer_inputs(*sorted(taken - {"topic_vectors", "texts"}))
    if "texts" in taken:
        inputs["texts"] = keras.Input((), dtype="string", name="texts")
    reads_topics = "topic_vectors" in taken
    if reads_topics:
        inputs |= integer_inputs("topic_ids", "topic_lengths")
    outputs = vote_on(
        inputs, members, topic_table if reads_topics else None, vote, config.vote_shortcut
    )
    return keras.Model(inputs, outputs, name="ensemble")
