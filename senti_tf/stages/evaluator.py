"""Evaluator: scores the exported model, and blesses it or not on validation data alone.

Outputs `metrics.json`, `<split>.npz` (gold classes, row kinds and probabilities), and an empty
`BLESSED` or a `NOT_BLESSED` that says why.
"""

import dataclasses
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import scipy.optimize
from numpy.typing import NDArray

from senti_tf.datasets import records
from senti_tf.evaluation import metrics
from senti_tf.evaluation.grading import Graded, grade, restrict
from senti_tf.inference.predictor import Predictor
from senti_tf.models import weights
from senti_tf.stages.runner import Job
from senti_tf.training import selection
from senti_tf.training.board import Board, open_board

CONFIG_GROUPS = ("fit",)
_WORST_ERRORS = 20
_ROWS_TO_RULE_OUT_LUCK = 100


@dataclasses.dataclass(frozen=True)
class _Rows:
    texts: NDArray[Any]
    topics: NDArray[Any]
    gold: NDArray[Any]

    @classmethod
    def read(cls, folder: Path) -> "_Rows":
        batches = records.text_batches(folder)
        columns = [
            (b["text"].numpy(), b["topic"].numpy(), np.argmax(b["target"], 1)) for b in batches
        ]
        return cls(*map(np.concatenate, zip(*columns, strict=True)))

    def arguments(self, model: Predictor) -> tuple[NDArray[Any], NDArray[Any] | None]:
        return self.texts, self.topics if model.follows_topics else None


def _open(job: Job, name: str) -> Predictor:
    """Models are compared on the same rows, so none may withhold any."""
    return Predictor(job.inputs[name], any_language=True)


def _report(model: Predictor, rows: _Rows, title: str, board: Board, saved: Path) -> dict[str, Any]:
    probabilities = model.predict(*rows.arguments(model)).probabilities
    members = model.predict_members(*rows.arguments(model))
    labels = {"gold": rows.gold, "kinds": records.gold_kinds(rows.topics)}
    weights.save(saved, labels | members | {"vote": probabilities})

    vote = grade(rows.gold, probabilities, model.classes)
    by_member = {name: grade(rows.gold, own, model.classes).scores for name, own in members.items()}
    for name, scores in {"vote": vote.scores, **by_member}.items():
        board.scalars(f"{title}/{name}", scores)
    board.confusion(f"{title}/confusion", vote.confusion, vote.classes)
    header = ["gold", "predicted", "P(gold)", "topic", "text"]
    board.table(f"{title}/worst errors", header, _worst_errors(vote, rows))
    return {
        "n": len(rows.gold),
        **vote.scores,
        "calibration_error": metrics.calibration_error(vote.gold, vote.probabilities),
        "intervals": metrics.intervals(vote.confusion, vote.classes),
        "members": by_member,
    }


def _worst_errors(vote: Graded, rows: _Rows) -> Iterator[tuple[str, ...]]:
    predicted = vote.probabilities.argmax(axis=1)
    of_gold = vote.probabilities[np.arange(len(vote.gold)), vote.gold]
    for row in np.argsort(of_gold)[:_WORST_ERRORS]:
        if predicted[row] != vote.gold[row]:
            labels = vote.classes[vote.gold[row]], vote.classes[predicted[row]]
            yield (
                *labels,
                f"{of_gold[row]:.3f}",
                rows.topics[row].decode(),
                rows.texts[row].decode(),
            )


def _scores_of_other(other: Predictor, rows: _Rows, classes: list[str]) -> dict[str, float]:
    """Where class names differ, its classes are paired with ours so that most rows are right."""
    probabilities = other.predict(*rows.arguments(other)).probabilities
    if set(classes) <= set(other.classes):
        return grade(rows.gold, restrict(probabilities, other.classes, classes), classes).scores
    predicted = probabilities.argmax(axis=1)
    met = np.zeros((len(other.classes), len(classes)))
    np.add.at(met, (predicted, rows.gold), 1)
    stands_for = met.argmax(axis=1)
    theirs, ours = scipy.optimize.linear_sum_assignment(met, maximize=True)
    stands_for[theirs] = ours
    return grade(rows.gold, np.eye(len(classes))[stands_for[predicted]], classes).scores


def _objection(job: Job, rows: _Rows, classes: list[str], scores: dict[str, Any]) -> str | None:
    chance = 1 / len(np.unique(rows.gold))
    enough_rows = len(rows.gold) >= _ROWS_TO_RULE_OUT_LUCK
    if (scores["intervals"]["recall"][0] if enough_rows else scores["recall"]) <= chance:
        return (
            f"its validation recall, {scores['recall']:.3f}, is no better than the majority "
            f"class's {chance:.3f}, allowing for luck. Check the labels, or add rows or epochs."
        )
    if "pushed" in job.inputs and (pushed := _open(job, "pushed")).classes == classes:
        metric = selection.selection_metric(job.config.selection_metric, classes, rows.gold)
        theirs = _scores_of_other(pushed, rows, classes)[metric]
        if scores[metric] < theirs:
            return (
                f"its validation {metric}, {scores[metric]:.4f}, is worse than the {theirs:.4f} of "
                "the last pushed model. To keep it anyway, name another --export_dir."
            )
    return None


def run(job: Job) -> None:
    model, val = _open(job, "model"), _Rows.read(job.inputs["val"])
    with open_board(job.logs) as board:
        report: dict[str, Any] = {
            "validation": _report(model, val, "validation", board, job.output / "val.npz"),
            "test": {
                name: _report(
                    model, _Rows.read(job.inputs[split]), name, board, job.output / f"{split}.npz"
                )
                for split, name in job.options["tests"].items()
            },
        }
    if "base" in job.inputs:
        report["before"] = _scores_of_other(_open(job, "base"), val, model.classes)
    (job.output / "metrics.json").write_text(json.dumps(report, indent=1))
    objection = _objection(job, val, model.classes, report["validation"])
    (job.output / ("NOT_BLESSED" if objection else "BLESSED")).write_text(objection or "")
