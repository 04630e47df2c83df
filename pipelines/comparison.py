"""Scores and paired differences, with bootstrap intervals, from finished runs."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pipelines.markdown import print_table
from senti_tf.config import Config
from senti_tf.evaluation import metrics
from senti_tf.layers.soft_vote import soft_vote
from senti_tf.models import weights
from senti_tf.stages.pusher import Candidate
from senti_tf.training.vote_search import most_accurate_vote

SPLITS = {"val": "2016devtest", "test0": "2016test"}
WITHOUT_BAYES = "vote without bayes"


@dataclasses.dataclass(frozen=True)
class Run:
    classes: list[str]
    gold: dict[str, NDArray[Any]]  # by split
    labels: dict[str, dict[str, NDArray[Any]]]  # by system, then split

    @classmethod
    def of(cls, candidate: Candidate) -> Run:
        config = Config(**candidate.manifest.config)
        saved = {split: weights.load(candidate.evaluation / f"{split}.npz") for split in SPLITS}
        gold = {split: saved[split]["gold"] for split in SPLITS}
        labels = {
            system: {split: saved[split][system].argmax(axis=1) for split in SPLITS}
            for system in (*config.members, "vote")
        }
        networks = [member for member in config.members if member != "bayes"]
        logits = {
            split: np.log(np.stack([saved[split][name] for name in networks], axis=1) + 1e-30)
            for split in SPLITS
        }
        vote = most_accurate_vote(
            logits["val"],
            gold["val"],
            np.ones(len(gold["val"])),
            config.vote_iterations,
            config.seed,
        )
        labels[WITHOUT_BAYES] = {
            split: np.argmax(soft_vote(logits[split], vote)[0], 1) for split in SPLITS
        }
        return cls(candidate.manifest.classes, gold, labels)

    def score(self, system: str, split: str, metric: str, interval: bool = True) -> str:
        confusion = metrics.confusion_matrix(
            self.gold[split], self.labels[system][split], len(self.classes)
        )
        value = f"{metrics.scores(confusion, self.classes)[metric]:.3f}"
        low, high = metrics.intervals(confusion, self.classes)[metric]
        return f"{value} ({low:.3f} to {high:.3f})" if interval else value

    def lead(self, system: str, other: Run, other_system: str, split: str, metric: str) -> str:
        ours, theirs = self.labels[system][split], other.labels[other_system][split]
        found = metrics.paired_difference(self.gold[split], ours, theirs, self.classes, metric)
        return "{:+.3f} ({:+.3f} to {:+.3f})".format(*found)


def print_tables(runs: Mapping[str, Run], metric: str) -> None:
    """Every system of every run; then the first run against its own parts and the other runs."""
    others = [name for name in ("f1_pn", "recall", "accuracy") if name != metric]
    print_table(
        [
            "Variant",
            "System",
            *(f"{metric}, {s}" for s in SPLITS.values()),
            *(f"{m}, 2016test" for m in others),
        ],
        [
            [name, system]
            + [run.score(system, split, metric) for split in SPLITS]
            + [run.score(system, "test0", other, interval=False) for other in others]
            for name, run in runs.items()
            for system in run.labels
        ],
    )
    (first_name, first), *rest = runs.items()
    pairs = [
        (f"vote - {system}", "vote", first, system) for system in first.labels if system != "vote"
    ]
    pairs += [
        (f"{system}: {first_name} - {name}", system, run, system)
        for name, run in rest
        for system in run.labels
        if system not in ("bayes", WITHOUT_BAYES)
    ]
    print_table(
        [f"Difference in {metric}", *SPLITS.values()],
        [
            [title, *(first.lead(system, run, other, split, metric) for split in SPLITS)]
            for title, system, run, other in pairs
        ],
    )
