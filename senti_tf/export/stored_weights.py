"""Reads weights back from a SavedModel, for fine-tuning."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import tensorflow as tf

from senti_tf.layers.soft_vote import Vote
from senti_tf.models import weights

_VALUE_SUFFIX = "/.ATTRIBUTES/VARIABLE_VALUE"


def read_weights(folder: Path, part: str) -> weights.Weights:
    """The weights of a member, or of "ensemble" for what lies around the members."""
    checkpoint = tf.train.load_checkpoint(str(folder / "variables" / "variables"))
    prefix = f"parts/{part}/"
    stored = {
        key.removeprefix(prefix).removesuffix(_VALUE_SUFFIX): checkpoint.get_tensor(key)
        for key in sorted(checkpoint.get_variable_to_shape_map())
        if key.startswith(prefix)
    }
    if "embedding__codes" in stored:
        stored[weights.TABLE] = stored.pop("embedding__codes") * stored.pop("embedding__scales")
    return stored


def read_parts(
    folder: Path, members: Iterable[str]
) -> tuple[dict[str, weights.Weights], Any, Vote]:
    """The members' weights, the topic's word vectors or None, and the vote."""
    shared = read_weights(folder, "ensemble")
    return (
        {name: read_weights(folder, name) for name in members},
        shared.get("topic_vector__table"),
        Vote(*(shared[f"vote__{name}"] for name in Vote._fields)),
    )
