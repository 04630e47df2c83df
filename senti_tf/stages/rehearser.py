"""Rehearser: the made-up rows that fine-tuning rehearses. Each Tuner answers them for itself.

Outputs `Split-texts/` and `Split-ids/`.
"""

import itertools
from collections.abc import Sequence
from functools import partial

import tensorflow as tf

from senti_tf.datasets import records
from senti_tf.models.blueprint import Blueprint
from senti_tf.stages import transform
from senti_tf.stages.runner import Job
from senti_tf.text import listing, pieces
from senti_tf.text.encoder import TextEncoder
from senti_tf.text.vocabulary import CONTINUATION, WORD_START
from senti_tf.tuning import rehearsal

CONFIG_GROUPS = ("seed", "text")
_FEWEST_ROWS, _MOST_ROWS = 3_000, 20_000
_PIECES = 40_000


def _read(encoder: TextEncoder, texts: Sequence[str]) -> tuple[list[list[str]], list[str]]:
    column = tf.constant(texts, tf.string)
    listed = listing.list_words(encoder, column, tf.zeros_like(column))
    words = [line.decode().split() for line in listed["words"].numpy()]
    return words, [code.decode() for code in listed["language"].numpy()]


def _words_by_language(encoder: TextEncoder, languages: Sequence[str]) -> dict[str, list[str]]:
    """Pieces belong to no one language, so each goes to the one that it is told as by itself."""
    _, *words = encoder.lookup.vocabulary.words  # less the unknown word
    by_language = {code: list[str]() for code in languages}
    by_language["en"] = [word for word in words if not pieces.spelling(word)]
    whole = [w for w in words if pieces.spelling(w) and not w.startswith(CONTINUATION)]
    whole = [word.removeprefix(WORD_START) for word in whole[:_PIECES]]
    for word, code in zip(whole, _read(encoder, whole)[1], strict=True):
        if code in languages and code != "en":
            by_language[code].append(word)
    return by_language


def run(job: Job) -> None:
    blueprint = Blueprint.load(job.inputs["blueprint"])
    encoder = blueprint.encoder(job.inputs["vocabulary"], job.config)
    own = [text.decode() for text in records.GoldRows.read(job.inputs["train"]).texts]
    words = _words_by_language(encoder, blueprint.languages)
    endless = rehearsal.questions(
        own[:: 1 + len(own) // _MOST_ROWS],
        words,
        partial(_read, encoder),
        blueprint.follows_topics,
        job.config.seed,
    )
    fewest = _FEWEST_ROWS * min(len(words), 2)
    questions = list(itertools.islice(endless, min(max(len(own), fewest), _MOST_ROWS)))

    texts, unanswered = records.split_folder(job.output, "texts"), [0.0] * len(blueprint.classes)
    records.write(texts, (records.TextRow(*question, unanswered) for question in questions))
    transform.write_ids(encoder, texts, records.split_folder(job.output, "ids"), blueprint, False)
