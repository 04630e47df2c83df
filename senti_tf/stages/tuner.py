"""Tuner: fine-tunes one network on gold rows, while it rehearses any starting answers.

Outputs `weights.npz`, and `held_out.npy`: logits for each validation row, from a network that did
not learn from it. No epoch is chosen, so those flatter nothing.
"""

import copy
import dataclasses
from functools import partial

import numpy as np
import scipy.special
import tensorflow as tf

from senti_tf.datasets import records
from senti_tf.models import weights
from senti_tf.models.blueprint import Blueprint
from senti_tf.models.registry import NETWORKS, build_network
from senti_tf.stages.example_gen import folds_of
from senti_tf.stages.runner import Job
from senti_tf.training.board import open_board
from senti_tf.training.learner import Batch, Learner
from senti_tf.tuning import lessons
from senti_tf.tuning.lessons import Rows
from senti_tf.tuning.rounds import Round, run_rounds
from senti_tf.tuning.schedule import Schedule

CONFIG_GROUPS = ("seed", "head", "fit", "gold", "balance", "tuning")
HELD_OUT = "held_out.npy"


def _learner(job: Job, schedule: Schedule, example: Batch) -> Learner:
    member, config = job.options["member"], copy.copy(job.config)
    vars(config).update(schedule.dropouts, averaged_epochs=1)
    blueprint = Blueprint.load(job.inputs["blueprint"])
    model = build_network(member, config, blueprint)
    weights.assign(model, weights.load(job.inputs["imported"]))
    # The rates of the paper's optimisers are large already.
    uses_adam = NETWORKS[member].training(config).optimizer == "adam"
    return Learner(
        model,
        config,
        {name: tf.TensorSpec([None, *x.shape[1:]], x.dtype) for name, x in example.items()},
        np.load(job.inputs["topics"]),
        np.ones((len(records.KINDS), len(blueprint.classes))),
        schedule.steps(schedule.rows),
        schedule.rate_scale if uses_adam else min(schedule.rate_scale, config.warm_rate_scale),
        word_rate_scale=schedule.word_rate_scale if uses_adam else 1.0,
    )


def _rounds(
    job: Job, own: Rows, rehearsed: Rows, schedule: Schedule
) -> tuple[list[Round], np.ndarray]:
    """And the validation rows' numbers, in the order that the rounds answer them."""

    def round_on(name: str, own: Rows, rehearsed: Rows, held_out: list[Batch]) -> Round:
        batches = partial(lessons.batches, own, rehearsed, schedule)
        return Round(name, schedule.steps(len(own)), batches, held_out)

    def folds(texts: str) -> np.ndarray:
        if texts not in job.inputs:
            return np.zeros(0, int)
        return folds_of(records.GoldRows.read(job.inputs[texts]).texts, job.inputs["folds"])

    if "folds" not in job.inputs:
        val = Rows.read(job.inputs["val"])
        return [round_on("training", own, rehearsed, val.in_order())], np.arange(len(val))
    own_folds, rehearsed_folds, rounds = folds("texts"), folds("rehearsed_texts"), []
    for fold in np.unique(own_folds):
        kept = own[own_folds != fold], rehearsed[rehearsed_folds != fold]
        rounds.append(round_on(f"fold {fold + 1}", *kept, own[own_folds == fold].in_order()))
    rounds.append(round_on("training", own, rehearsed, []))
    return rounds, np.argsort(own_folds, kind="stable")


def run(job: Job) -> None:
    own, rehearses = Rows.read(job.inputs["rows"]), "rehearsed" in job.inputs
    schedule = Schedule(job.config, len(own), is_afresh=not rehearses)
    learner, rehearsed = _learner(job, schedule, own[:1].in_order()[0]), own[:0]
    if rehearses:
        rehearsed = Rows.read(job.inputs["rehearsed"])
        old = np.concatenate([learner.logits(batch) for batch in rehearsed.in_order()])
        rehearsed = dataclasses.replace(rehearsed, targets=scipy.special.softmax(old, axis=1))
    # Distant or teacher labels may have moved the network since, and made it forget.
    weights.assign(learner.model, weights.load(job.inputs["weights"]))

    rounds, order = _rounds(job, own, rehearsed, schedule)
    with open_board(job.logs) as board:
        board.hparams(vars(job.config) | {"member": job.options["member"]})
        answers = run_rounds(job.options["title"], learner, rounds, job.checkpoint, board)
    np.save(job.output / HELD_OUT, np.concatenate(answers)[np.argsort(order)])
    weights.save(job.output / weights.FILE_NAME, learner.current_weights())
