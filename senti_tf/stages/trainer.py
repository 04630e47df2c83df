"""Pretrainer, Distiller and Trainer: one network on distant, teacher or gold labels.

Outputs the best epoch's `weights.npz`, and `history.json`.
"""

import json
import logging
import math
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf

from senti_tf.datasets import records
from senti_tf.models import weights
from senti_tf.models.blueprint import Blueprint
from senti_tf.models.network import Training
from senti_tf.models.registry import NETWORKS, build_network
from senti_tf.stages.runner import Job
from senti_tf.text.vocabulary import Vocabulary
from senti_tf.training import selection
from senti_tf.training.board import open_board
from senti_tf.training.fitting import FitPlan, fit
from senti_tf.training.learner import Learner

CONFIG_GROUPS = ("seed", "head", "fit")
GROUPS_BY_SPLIT = {
    "distant": ("pretrain", "distant"),
    "soft": ("pretrain", "distil"),
    "train": ("gold", "balance"),
}
# A pass over a tiny set is too few steps to learn from, or to be worth validating.
_FEWEST_STEPS_IN_A_PASS = 16
_BASIS_STD = 0.4  # of each dimension of the frozen vectors that `adapt_vectors` maps
_log = logging.getLogger(__name__)


def _schedule(job: Job) -> tuple[int, int, int]:
    """Epochs, rows in an epoch (0 for all) and batch size."""
    config = job.config
    match job.options["split"]:
        case "distant":
            return config.distant_epochs, config.distant_epoch_size, config.pretrain_batch_size
        case "soft":
            return config.distil_epochs, 0, config.pretrain_batch_size
    return config.epochs, config.epoch_size, config.batch_size


def _batches(job: Job, batch_size: int, skip: int) -> tf.data.Dataset:
    def stream(folder: Path, size: int) -> tf.data.Dataset:
        return records.shuffled(folder, job.config.seed).batch(size)

    batches = stream(job.inputs["rows"], batch_size)
    if "replay" in job.inputs:
        replayed = stream(job.inputs["replay"], math.ceil(batch_size * job.config.replay))
        batches = tf.data.Dataset.zip(batches, replayed).map(lambda *both: tf.concat(both, 0))
    return batches.skip(skip).map(records.parse_ids).prefetch(4)


def _starting_model(job: Job, blueprint: Blueprint, training: Training) -> keras.Model:
    basis = np.load(job.inputs["pretrained"]).astype(np.float32)
    basis = basis if job.config.adapt_vectors else basis[:, :0]
    units = job.config.distil_adapter_units if job.options["split"] == "soft" else 0
    model = build_network(
        job.options["member"], job.config, blueprint, basis_dim=basis.shape[1], adapter_units=units
    )
    embedding = model.get_layer("embedding")
    if basis.size:
        has_vector = basis.any(axis=1)
        basis[has_vector] -= basis[has_vector].mean(axis=0)
        embedding.basis.assign(basis * (_BASIS_STD / np.maximum(basis.std(axis=0), 1e-12)))
    if "weights" in job.inputs:
        weights.assign(model, weights.load(job.inputs["weights"]))
    else:
        table = np.load(job.inputs["embedding"])
        if training.vector_std:
            table *= training.vector_std / table.std()
        embedding.set_table(table)
    return model


def run(job: Job) -> None:
    config = job.config
    training = NETWORKS[job.options["member"]].training(config)
    blueprint = Blueprint.load(job.inputs["blueprint"])
    counts = records.counts(job.inputs["rows"])
    epochs, epoch_size, batch_size = _schedule(job)
    epoch_size = epoch_size or max(int(counts.sum()), _FEWEST_STEPS_IN_A_PASS * batch_size)
    validation = records.id_batches(job.inputs["val"])
    gold = np.concatenate([np.argmax(batch["target"], axis=1) for batch in validation])
    plan = FitPlan(
        title=job.options["title"],
        epochs=epochs,
        steps_per_epoch=math.ceil(epoch_size / batch_size),
        batches_from=lambda skip: _batches(job, batch_size, skip),
        validation=list(validation),
        classes=blueprint.classes,
        metric=selection.selection_metric(config.selection_metric, blueprint.classes, gold),
    )
    is_gold = job.options["split"] == "train"
    balance = (config.balance, config.topic_balance) if is_gold else (0, 0)
    is_warm = is_gold and "weights" in job.inputs
    learner = Learner(
        _starting_model(job, blueprint, training),
        config,
        validation.element_spec,
        np.load(job.inputs["topics"]),
        selection.class_weights(counts, *balance),
        total_steps=epochs * plan.steps_per_epoch,
        rate_scale=config.warm_rate_scale if is_warm else 1.0,
        distilling=job.options["split"] == "soft",
        fixed_words=job.options.get("fixed_words", 0),
    )
    with open_board(job.logs) as board:
        board.hparams(vars(config) | {"member": job.options["member"]})
        board.graph(learner.logits)
        progress = fit(learner, plan, job.checkpoint, board)
        words = Vocabulary.load(job.inputs["vocabulary"]).words
        board.embedding(words, progress.best_weights[weights.TABLE])

    best = progress.history[progress.best_epoch][plan.metric]
    _log.info("  best epoch %d of %d: %s %.4f", progress.best_epoch, epochs, plan.metric, best)
    weights.save(job.output / weights.FILE_NAME, progress.best_weights)
    history = {"best_epoch": progress.best_epoch, "validation": progress.history}
    (job.output / "history.json").write_text(json.dumps(history, indent=1))
