"""A tuned model beside its start: on the user's rows, and on skills that it should keep.

`texts/skills.tsv` holds model-written, model-labelled rows, which nothing trains on.
"""

import collections
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import scipy.optimize
import scipy.special
from numpy.typing import NDArray

from senti_tf.evaluation import metrics
from senti_tf.evaluation.grading import Graded, grade
from senti_tf.inference.predictor import Predictor
from senti_tf.tuning.classes import names_hold, pairing, recall_over_chance

SKILLS = Path(__file__).with_name("texts") / "skills.tsv"
Change = dict[str, Any]
_LEAST_LOG_LIKELIHOOD_GAIN = 1.0  # over all rows, so that a near tie is not taken for a gain
_SHUFFLES, _MOST_LUCKY_SHUFFLES = 2_000, 10


class SkillRow(NamedTuple):
    language: str
    label: str
    topic: str
    text: str


def skill_rows() -> list[SkillRow]:
    lines = SKILLS.read_text(encoding="utf-8").splitlines()[1:]
    return [SkillRow(*line.split("\t")) for line in lines]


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


def _log_losses(graded: Graded) -> NDArray[Any]:
    """Each row's, weighed so that all classes count alike, at the temperature that suits best.

    Otherwise a model would gain by being unsure, or by learning only how common each class is.
    """
    gold, logits = graded.gold, np.log(graded.probabilities, dtype=np.float64)
    weights = 1 / np.bincount(gold)[gold]

    def at(scale: float) -> NDArray[Any]:
        of_gold = scipy.special.log_softmax(scale * logits, axis=1)[np.arange(len(gold)), gold]
        return -of_gold * weights / weights.mean()

    return at(scipy.optimize.minimize_scalar(lambda scale: at(scale).mean(), bounds=(0, 10)).x)


def log_loss_change(before: Graded, after: Graded) -> Change:
    """As `change`, but here lower is better."""

    def with_interval(losses: NDArray[Any]) -> list[float]:
        margin = metrics.Z_95 * losses.std() / np.sqrt(len(losses))
        return (losses.mean() + np.array([0, -margin, margin])).tolist()

    old, new = _log_losses(before), _log_losses(after)
    by_row = {"before": old, "after": new, "change": new - old}
    return {"metric": "log_loss", "n": len(new)} | {
        name: with_interval(losses) for name, losses in by_row.items()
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
    languages = {"en", *start.manifest.languages}
    rows = [row for row in skill_rows() if row.label in successor and row.language in languages]
    classes = sorted({successor[row.label] for row in rows})
    if len(classes) < 2:
        return {}
    merged = np.array([[successor.get(old) == new for new in classes] for old in start.classes])
    kept = [tuned.classes.index(name) for name in classes]

    def on(chosen: Iterable[SkillRow]) -> Change:
        _, labels, topics, texts = zip(*chosen, strict=True)
        gold = np.array([classes.index(successor[label]) for label in labels])
        before, after = (
            model.predict(texts, topics if any(topics) else None).probabilities
            for model in (start, tuned)
        )
        graded = grade(gold, before @ merged, classes), grade(gold, after[:, kept], classes)
        return change(*graded, "macro_f1")

    kinds = collections.defaultdict(list)
    for row in rows:
        kind = "topic skill" if row.topic else "general skill"
        if start.follows_topics or not row.topic:
            kinds[kind if row.language == "en" else "skill in other languages"].append(row)
    return {kind: on(chosen) for kind, chosen in kinds.items()}


def may_be_luck(graded: Graded) -> bool:
    """A permutation test: whether shuffled labels match the answers as well, over 1 time in 200."""
    answers, chance = graded.probabilities.argmax(axis=1), np.random.default_rng(0)
    recall = recall_over_chance(answers, graded.gold) - 1e-9
    shuffled = (chance.permutation(graded.gold) for _ in range(_SHUFFLES))
    return sum(recall_over_chance(answers, g) >= recall for g in shuffled) > _MOST_LUCKY_SHUFFLES


def objection(in_score: Change, in_log_loss: Change, has_new_names: bool) -> str | None:
    """The score decides if its change is clear. Log loss, which is far less noisy, does if not.

    A tie is enough for a model with new class names, since its start cannot answer in them.
    """
    gain, low, high = in_score["change"]
    is_likelier = -in_log_loss["change"][0] * in_log_loss["n"] > _LEAST_LOG_LIKELIHOOD_GAIN
    if low > 0 or (high > 0 and is_likelier) or (has_new_names and gain >= 0):
        return None
    went = (
        f"{each['metric']} went from {each['before'][0]:.3f} to {each['after'][0]:.3f}"
        for each in (in_score, in_log_loss)
    )
    return (
        f"it is no better than the model that it started from, allowing for luck: on "
        f"{in_score['n']:,} held-out rows, {', and '.join(went)}. Keep using that model, or label "
        "more rows."
    )
