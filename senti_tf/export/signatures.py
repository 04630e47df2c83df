"""The SavedModel's signatures. docs/serving.md lists their inputs and outputs."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import keras
import tensorflow as tf

from senti_tf.config import Config
from senti_tf.export import shortcut
from senti_tf.export.slicing import in_slices
from senti_tf.inference.class_scores import class_scores
from senti_tf.models.blueprint import Blueprint
from senti_tf.text import language, listing
from senti_tf.text.encoder import TextEncoder

Outputs = dict[str, tf.Tensor]
# The larger a slice, the fewer of its words are distinct. But only a CNN with no topic vector
# does without a row of floats for every token, which must stay in cache.
_SLICE_BYTES = 70_000
_SLICE_BYTES_WITH_SHORTCUT = 200_000
_LONE_CNN_SLICE_BYTES = 480_000
_LARGEST_CONSTANT = 16_000
_FACTS = ("known", "truncated", "topic_mentioned", "other_language", "language")  # of `Encoded`


def inputs_by_signature(blueprint: Blueprint) -> dict[str, list[str]]:
    inputs = {name: ["text"] for name in ("serving_default", "any_language", "members")}
    inputs |= {"in_language": ["text", "language"], "tokens": ["text", "topic"]}
    if blueprint.follows_topics:
        inputs |= {name: ["text", "topic"] for name in ("topic", "topic_any_language", "members")}
        inputs |= {"topic_in_language": ["text", "topic", "language"], "members_overall": ["text"]}
    return inputs


def _is_constant(weight: keras.Variable) -> bool:
    """Fetching a variable costs a request as much as a few ops, so the graph copies small ones."""
    return math.prod(weight.shape) <= _LARGEST_CONSTANT


def _scorer(
    encoder: TextEncoder, ensemble: keras.Model, config: Config, blueprint: Blueprint
) -> Callable[..., Outputs]:
    """All signatures share its two traces, one with topics and one without."""
    voters = ["vote", *config.members]
    widths = [len(blueprint.classes)] * len(voters) + [len(_FACTS)]
    slice_bytes = _SLICE_BYTES_WITH_SHORTCUT if config.vote_shortcut else _SLICE_BYTES
    if config.members == ("cnn",) and not blueprint.topic_dim:
        slice_bytes = _LONE_CNN_SLICE_BYTES
    large = [weight for weight in ensemble.weights if not _is_constant(weight)]
    constants = [(weight, weight.numpy()) for weight in ensemble.weights if _is_constant(weight)]

    def score(
        read: list[tuple[keras.Variable, tf.Tensor]], ask_all: tf.Tensor, **given: Any
    ) -> Any:
        encoded = encoder(**given)
        with keras.StatelessScope([*read, *constants]):
            vote, members = shortcut.answer(ensemble, config.members, encoded._asdict(), ask_all)
        facts = tf.stack([tf.cast(getattr(encoded, fact), tf.float32) for fact in _FACTS], axis=1)
        return tf.concat([vote, tf.reshape(members, [-1, sum(widths[1:-1])]), facts], axis=1)

    @tf.function(autograph=False)
    def score_all(**columns: tf.Tensor) -> Outputs:
        # The slices run on the CPU, and could not reach a variable that a loader put on a GPU.
        read = [(weight, tf.convert_to_tensor(weight.value)) for weight in large]
        scored = in_slices(partial(score, read), columns, slice_bytes, sum(widths))
        *probabilities, facts = tf.split(scored, widths, axis=1)
        return dict(
            zip([*voters, *_FACTS], [*probabilities, *tf.unstack(facts, axis=1)], strict=True)
        )

    def scored(ask_all: bool, text: tf.Tensor, **others: tf.Tensor) -> Outputs:
        columns = {"texts": text, "ask_all": tf.fill(tf.shape(text), ask_all)}
        columns["languages"] = tf.fill(tf.shape(text), -1)
        if "language" in others:
            is_named = tf.equal(others["language"][:, None], language.names())
            is_given = tf.reduce_any(is_named, 1) & tf.not_equal(others["language"], "")
            columns["languages"] = tf.where(is_given, tf.argmax(is_named, 1, tf.int32), -1)
        return score_all(**columns, **{"topics": others["topic"]} if "topic" in others else {})

    return scored


def build_signatures(
    encoder: TextEncoder, ensemble: keras.Model, config: Config, blueprint: Blueprint
) -> dict[str, Any]:
    score, classes = _scorer(encoder, ensemble, config, blueprint), blueprint.classes

    def answer_all(**columns: tf.Tensor) -> Outputs:
        scored = score(False, **columns)
        outputs = {
            "label": tf.gather(classes, tf.argmax(scored["vote"], axis=1)),
            "probabilities": scored["vote"],
            "known": scored["known"],
            "truncated": scored["truncated"] > 0,
            "other_language": scored["other_language"] > 0,
            "language": tf.gather(language.codes(), tf.cast(scored["language"], tf.int32)),
        }
        if scores := class_scores(classes):
            outputs["score"] = tf.reduce_sum(scored["vote"] * scores, axis=1)
        if "topic" in columns:
            outputs["topic_mentioned"] = scored["topic_mentioned"] > 0
        return outputs

    def answer(**columns: tf.Tensor) -> Outputs:
        # The numbers stay, since TF Serving would write NaN as invalid JSON.
        outputs = answer_all(**columns)
        return outputs | {"label": tf.where(outputs["other_language"], "", outputs["label"])}

    def by_member(**columns: tf.Tensor) -> Outputs:
        scored = score(True, **columns)
        voters = {name: scored[name] for name in ["vote", *config.members]}
        return voters | {"other_language": scored["other_language"] > 0}

    def tokens(text: tf.Tensor, topic: tf.Tensor) -> Outputs:
        return listing.list_words(encoder, text, topic)

    functions: dict[str, Any] = {"serving_default": answer, "topic": answer, "tokens": tokens}
    functions |= dict.fromkeys(["members", "members_overall"], by_member)
    return {
        name: tf.function(functions.get(name, answer_all), autograph=False).get_concrete_function(
            **{column: tf.TensorSpec([None], tf.string, column) for column in columns}
        )
        for name, columns in inputs_by_signature(blueprint).items()
    }
