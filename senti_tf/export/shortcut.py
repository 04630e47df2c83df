"""The ensemble's answer, with the costly members asked only about texts that the first doubts."""

from collections.abc import Mapping, Sequence
from typing import Any

import keras
import tensorflow as tf

from senti_tf.layers.soft_vote import first_member_alone
from senti_tf.models.blueprint import apply
from senti_tf.text import packing


def _of_rows(features: Mapping[str, Any], rows: tf.Tensor) -> dict[str, Any]:
    lengths = features["lengths"]
    limits = tf.gather(tf.cumsum(lengths), rows)
    tokens = packing.ranges(limits - tf.gather(lengths, rows), limits)
    taken = {"ids": tokens, "positions": tokens, "lengths": rows, "topic_index": rows}
    taken["texts"] = rows
    return dict(features) | {
        name: packing.gather_scalars(features[name], at)
        for name, at in taken.items()
        if features[name] is not None
    }


def answer(
    ensemble: keras.Model, members: Sequence[str], features: Mapping[str, Any], ask_all: tf.Tensor
) -> tuple[tf.Tensor, tf.Tensor]:
    """The same vote as `ensemble` gives. The members' own answers need `ask_all`, bool [batch]."""
    voter = ensemble.get_layer("vote")
    if not voter.shortcut or len(members) == 1:
        outputs = apply(ensemble, features)
        return outputs["probabilities"], outputs["members"]

    if "topic_ids" in ensemble.input:
        topics = features["topic_ids"], features["topic_lengths"]
        features = {**features, "topic_vectors": ensemble.get_layer("topic_vector")(*topics)}
    first, *others = map(ensemble.get_layer, members)
    logits = apply(first, features)
    _, stands = first_member_alone(logits, voter.vote, voter.shortcut)
    doubted, width = packing.indices_where(ask_all | ~stands), first.output_shape[-1]

    def ask_others() -> tf.Tensor:
        few = _of_rows(features, doubted)
        return tf.reshape(tf.stack([apply(member, few) for member in others], axis=1), [-1])

    asked = packing.cond_as_loop(tf.size(doubted) > 0, ask_others, tf.zeros([0]))
    asked = tf.reshape(asked, [-1, len(others), width])
    rest = tf.math.unsorted_segment_sum(asked, doubted, tf.size(stands))
    return voter(tf.concat([logits[:, None], rest], axis=1))
