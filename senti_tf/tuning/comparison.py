"""A tuned model beside its start: on the user's rows, and on general and topic skill.

`texts/skills.tsv` holds model-written, model-labelled rows, which nothing trains on.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from senti_tf.evaluation import metrics
from senti_tf.evaluation.grading import Graded, grade
from senti_tf.inference.predictor import Predictor
from senti_tf.tuning.classes import names_hold, pairing

SKILLS = Path(__file__).with_name("texts") / "skills.tsv"
Change = dict[str, Any]


def change(before: Graded, after: Graded, metric: str) -> Change:
    """Both scores and their difference, each followed by its 95% interval."""

    def with_interval(graded: Graded) -> list[float]:
        return [graded.scores[metric], *metrics.intervals(graded.confusion, graded.classes)[metric]]

    new, old = (graded.probabilities.argmax(axis=1) for graded in (after, before))
    return {
        "metric": metric,
        "n": len(after.gold),
        "before": with_interval(before),
        "after": with_interval(after),
        "change": list(metrics.paired_difference(after.gold, new, old, after.classes, metric)),
    }


def successors(
    probabilities: NDArray[Any], old: Sequence[str], gold: NDArray[Any], classes: Sequence[str]
) -> dict[str, str]:
    """The class that each old one lives on as, judged by the old answers to the user's rows."""
    if names_hold(probabilities, old, gold, classes):
        return {name: name for name in classes}
    stands_for = pairing(probabilities, gold, len(classes))
    return {name: classes[new] for name, new in zip(old, stands_for, strict=True)}


def skill_changes(
    start: Predictor, tuned: Predictor, successor: Mapping[str, str]
) -> dict[str, Change]:
    """Empty unless the starting model's classes are sentiments."""
    rows = [line.split("\t") for line in SKILLS.read_text(encoding="utf-8").splitlines()[1:]]
    rows = [row for row in rows if row[0] in successor]
    classes = sorted({successor[label] for label, _, _ in rows})
    if len(classes) < 2:
        return {}
    merged = np.array([[successor.get(old) == new for new in classes] for old in start.classes])
    kept = [tuned.classes.index(name) for name in classes]

    def on(has_topic: bool) -> Change:
        chosen = (row for row in rows if bool(row[1]) == has_topic)
        labels, topics, texts = zip(*chosen, strict=True)
        gold = np.array([classes.index(successor[label]) for label in labels])
        before, after = (
            model.predict(texts, topics if has_topic else None).probabilities
            for model in (start, tuned)
        )
        graded = grade(gold, before @ merged, classes), grade(gold, after[:, kept], classes)
        return change(*graded, "macro_f1")

    changes = {"general skill": on(has_topic=False)}
    if start.follows_topics:
        changes["topic skill"] = on(has_topic=True)
    return changes


def objection(on_own_rows: Change, has_new_classes: bool) -> str | None:
    """A tie is enough for a model with new classes, since its start cannot answer in them."""
    before, after = on_own_rows["before"][0], on_own_rows["after"][0]
    if after > before or (has_new_classes and after == before):
        return None
    return (
        f"it is no better than the model that it started from: {on_own_rows['metric']} on "
        f"{on_own_rows['n']:,} held-out rows went from {before:.3f} to {after:.3f}. Keep using "
        "that model, or label more rows."
    )
