"""How to judge a model's score on a user's rows, and what to do next."""

from __future__ import annotations

import dataclasses
from typing import TYPE_CHECKING, NamedTuple

from senti_tf.inference.manifest import BUNDLED, bundled_root
from senti_tf.reports.members import Voter, voters

if TYPE_CHECKING:
    from senti_tf.inference.predictor import Predictor

_WIDE_INTERVAL = 0.2  # as wide as the gap between a poor model and a good one


@dataclasses.dataclass(frozen=True)
class Background:
    """What is known of a model before it meets the user's rows."""

    name: str  # as a flag takes it
    classes: list[str]
    voters: list[Voter]
    macro_f1: dict[str, float]  # on its validation rows and on each test file

    @classmethod
    def of(cls, model: Predictor) -> Background:
        metrics, base = model.manifest.metrics, model.path.parent
        scored = {"validation": metrics.get("validation"), **metrics.get("test", {})}
        return cls(
            # A folder's path stays out, since reports get passed on.
            base.name if base.name in BUNDLED and base.parent == bundled_root() else "MODEL",
            model.classes,
            voters(model),
            {name: scores["macro_f1"] for name, scores in scored.items() if scores},
        )


class NextStep(NamedTuple):
    advice: str
    command: str = ""


def reference(
    model: Background,
    gold_classes: int,
    macro_f1: float,
    interval: tuple[float, float],
    expected_accuracy: float,
) -> str:
    """The stored scores are over all the model's classes, so they are no guide to fewer."""
    if gold_classes < len(model.classes) or not model.macro_f1:
        return (
            "For reference, the model's own probabilities expect it to be right on "
            f"{expected_accuracy:.0%} of these rows. If it does much worse, your texts or labels "
            "differ from those that it learnt from."
        )
    least, most = min(model.macro_f1.values()), max(model.macro_f1.values())
    usual = " to ".join(dict.fromkeys([f"{least:.2f}", f"{most:.2f}"]))
    if interval[1] < least:
        verdict = "which is lower. Harder texts, a rare class or other labelling rules can do that"
    elif interval[0] > most:
        verdict = "which is higher. If the model learnt from these rows, that flatters it"
    else:
        verdict = "which is not clearly different"
    return (
        f"For reference, the model had a macro-F1 of {usual} on rows that were held out from its "
        f"training. Here it has {macro_f1:.2f} ({interval[0]:.2f} to {interval[1]:.2f}), {verdict}."
    )


def next_step(
    model: Background, rows: int, errors: int, beats_baseline: bool, interval: tuple[float, float]
) -> NextStep:
    """`interval` is that of the share of rows that are right."""
    low, high = interval
    if high - low > _WIDE_INTERVAL:
        return NextStep(
            f"Label more rows. With {rows:,}, the true accuracy could be anywhere from "
            f"{low:.0%} to {high:.0%}. Four times as many rows would about halve that range."
        )
    if not errors:
        return NextStep(
            "Use the model on your unlabelled texts:", f"senti-tf predict FILE --model={model.name}"
        )
    first = "Read the errors that --report quotes, since some of those rows may be mislabelled."
    if not beats_baseline:
        first = "Check that your labels mean what the model's do; --labels can map them."
    return NextStep(
        f"{first} To do better, fine-tune on your file, with the same column and label flags:",
        f"senti-tf train --init_from={model.name} --train=FILE --run_dir=runs/mine",
    )
