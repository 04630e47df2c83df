"""Voter, when fine-tuning: adjusts the starting model's vote to the held-out answers.

New classes have no old vote, and start from one in which each member is calibrated.

Outputs `vote.npz`, and `held_out.npz`: the validation rows' probabilities, by member and voted.
"""

import numpy as np
import tensorflow as tf

from senti_tf.datasets import records
from senti_tf.layers.soft_vote import Vote, soft_vote
from senti_tf.models import weights
from senti_tf.models.bayes import build_bayes
from senti_tf.models.blueprint import apply
from senti_tf.stages.runner import Job
from senti_tf.stages.voter import save_vote
from senti_tf.training import vote_search

CONFIG_GROUPS = ("members", "bayes", "vote")
HELD_OUT = "held_out.npz"


def _logits(job: Job, member: str) -> np.ndarray:
    """Most inputs are held-out answers. Bayes learnt nothing new, so it answers here."""
    if member != "bayes":
        return np.load(job.inputs[member])
    kept = weights.load(job.inputs[member])
    bayes = build_bayes(job.config, kept)
    weights.assign(bayes, kept)
    return np.concatenate([apply(bayes, batch) for batch in records.id_batches(job.inputs["val"])])


def run(job: Job) -> None:
    members = job.config.members
    logits = np.stack([_logits(job, member) for member in members], axis=1)
    targets = np.concatenate([batch["target"] for batch in records.id_batches(job.inputs["val"])])
    gold = targets.argmax(axis=1)
    if "vote" in job.inputs:
        start = Vote(**weights.load(job.inputs["vote"]))
    else:
        start = vote_search.tempered_vote(
            vote_search.ValidationRows(logits, gold, np.ones(len(gold)))
        )
    vote = vote_search.adjusted_vote(logits, gold, start)
    save_vote(job, vote)

    voted, each = soft_vote(tf.constant(logits), vote, job.config.vote_shortcut)
    answers = {member: each[:, number].numpy() for number, member in enumerate(members)}
    weights.save(job.output / HELD_OUT, answers | {"vote": voted.numpy()})
