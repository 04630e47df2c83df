"""Scores and paired differences over seeds, from finished runs."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from pipelines.markdown import print_table
from senti_tf.config import Config
from senti_tf.evaluation.grading import grade
from senti_tf.export.stored_weights import read_weights
from senti_tf.layers.soft_vote import soft_vote
from senti_tf.models import weights
from senti_tf.stages.pusher import Candidate
from senti_tf.training.vote_search import find_vote

SPLITS = {"val": "2016devtest", "test0": "2016test"}
WITHOUT_BAYES = "vote without bayes"


class Run(NamedTuple):
    scores: dict[str, list[float]]  # by system: one for each of the splits
    shares: dict[str, float]  # of the vote, by member


def score_run(candidate: Candidate, metric: str) -> Run:
    config, classes = Config(**candidate.manifest.config), candidate.manifest.classes
    splits = [weights.load(candidate.evaluation / f"{split}.npz") for split in SPLITS]
    vote = read_weights(candidate.model, "ensemble")
    temperatures = dict(zip(config.members, vote["vote__member_temperatures"], strict=True))

    # The networks' logits, up to a constant, get the same search and row weights as the vote did.
    networks = [member for member in config.members if member != "bayes"]
    logits = [
        np.stack([np.log(split[name] + 1e-30) * temperatures[name] for name in networks], axis=1)
        for split in splits
    ]
    smaller_vote = find_vote(logits[0], splits[0]["gold"], splits[0]["kinds"], config)
    for split, own_logits in zip(splits, logits, strict=True):
        split[WITHOUT_BAYES] = soft_vote(own_logits, smaller_vote)[0].numpy()

    scores = {
        system: [grade(split["gold"], split[system], classes).scores[metric] for split in splits]
        for system in (*config.members, "vote", WITHOUT_BAYES)
    }
    return Run(scores, dict(zip(config.members, vote["vote__shares"].tolist(), strict=True)))


def print_tables(variants: Mapping[str, Sequence[Run]]) -> None:
    """Every system of every variant; then the first against its own parts and the other variants.

    Each variant has a run for each seed, in the same order.
    """
    scores = {
        (name, system): np.array([run.scores[system] for run in runs])  # [seeds, splits]
        for name, runs in variants.items()
        for system in runs[0].scores
    }
    systems = []
    for (name, system), values in scores.items():
        shares = [run.shares[system] for run in variants[name] if system in run.shares]
        share = _spread(shares, ".2f") if shares else ""
        systems.append([name, system, *(_spread(split, ".3f") for split in values.T), share])

    first, leads = next(iter(variants)), {}
    for (name, system), values in scores.items():
        if name == first and system != "vote":
            leads[f"vote - {system}"] = scores[first, "vote"] - values
        elif name != first and system not in ("bayes", WITHOUT_BAYES):
            leads[f"{system}: {first} - {name}"] = scores[first, system] - values
    differences = [
        [title, *(_spread(split, "+.3f") for split in lead.T)] for title, lead in leads.items()
    ]
    print_table(["Variant", "System", *SPLITS.values(), "Share of the vote"], systems)
    print_table(["Difference", *SPLITS.values()], differences)


def _spread(values: Sequence[float], form: str) -> str:
    """The mean, with the lowest and the highest."""
    text = f"{np.mean(values):{form}} ({min(values):{form}} to {max(values):{form}})"
    return text.replace("0.", ".")
