"""The page that `evaluate --report` writes."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from senti_tf.evaluation import metrics
from senti_tf.evaluation.scorecard import Mistake, Scorecard
from senti_tf.reports import plots
from senti_tf.reports.pages import write_page
from senti_tf.reports.text_table import TextTable

if TYPE_CHECKING:
    from senti_tf.inference.predictor import Predictor

# Each word costs a pass over the whole text, so a longer text is shown cut and unshaded.
_MAX_WORDS, _MAX_CHARACTERS = 250, 2500
_FAINT_EFFECT = 0.2  # a text's strongest word gets the full shade only from here up


def write_evaluation_report(result: Scorecard, model: Predictor, path: str | Path) -> None:
    colours = plots.class_colours(result.classes)
    present = np.unique(result.gold).tolist()
    curves = [
        metrics.precision_recall_curve(result.gold == i, result.probabilities[:, i])
        for i in present
    ]
    bins = metrics.calibration_bins(result.gold, result.probabilities)
    write_page(
        "evaluation.html",
        path,
        result=result,
        calibration=plots.calibration_plot(
            *bins, metrics.share_interval(bins.accuracy * bins.rows, bins.rows)
        ),
        precision_recall=plots.precision_recall_plot(curves, [colours[i] for i in present]),
        curves=[
            (result.classes[i], colours[i], metrics.average_precision(*curve))
            for i, curve in zip(present, curves, strict=True)
        ],
        disagreement=_disagreement(result),
        unanimity=_unanimity(result),
        has_score={"positive", "negative"} <= set(model.classes),
        mistakes=[(mistake, _shaded_words(mistake, model)) for mistake in result.worst_errors],
    )


def _disagreement(result: Scorecard) -> TextTable:
    systems = {**result.members, "model": result.predicted}
    return TextTable(
        ["", *systems],
        [
            [name, *("" if a is b else f"{np.mean(a != b):.1%}" for b in systems.values())]
            for name, a in systems.items()
        ],
    )


def _unanimity(result: Scorecard) -> TextTable:
    labels = np.array(list(result.members.values()))
    agreed, right = (labels == labels[:1]).all(0), result.predicted == result.gold
    return TextTable(
        ["Members", "Rows", "Accuracy"],
        [
            [name, f"{rows.sum():,}", f"{right[rows].mean():.3f}"]
            for name, rows in (("agree", agreed), ("disagree", ~agreed))
            if rows.any()
        ],
    )


def _shaded_words(mistake: Mistake, model: Predictor) -> list[tuple[str, float]]:
    """Each word with its effect, scaled to lie in [-1, 1]."""
    text = mistake.text
    if len(text) > _MAX_CHARACTERS or len(text.split()) > _MAX_WORDS:
        return [(f"{text[:600]}… (too long to shade)", 0)]
    (effects,) = model.explain([text], [mistake.topic] if mistake.topic else None)
    scale = max([_FAINT_EFFECT, *(abs(effect) for _, effect in effects)])
    return [(word, float(effect) / scale) for word, effect in effects]
