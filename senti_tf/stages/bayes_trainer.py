"""Trainer for word2vec Bayes, on gold rows alone. Outputs `weights.npz`."""

import numpy as np

from senti_tf.datasets import records
from senti_tf.models import weights
from senti_tf.models.blueprint import Blueprint
from senti_tf.stages.runner import Job
from senti_tf.text import packing
from senti_tf.training import selection, skip_grams

CONFIG_GROUPS = ("seed", "bayes", "balance")


def run(job: Job) -> None:
    blueprint = Blueprint.load(job.inputs["blueprint"])
    by_class: list[list[list[int]]] = [[] for _ in blueprint.classes]
    for batch in records.id_batches(job.inputs["rows"]):
        labels = batch["target"].numpy().argmax(axis=1)
        for label, ids in zip(labels, packing.unpack(batch["ids"], batch["lengths"]), strict=True):
            by_class[label].append(ids)
    models = skip_grams.train_skip_grams(by_class, job.config)
    counts = records.counts(job.inputs["rows"])
    weighed = counts * selection.class_weights(counts, job.config.balance, job.config.topic_balance)
    prior = np.maximum(weighed.sum(axis=0), 1)
    trained = skip_grams.scorer_weights(models, prior, blueprint.vocabulary_size)
    weights.save(job.output / weights.FILE_NAME, trained)
