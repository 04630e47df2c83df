"""Importer: a saved model's network, fitted to the new vocabulary and classes, for --init_from.

Outputs `weights.npz`.
"""

import dataclasses

import numpy as np
import tensorflow as tf

from senti_tf.datasets import records
from senti_tf.export.stored_weights import read_weights
from senti_tf.inference.manifest import Manifest
from senti_tf.models import weights
from senti_tf.models.blueprint import Blueprint, apply
from senti_tf.models.ensemble import build_ensemble
from senti_tf.stages.runner import Job
from senti_tf.text import packing, vocabulary
from senti_tf.text.encoder import TextEncoder

CONFIG_GROUPS = ("seed", "text", "head", "export")
_BATCHES_TO_MATCH_CLASSES = 40
_TARGET_LOGIT = 4.0


def _with_new_words(job: Job, table: np.ndarray) -> np.ndarray:
    """A new word starts as what the old model read it as: its parts, a near word or unknown."""
    old_file = job.inputs["base"] / "assets" / vocabulary.FILE_NAME
    words = vocabulary.Vocabulary.load(job.inputs["vocabulary"]).words[len(table) :]
    encoded = TextEncoder(old_file, job.config.modern_text, False)(tf.constant(words, tf.string))
    rows = packing.row_ids(encoded.lengths)
    means = tf.math.unsorted_segment_mean(table[encoded.ids.numpy()], rows, len(words))
    return np.concatenate([table, means])


def _class_map(
    job: Job, trained: weights.Weights, blueprint: Blueprint, old: list[str]
) -> np.ndarray:
    """A linear map from the old logits, and a constant, to the new: [old classes + 1, classes]."""
    if set(blueprint.classes) <= set(old):
        return np.eye(len(old) + 1)[:, [old.index(name) for name in blueprint.classes]]
    model = build_ensemble(
        job.config,
        dataclasses.replace(blueprint, classes=old),
        {job.options["member"]: trained},
        np.load(job.inputs["topics"]),
    )
    stream = records.shuffled(job.inputs["train"], job.config.seed).batch(64).map(records.parse_ids)
    batches = list(stream.take(_BATCHES_TO_MATCH_CLASSES))
    logits_of = tf.function(
        lambda batch: apply(model, batch)["logits"][:, 0], input_signature=[stream.element_spec]
    )
    logits = np.concatenate([logits_of(batch) for batch in batches])
    logits = np.c_[logits, np.ones(len(logits))]
    targets = _TARGET_LOGIT * np.concatenate([batch["target"] for batch in batches])
    ridge = 0.01 * len(logits) * np.eye(len(old) + 1)
    return np.linalg.solve(logits.T @ logits + ridge, logits.T @ targets)


def run(job: Job) -> None:
    blueprint = Blueprint.load(job.inputs["blueprint"])
    trained = read_weights(job.inputs["base"], job.options["member"])
    trained[weights.TABLE] = _with_new_words(job, trained[weights.TABLE])
    class_map = _class_map(job, trained, blueprint, Manifest.load(job.inputs["base"]).classes)
    class_map = class_map.astype(np.float32)
    trained["head__kernel"] = trained["head__kernel"] @ class_map[:-1]
    trained["head__bias"] = trained["head__bias"] @ class_map[:-1] + class_map[-1]
    weights.save(job.output / weights.FILE_NAME, trained)
