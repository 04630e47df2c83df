"""Importer: a saved model's members and vote, fitted to the new vocabulary and classes.

Outputs `<member>.npz` and `vote.npz`.
"""

import numpy as np
import tensorflow as tf

from senti_tf.datasets import records
from senti_tf.export.stored_weights import read_weights
from senti_tf.inference.predictor import Predictor
from senti_tf.layers.soft_vote import Vote
from senti_tf.models import weights
from senti_tf.models.blueprint import Blueprint
from senti_tf.stages.runner import Job
from senti_tf.text import packing, vocabulary
from senti_tf.text.encoder import TextEncoder
from senti_tf.tuning import classes

CONFIG_GROUPS = ("members", "text")
_SMALLEST_SHARE = 0.001  # so that the vote can still turn to a member


def _readings(job: Job, words: list[str]) -> tuple[np.ndarray, tf.Tensor]:
    """The ids that the old model reads the words as, and the word that each belongs to."""
    old_file = job.inputs["base"] / "assets" / vocabulary.FILE_NAME
    encoded = TextEncoder(old_file, job.config.modern_text, False)(tf.constant(words, tf.string))
    return encoded.ids.numpy(), packing.row_ids(encoded.lengths)


def _bayes(old: weights.Weights, nearest: np.ndarray, new_words: int) -> weights.Weights:
    """It learns nothing from the new rows: each class takes the nearest old class's model."""
    by_class = ("scorer__word_vectors", "scorer__node_vectors", "scorer__log_prior")
    word_of_id = np.pad(old["scorer__word_of_id"], (0, new_words), constant_values=-1)
    return (
        old | {name: old[name][nearest] for name in by_class} | {"scorer__word_of_id": word_of_id}
    )


def _vote(base: Predictor, members: tuple[str, ...], nearest: np.ndarray) -> Vote:
    stored = read_weights(base.path, "ensemble")
    old = Vote(*(stored[f"vote__{name}"] for name in Vote._fields))
    kept = [base.members.index(member) for member in members]
    shares = np.maximum(old.shares[kept], _SMALLEST_SHARE)
    return Vote(shares, old.member_temperatures[kept], old.temperature, old.bias[nearest])


def run(job: Job) -> None:
    base = Predictor(job.inputs["base"], any_language=True)
    rows = records.GoldRows.read(job.inputs["train"])
    answers = base.predict(rows.texts, rows.topics if base.follows_topics else None).probabilities
    new_classes = Blueprint.load(job.inputs["blueprint"]).classes
    logit_map = classes.logit_map(answers, base.classes, rows.gold, new_classes)
    nearest = logit_map.argmax(axis=0)
    words = vocabulary.Vocabulary.load(job.inputs["vocabulary"]).words
    new_words = words[base.manifest.blueprint["vocabulary_size"] :]
    read_as, owners = _readings(job, new_words)

    for member in job.config.members:
        trained = read_weights(base.path, member)
        if member == "bayes":
            trained = _bayes(trained, nearest, len(new_words))
        else:
            # A new word starts as what the old model read it as: its parts, a near word or unknown.
            table = trained[weights.TABLE]
            added = tf.math.unsorted_segment_mean(table[read_as], owners, len(new_words))
            trained[weights.TABLE] = np.concatenate([table, added])
            trained |= {name: trained[name] @ logit_map for name in ("head__kernel", "head__bias")}
        weights.save(job.output / f"{member}.npz", trained)
    weights.save(job.output / "vote.npz", _vote(base, job.config.members, nearest)._asdict())
