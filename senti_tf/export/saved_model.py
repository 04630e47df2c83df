"""Writes the SavedModel, which goes from raw strings to the vote."""

import dataclasses
import importlib.metadata
import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import keras
import tensorflow as tf

from senti_tf.config import Config
from senti_tf.export.graph_edits import edit_saved_graph
from senti_tf.export.slicing import in_slices
from senti_tf.export.warmup import write_warmup
from senti_tf.inference.manifest import EXTRAS, Manifest
from senti_tf.models import weights
from senti_tf.models.blueprint import Blueprint, apply
from senti_tf.text.encoder import TextEncoder

_LIBRARIES = ("tensorflow", "keras", "gensim", "numpy")
# The larger a slice, the fewer of its words are distinct. But only a CNN with no topic vector
# does without a row of floats for every token, which must stay in cache.
_SLICE_BYTES = 70_000
_LONE_CNN_SLICE_BYTES = 480_000
_LARGEST_CONSTANT = 16_000
_WITHOUT_TOPIC = ("serving_default", "any_language", "members_overall")  # signatures
_FACTS = ("known", "truncated", "topic_mentioned", "other_language")  # fields of `Encoded`


def _is_constant(weight: keras.Variable) -> bool:
    """Fetching a variable costs a request as much as a few ops, so the graph copies small ones."""
    return math.prod(weight.shape) <= _LARGEST_CONSTANT


def serving_encoder(
    vocabulary: Path, config: Config, blueprint: Blueprint, languages: Sequence[str]
) -> TextEncoder:
    """Only a model with `modern_text` checks that a text is in one of `languages`."""
    return TextEncoder(
        vocabulary,
        config.modern_text,
        mark_mentions=bool(blueprint.positions),
        topic_words=bool(blueprint.topic_dim),
        languages=languages if config.modern_text else (),
    )


def _inputs(signature: str, blueprint: Blueprint) -> list[str]:
    takes_topic = blueprint.follows_topics and signature not in _WITHOUT_TOPIC
    return ["text", "topic"] if takes_topic else ["text"]


def _signatures(
    encoder: TextEncoder, ensemble: keras.Model, config: Config, blueprint: Blueprint
) -> dict[str, Any]:
    classes = blueprint.classes
    widths = [len(classes)] * (1 + len(config.members)) + [len(_FACTS)]
    is_lone_cnn = config.members == ("cnn",) and not blueprint.topic_dim
    slice_bytes = _LONE_CNN_SLICE_BYTES if is_lone_cnn else _SLICE_BYTES

    large = [weight for weight in ensemble.weights if not _is_constant(weight)]
    constants = [(weight, weight.numpy()) for weight in ensemble.weights if _is_constant(weight)]

    def score(read: list[tuple[keras.Variable, tf.Tensor]], *columns: tf.Tensor) -> tf.Tensor:
        encoded = encoder(*columns)
        with keras.StatelessScope([*read, *constants]):
            vote = apply(ensemble, encoded._asdict())
        members = tf.reshape(vote["members"], [-1, len(config.members) * len(classes)])
        facts = tf.stack([tf.cast(getattr(encoded, fact), tf.float32) for fact in _FACTS], axis=1)
        return tf.concat([vote["probabilities"], members, facts], axis=1)

    @tf.function(autograph=False)
    def score_all(*columns: tf.Tensor) -> list[tf.Tensor]:
        # The slices run on the CPU, and could not reach a variable that a loader put on a GPU.
        read = [(weight, tf.convert_to_tensor(weight.value)) for weight in large]
        scored = in_slices(partial(score, read), list(columns), slice_bytes, sum(widths))
        *probabilities, facts = tf.split(scored, widths, axis=1)
        return [*probabilities, *tf.unstack(facts, axis=1)]

    def answer_all(text: tf.Tensor, topic: tf.Tensor | None = None) -> dict[str, tf.Tensor]:
        scored = score_all(text) if topic is None else score_all(text, topic)
        probabilities, *_, known, truncated, mentioned, other_language = scored
        outputs = {
            "label": tf.gather(classes, tf.argmax(probabilities, axis=1)),
            "probabilities": probabilities,
            "known": known,
            "truncated": truncated > 0,
            "other_language": other_language > 0,
        }
        if {"positive", "negative"} <= set(classes):
            by_class = dict(zip(classes, tf.unstack(probabilities, axis=1), strict=True))
            outputs["score"] = by_class["positive"] - by_class["negative"]
        return outputs if topic is None else outputs | {"topic_mentioned": mentioned > 0}

    def answer(*columns: tf.Tensor) -> dict[str, tf.Tensor]:
        # The numbers stay, since TF Serving would write NaN as invalid JSON.
        outputs = answer_all(*columns)
        return outputs | {"label": tf.where(outputs["other_language"], "", outputs["label"])}

    def by_member(*columns: tf.Tensor) -> dict[str, tf.Tensor]:
        scored = score_all(*columns)
        voters = dict(zip(["vote", *config.members], scored[: -len(_FACTS)], strict=True))
        return voters | {"other_language": scored[-1] > 0}

    functions: dict[str, Any] = {"serving_default": answer, "any_language": answer_all}
    if blueprint.follows_topics:
        functions |= {
            "topic": answer,
            "topic_any_language": answer_all,
            "members_overall": by_member,
        }
    functions["members"] = by_member
    return {
        name: tf.function(function, autograph=False).get_concrete_function(
            *(tf.TensorSpec([None], tf.string, column) for column in _inputs(name, blueprint))
        )
        for name, function in functions.items()
    }


def export(
    folder: Path, encoder: TextEncoder, ensemble: keras.Model, config: Config, blueprint: Blueprint
) -> None:
    # Tracking the bare variables, and no Keras object, puts each in the checkpoint once, under a
    # name of our own, in a way that a graph session can restore.
    root = tf.Module()
    root.lookup = encoder.lookup
    root.parts = {
        model.name: {name: variable.value for name, variable in weights.variables(model).items()}
        for model in [ensemble, *map(ensemble.get_layer, config.members)]
    }
    signatures = _signatures(encoder, ensemble, config, blueprint)
    options = tf.saved_model.SaveOptions(experimental_custom_gradients=False)
    tf.saved_model.save(root, str(folder), signatures, options)
    edit_saved_graph(folder)
    (folder / "fingerprint.pb").unlink(missing_ok=True)  # it describes the graph before the edit

    files = sorted(path for path in folder.rglob("*") if path.is_file())
    (folder / EXTRAS).mkdir()
    Manifest(
        classes=blueprint.classes,
        config=dataclasses.asdict(config),
        blueprint=dataclasses.asdict(blueprint),
        file_sizes={path.relative_to(folder).as_posix(): path.stat().st_size for path in files},
        libraries={name: importlib.metadata.version(name) for name in _LIBRARIES},
        languages=encoder.languages,
    ).save(folder)
    write_warmup(folder, {name: _inputs(name, blueprint) for name in signatures})
