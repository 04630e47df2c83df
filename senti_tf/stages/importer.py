"""Importer: a saved model's members and vote, fitted to the new vocabulary and classes.

Outputs `<member>.npz` and `vote.npz`. With `afresh`, the networks' dense layers start at random.
"""

import keras
import numpy as np
import tensorflow as tf

from senti_tf.datasets import records
from senti_tf.export.stored_weights import read_weights
from senti_tf.inference.predictor import Predictor
from senti_tf.layers.soft_vote import Vote
from senti_tf.models import weights
from senti_tf.models.blueprint import Blueprint
from senti_tf.stages.runner import Job
from senti_tf.text import language, pieces, vocabulary
from senti_tf.text.styles import Style
from senti_tf.text.word_lookup import WordLookup
from senti_tf.tuning import classes

CONFIG_GROUPS = ("seed", "members", "text")
_RIDGE = 0.05  # of the mean variance
_SMALLEST_SHARE = 0.001  # so that the vote can still turn to a member


def _readings(job: Job, base: Predictor, words: list[str]) -> tuple[np.ndarray, tf.Tensor]:
    """The ids that the old model reads the words as, and the word that each belongs to."""
    old_file = base.path / "assets" / vocabulary.FILE_NAME
    lookup = WordLookup(old_file, Style.of(job.config), base.manifest.languages)
    spelled = tf.constant([word.removeprefix(vocabulary.WORD_START) for word in words], tf.string)
    is_piece = np.array([bool(pieces.spelling(word)) for word in words], bool)
    tokens = lookup(spelled, tf.where(is_piece, language.UNTOLD, language.ENGLISH))
    return tokens.ids.numpy(), tokens.rows


def _from_pretrained(rows: np.ndarray, pretrained: np.ndarray, is_word: np.ndarray) -> np.ndarray:
    """A piece that is also one of the old model's words keeps that word's row.

    Those pairs give a ridge regression from pretrained vectors to rows, which starts the others.
    """
    has_vector = pretrained.any(axis=1)
    if (pairs := has_vector & is_word).sum() <= pretrained.shape[1]:
        return rows
    given, means = pretrained - pretrained[pairs].mean(0), rows[pairs].mean(0)
    gram = given[pairs].T @ given[pairs]
    gram += _RIDGE * np.trace(gram) / len(gram) * np.eye(len(gram))
    mapped = given @ np.linalg.solve(gram, given[pairs].T @ (rows[pairs] - means)) + means
    return np.where((has_vector & ~is_word)[:, None], mapped, rows).astype(np.float32)


def _bayes(old: weights.Weights, nearest: np.ndarray, new_words: int) -> weights.Weights:
    """It learns nothing from the new rows: each class takes the nearest old class's model."""
    by_class = ("scorer__word_vectors", "scorer__node_vectors", "scorer__log_prior")
    word_of_id = np.pad(old["scorer__word_of_id"], (0, new_words), constant_values=-1)
    return (
        old | {name: old[name][nearest] for name in by_class} | {"scorer__word_of_id": word_of_id}
    )


def _random_dense_layers(trained: weights.Weights, seed: int) -> weights.Weights:
    glorot = keras.initializers.GlorotUniform(seed)
    return {
        name: glorot(values.shape).numpy() if values.ndim == 2 else np.zeros_like(values)
        for name, values in trained.items()
        if name.startswith(("hidden__", "head__"))
    }


def _vote(base: Predictor, members: tuple[str, ...], nearest: np.ndarray) -> Vote:
    stored = read_weights(base.path, "ensemble")
    old = Vote(*(stored[f"vote__{name}"] for name in Vote._fields))
    kept = [base.members.index(member) for member in members if member in base.members]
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
    old_size = base.manifest.blueprint["vocabulary_size"]
    old_words, new_words = set(words[:old_size]), words[old_size:]
    read_as, owners = _readings(job, base, new_words)
    pretrained = np.load(job.inputs["pretrained"])[old_size:].astype(np.float32)
    is_word = np.array(
        [w.removeprefix(vocabulary.WORD_START) in old_words for w in new_words], bool
    )

    for member in job.config.members:
        trained = read_weights(base.path, member)
        if member == "bayes":
            trained = _bayes(trained, nearest, len(new_words))
        elif member == "ngrams":  # it has no weights if it joins only now, or starts afresh
            trained = {} if job.options["afresh"] else trained
            by_class = trained.keys() & {"scorer__kernel", "scorer__bias"}
            trained |= {name: trained[name] @ logit_map for name in by_class}
        else:
            # A new word starts as what the old model read it as: its parts, a near word or unknown.
            table = trained[weights.TABLE]
            added = tf.math.unsorted_segment_mean(table[read_as], owners, len(new_words))
            added = _from_pretrained(added.numpy(), pretrained, is_word)
            trained[weights.TABLE] = np.concatenate([table, added])
            trained |= {name: trained[name] @ logit_map for name in ("head__kernel", "head__bias")}
            if job.options["afresh"]:
                trained |= _random_dense_layers(trained, job.config.seed)
        weights.save(job.output / f"{member}.npz", trained)
    weights.save(job.output / "vote.npz", _vote(base, job.config.members, nearest)._asdict())
