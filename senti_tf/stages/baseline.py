"""Baseline: what character TF-IDF with a linear SVM makes of classes with new names.

Outputs `held_out.npy`, its probabilities for the validation rows, and `relation.txt`, one of
`classes.RELATIONS`.
"""

import json
import logging

import numpy as np
import scipy.special

from senti_tf.datasets.records import GoldRows
from senti_tf.inference.predictor import Predictor
from senti_tf.models.weights import Weights
from senti_tf.stages.example_gen import folds_of
from senti_tf.stages.runner import Job
from senti_tf.stages.tuner import HELD_OUT
from senti_tf.tuning import classes, ngram_svm

CONFIG_GROUPS = ()
RELATION = "relation.txt"
_log = logging.getLogger(__name__)


def run(job: Job) -> None:
    count = len(json.loads(job.inputs["task"].read_text())["classes"])
    train, val = (GoldRows.read(job.inputs[split]) for split in ("train", "val"))

    def fit(rows: GoldRows) -> Weights:
        return ngram_svm.fit(rows, count, ngram_svm.common_ngrams(rows.texts))

    if "folds" in job.inputs:
        logits = ngram_svm.cross_validated(fit, val, folds_of(val.texts, job.inputs["folds"]))
    else:
        logits = ngram_svm.logits(fit(train), val.texts)
    start = Predictor(job.inputs["base"], any_language=True)
    answers = start.predict(val.texts, val.topics if start.follows_topics else None).probabilities
    relation = classes.relation(answers, logits, val.gold)
    _log.info("  Your classes %s", classes.RELATIONS[relation])
    (job.output / RELATION).write_text(relation)
    np.save(job.output / HELD_OUT, scipy.special.softmax(logits, axis=1))
