"""Evaluator: scores the exported model, and blesses it or not on validation data alone.

Outputs `metrics.json`, `<split>.npz` (gold classes, row kinds and probabilities), and an empty
`BLESSED` or a `NOT_BLESSED` that says why. A cross-validated model has learnt from every validation
row, so the answers that each row got while it was held out stand in for its own.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from senti_tf.datasets import records
from senti_tf.datasets.records import GoldRows
from senti_tf.evaluation import metrics
from senti_tf.evaluation.grading import Graded, grade
from senti_tf.inference.manifest import Manifest
from senti_tf.inference.predictor import Predictor
from senti_tf.models import weights
from senti_tf.stages.runner import Job
from senti_tf.training import selection
from senti_tf.training.board import Board, open_board
from senti_tf.tuning import comparison
from senti_tf.tuning.classes import translated

CONFIG_GROUPS = ("fit",)
_WORST_ERRORS = 20
_ROWS_TO_RULE_OUT_LUCK = 100


def _open(job: Job, name: str) -> Predictor:
    """Models are compared on the same rows, so none may withhold any."""
    return Predictor(job.inputs[name], any_language=True)


def _arguments(model: Predictor, rows: GoldRows) -> tuple[NDArray[Any], NDArray[Any] | None]:
    return rows.texts, rows.topics if model.follows_topics else None


def _answers(model: Predictor, rows: GoldRows) -> weights.Weights:
    """The probabilities of each member, and of the vote."""
    return model.predict_members(*_arguments(model, rows), with_vote=True)


def _report(
    model: Predictor,
    rows: GoldRows,
    answers: weights.Weights,
    title: str,
    board: Board,
    saved: Path,
) -> dict[str, Any]:
    weights.save(saved, {"gold": rows.gold, "kinds": records.gold_kinds(rows.topics)} | answers)
    vote = grade(rows.gold, answers["vote"], model.classes)
    by_member = {
        name: grade(rows.gold, answers[name], model.classes).scores for name in model.members
    }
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


def _worst_errors(vote: Graded, rows: GoldRows) -> Iterator[tuple[str, ...]]:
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


def _beside_start(
    job: Job, model: Predictor, rows: GoldRows, after: Graded, metric: str
) -> dict[str, Any]:
    """For new classes the start has no answers to compare with, and the baseline's stand in."""
    if "baseline" in job.inputs:
        baseline = grade(rows.gold, np.load(job.inputs["baseline"]), model.classes)
        change = comparison.change(baseline, after, metric)
        return {"baseline": baseline.scores, "changes": {"validation": change}}
    start = _open(job, "base")
    answers = start.predict(*_arguments(start, rows)).probabilities
    meeting = (answers, start.classes, rows.gold, model.classes)
    before = grade(rows.gold, translated(*meeting), model.classes)
    changes = {
        "validation": comparison.change(before, after, metric),
        "log loss": comparison.log_loss_change(before, after),
    }
    changes |= comparison.skill_changes(start, model, comparison.successors(*meeting))
    return {"before": before.scores, "changes": changes}


def _score_to_beat(job: Job, rows: GoldRows, classes: list[str], metric: str) -> float | None:
    """The last pushed model's, unless there is no fair way to compare with it."""
    pushed = Manifest.load(job.inputs["pushed"]) if "pushed" in job.inputs else None
    if not pushed or pushed.classes != classes:
        return None
    ours, theirs = "held_out" in job.inputs, pushed.metrics.get("cross_validated", False)
    if ours or theirs:  # it may have learnt from these rows, so only its own record can tell
        is_same_test = ours and theirs and pushed.data["train"] == job.options["train"]
        return pushed.metrics["validation"].get(metric) if is_same_test else None
    other = _open(job, "pushed")
    answers = other.predict(*_arguments(other, rows)).probabilities
    return grade(rows.gold, answers, classes).scores[metric]


def _objection(
    job: Job, rows: GoldRows, classes: list[str], metric: str, report: dict[str, Any]
) -> str | None:
    scores = report["validation"]
    chance = 1 / len(np.unique(rows.gold))
    enough_rows = len(rows.gold) >= _ROWS_TO_RULE_OUT_LUCK
    if (scores["intervals"]["recall"][0] if enough_rows else scores["recall"]) <= chance:
        return (
            f"its validation recall, {scores['recall']:.3f}, is no better than the majority "
            f"class's {chance:.3f}, allowing for luck. Check the labels, or add rows or epochs."
        )
    if (theirs := _score_to_beat(job, rows, classes, metric)) and scores[metric] < theirs:
        return (
            f"its validation {metric}, {scores[metric]:.4f}, is worse than the {theirs:.4f} of "
            "the last pushed model. To keep it anyway, name another --export_dir."
        )
    if "before" not in report:
        return None
    has_new_names = bool(set(classes) - set(Manifest.load(job.inputs["base"]).classes))
    changes = report["changes"]
    return comparison.objection(changes["validation"], changes["log loss"], has_new_names)


def run(job: Job) -> None:
    model, val = _open(job, "model"), GoldRows.read(job.inputs["val"])
    held_out = job.inputs.get("held_out")
    answers = weights.load(held_out) if held_out else _answers(model, val)
    with open_board(job.logs) as board:
        report: dict[str, Any] = {
            "validation": _report(model, val, answers, "validation", board, job.output / "val.npz"),
            "test": {},
        }
        for split, name in job.options["tests"].items():
            rows, saved = GoldRows.read(job.inputs[split]), job.output / f"{split}.npz"
            report["test"][name] = _report(model, rows, _answers(model, rows), name, board, saved)
    metric = selection.selection_metric(job.config.selection_metric, model.classes, val.gold)
    after = grade(val.gold, answers["vote"], model.classes)
    if "base" in job.inputs:
        report |= _beside_start(job, model, val, after, metric)
        report["cross_validated"] = bool(held_out)
    (job.output / "metrics.json").write_text(json.dumps(report, indent=1))
    objection = _objection(job, val, model.classes, metric, report)
    if "base" in job.inputs and not objection and comparison.may_be_luck(after):
        objection = (
            f"its recall on {len(val.gold):,} held-out rows, {after.scores['recall']:.3f}, is no "
            "better than luck can give with shuffled labels. Check the labels, or add rows."
        )
    (job.output / ("NOT_BLESSED" if objection else "BLESSED")).write_text(objection or "")
