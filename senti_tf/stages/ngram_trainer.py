"""Trainer for the linear member. Outputs `weights.npz` and `held_out.npy`, as a Tuner does."""

import json

import numpy as np

from senti_tf.datasets.records import GoldRows
from senti_tf.models import weights
from senti_tf.stages.example_gen import folds_of
from senti_tf.stages.runner import Job
from senti_tf.stages.tuner import HELD_OUT
from senti_tf.text.sameness import repeat_key
from senti_tf.training.word_counts import without_secrets
from senti_tf.tuning import ngram_svm

CONFIG_GROUPS = ("vocabulary",)


def run(job: Job) -> None:
    classes = json.loads(job.inputs["task"].read_text())["classes"]
    train, val = (GoldRows.read(job.inputs[split]) for split in ("train", "val"))
    old = weights.load(job.inputs["imported"])

    def fit(rows: GoldRows) -> weights.Weights:
        # A model gets shared, so it lists no n-gram of a secret, or of too few different texts.
        different = {repeat_key(text): text for text in map(bytes.decode, rows.texts)}
        safe = np.array(list(map(without_secrets, different.values())), object)
        keys = ngram_svm.common_ngrams(safe, job.config.min_count)
        return ngram_svm.fit(rows, len(classes), keys, old)

    weights.save(job.output / weights.FILE_NAME, fitted := fit(train))
    if "folds" in job.inputs:
        logits = ngram_svm.cross_validated(fit, val, folds_of(val.texts, job.inputs["folds"]))
    else:
        logits = ngram_svm.logits(fitted, val.texts)
    np.save(job.output / HELD_OUT, logits)
