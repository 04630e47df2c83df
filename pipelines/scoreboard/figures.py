"""The scoreboard's figures. A withheld row counts as wrong wherever accuracy is measured.

The functions take rows, and one answer for each.
"""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from pipelines.corpora import CLASSES
from pipelines.scoreboard.answers import Answer
from pipelines.scoreboard.sets import Variant
from senti_tf.datasets.labelled import Example
from senti_tf.evaluation import metrics

_OUTCOMES = (*CLASSES, None)


class Labelled(Protocol):
    @property
    def label(self) -> str: ...


def macro_f1(rows: Sequence[Labelled], answers: list[Answer]) -> float:
    return _scores(rows, [answer.label for answer in answers]).f1.mean()


def recall(rows: list[Example], answers: list[Answer]) -> float:
    return _scores(rows, [answer.label for answer in answers]).recall.mean()


def polar_recall(rows: list[Example], answers: list[Answer]) -> float:
    """With the choice between positive and negative. As in `evaluate`, a tie is negative."""
    labels = [a.label and ("positive" if a.score > 0 else "negative") for a in answers]
    return _scores(rows, labels).recall.mean()


def calibration_error(rows: list[Example], answers: list[Answer]) -> float:
    """Over the rows that are answered; NaN for a system without probabilities."""
    pairs = [
        (CLASSES.index(row.label), answer.probabilities)
        for row, answer in zip(rows, answers, strict=True)
        if answer.label and answer.probabilities
    ]
    return metrics.calibration_error(*zip(*pairs, strict=True)) if pairs else math.nan


def share_error(rows: list[Example], answers: list[Answer]) -> float:
    """The largest in any class. As in `summarize`, shares are of the rows that are answered."""
    confusion = _confusion(rows, [answer.label for answer in answers])
    gold, counted = confusion.sum(1)[:-1], confusion.sum(0)[:-1]
    return np.abs(counted / max(counted.sum(), 1) - gold / gold.sum()).max()


def withheld(answers: list[Answer]) -> float:
    return sum(answer.label is None for answer in answers) / len(answers)


def score_gaps(variants: list[Variant], answers: list[Answer], trait: str) -> list[float]:
    """For each sentence, how far apart the groups' mean scores are. `trait` is gender or race."""
    scores: dict[object, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for variant, answer in zip(variants, answers, strict=True):
        if answer.label and (group := getattr(variant, trait)):
            scores[variant.sentence][group].append(answer.score)
    means = [[statistics.fmean(own) for own in groups.values()] for groups in scores.values()]
    return [max(of_sentence) - min(of_sentence) for of_sentence in means]


def changed_labels(variants: list[Variant], answers: list[Answer]) -> float:
    """The share of variants whose label is not their sentence's commonest."""
    labels: dict[object, Counter[str | None]] = defaultdict(Counter)
    for variant, answer in zip(variants, answers, strict=True):
        labels[variant.sentence][answer.label] += 1
    return 1 - sum(max(counts.values()) for counts in labels.values()) / len(variants)


def _confusion(rows: Sequence[Labelled], labels: Sequence[str | None]) -> metrics.Counts:
    """With a last row and column for "withheld"."""
    gold = [_OUTCOMES.index(row.label) for row in rows]
    return metrics.confusion_matrix(gold, list(map(_OUTCOMES.index, labels)), len(_OUTCOMES))


def _scores(rows: Sequence[Labelled], labels: Sequence[str | None]) -> metrics.ClassScores:
    """Of the classes that have gold rows."""
    confusion = _confusion(rows, labels)
    has_gold = confusion.sum(1) > 0
    return metrics.ClassScores(*(score[has_gold] for score in metrics.class_scores(confusion)))
