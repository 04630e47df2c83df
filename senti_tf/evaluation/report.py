"""The page that `evaluate --report` writes."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from senti_tf.evaluation import metrics
from senti_tf.evaluation.mistakes import Mistake
from senti_tf.evaluation.scorecard import Scorecard
from senti_tf.reports import plots
from senti_tf.reports.pages import write_page
from senti_tf.reports.text_table import TextTable
from senti_tf.text.patterns import MAX_CHARACTERS

if TYPE_CHECKING:
    from senti_tf.inference.predictor import Predictor

_MOST_EXAMPLES = 30  # shared among the kinds of error, which a model of many classes has plenty of
_MOST_WORDS = 120  # of an example
_CUT = ("[…]", 0.0)
_FAINT_EFFECT = 0.2  # a text's strongest word gets the full shade only from here up


def write_evaluation_report(result: Scorecard, model: Predictor, path: str | Path) -> None:
    colours = plots.class_colours(result.classes)
    present = np.unique(result.gold).tolist()
    curves = [
        metrics.precision_recall_curve(result.gold == i, result.probabilities[:, i])
        for i in present
    ]
    bins = metrics.calibration_bins(result.gold, result.probabilities)
    kinds = result.error_kinds[:_MOST_EXAMPLES]
    each = _MOST_EXAMPLES // max(1, len(kinds))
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
        kinds=[
            (kind, [(mistake, _shaded_words(mistake, model)) for mistake in kind.examples[:each]])
            for kind in kinds
        ],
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
    """Each word with its effect, scaled to lie in [-1, 1]. A long text is cut to what matters."""
    topics = [mistake.topic] if mistake.topic else None
    (effects,) = model.explain([mistake.text[:MAX_CHARACTERS]], topics)
    sizes = np.abs([effect for _, effect in effects])
    start = 0
    if len(effects) > _MOST_WORDS:
        # The window's peak puts the strongest words in the middle, with their context around them.
        start = int(np.convolve(sizes**2, np.bartlett(_MOST_WORDS), "same").argmax())
        start = min(max(0, start - _MOST_WORDS // 2), len(effects) - _MOST_WORDS)
    stop = start + _MOST_WORDS
    scale = sizes.max(initial=_FAINT_EFFECT)
    goes_on = stop < len(effects) or len(mistake.text) > MAX_CHARACTERS
    return [
        *([_CUT] if start else []),
        *((word, effect / scale) for word, effect in effects[start:stop]),
        *([_CUT] if goes_on else []),
    ]
