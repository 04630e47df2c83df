"""Rehearser: the made-up rows that fine-tuning rehearses. Each Tuner answers them for itself.

Outputs `Split-texts/` and `Split-ids/`. When cross-validating, `folds.npz` has the fold of each
gold row and of each rehearsed one, which is -1 unless it was made from a gold row.
"""

import itertools
import json

import numpy as np

from senti_tf.text.sameness import repeat_key
from senti_tf.datasets import records, sampling
from senti_tf.models import weights
from senti_tf.models.blueprint import Blueprint
from senti_tf.stages import transform
from senti_tf.stages.runner import Job
from senti_tf.text.vocabulary import Vocabulary
from senti_tf.tuning import rehearsal

CONFIG_GROUPS = ("seed", "text")
_FEWEST_ROWS, _MOST_ROWS = 3_000, 20_000


def run(job: Job) -> None:
    blueprint = Blueprint.load(job.inputs["blueprint"])
    own = [text.decode() for text in records.GoldRows.read(job.inputs["train"]).texts]
    _, *words = Vocabulary.load(job.inputs["vocabulary"]).words  # less the unknown word
    endless = rehearsal.questions(own, words, blueprint.follows_topics, job.config.seed)
    questions = list(itertools.islice(endless, min(max(len(own), _FEWEST_ROWS), _MOST_ROWS)))

    texts, unanswered = records.split_folder(job.output, "texts"), [0.0] * len(blueprint.classes)
    records.write(texts, (records.TextRow(*question, unanswered) for question in questions))
    encoder = blueprint.encoder(job.inputs["vocabulary"], job.config)
    transform.write_ids(encoder, texts, records.split_folder(job.output, "ids"), blueprint, False)

    if "folds" in job.inputs:
        fold_of = json.loads(job.inputs["folds"].read_text())
        folds = {
            name: np.array([fold_of.get(repeat_key(text), -1) for text in column])
            for name, column in {"gold": own, "rehearsed": [text for text, _ in questions]}.items()
        }
        weights.save(job.output / "folds.npz", folds)
