"""Voter: the members' weights in the vote, from validation data. Outputs `vote.npz`."""

import logging

import keras
import numpy as np
import tensorflow as tf

from senti_tf.datasets import records
from senti_tf.layers.soft_vote import Vote
from senti_tf.models import weights
from senti_tf.models.blueprint import Blueprint, apply
from senti_tf.models.ensemble import build_ensemble
from senti_tf.stages.runner import Job
from senti_tf.training import vote_search
from senti_tf.training.board import open_board

CONFIG_GROUPS = ("members", "head", "bayes", "export", "seed", "balance", "vote")
_log = logging.getLogger(__name__)


def load_ensemble(job: Job) -> keras.Model:
    return build_ensemble(
        job.config,
        Blueprint.load(job.inputs["blueprint"]),
        {member: weights.load(job.inputs[member]) for member in job.config.members},
        np.load(job.inputs["topics"]),
        Vote(**weights.load(job.inputs["vote"])) if "vote" in job.inputs else None,
    )


def run(job: Job) -> None:
    config, ensemble = job.config, load_ensemble(job)
    batches = records.id_batches(job.inputs["val"])
    logits_of = tf.function(
        lambda batch: apply(ensemble, batch)["logits"],
        input_signature=[batches.element_spec],
        autograph=False,
    )
    columns = [
        (logits_of(batch), np.argmax(batch["target"], 1), batch["kind"]) for batch in batches
    ]
    logits, gold, kinds = map(np.concatenate, zip(*columns, strict=True))
    save_vote(job, vote_search.find_vote(logits, gold, kinds, config))


def save_vote(job: Job, vote: Vote) -> None:
    weights.save(job.output / "vote.npz", vote._asdict())
    shares = dict(zip(job.config.members, vote.shares.tolist(), strict=True))
    _log.info("  weights: %s", ", ".join(f"{name} {share:.2f}" for name, share in shares.items()))
    with open_board(job.logs) as board:
        board.scalars("vote", shares)
