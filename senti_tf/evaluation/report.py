"""The page that `evaluate --report` writes."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from senti_tf.evaluation import metrics
from senti_tf.evaluation.mistakes import Mistake
from senti_tf.evaluation.scorecard import Scorecard
from senti_tf.reports import members, plots
from senti_tf.reports.colours import class_colours
from senti_tf.reports.effects import Piece, pieces
from senti_tf.reports.pages import write_page
from senti_tf.reports.text_table import TextTable
from senti_tf.text.patterns import MAX_CHARACTERS

if TYPE_CHECKING:
    from senti_tf.inference.predictor import Predictor

_MOST_EXAMPLES = 30  # shared among the kinds of error, which a model of many classes has plenty of
_MOST_WORDS = 120  # of an example
_FAINT_EFFECT = 0.2  # a text's strongest word gets the full shade only from here up


class _Quote(NamedTuple):
    mistake: Mistake
    language: str
    pieces: list[Piece]  # with effects scaled to lie in [-1, 1]


def write_evaluation_report(result: Scorecard, model: Predictor, path: str | Path) -> None:
    colours = class_colours(result.classes)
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
        vote=members.how_the_vote_works(model),
        has_score=model.predict([""]).scores is not None,
        has_topics=any(mistake.topic for kind in kinds for mistake in kind.examples),
        kinds=[
            (kind, [_quote(mistake, model) for mistake in kind.examples[:each]]) for kind in kinds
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


def _quote(mistake: Mistake, model: Predictor) -> _Quote:
    """A long text is cut to what matters."""
    text = mistake.text[:MAX_CHARACTERS]
    (effects,) = model.explain([text], [mistake.topic] if mistake.topic else None)
    whole = list(pieces(text, effects))
    words = [place for place, piece in enumerate(whole) if piece.effect is not None]
    sizes = np.abs([piece.effect for piece in whole if piece.effect is not None])
    start, stop = 0, len(whole)
    if len(words) > _MOST_WORDS:
        # The window's peak puts the strongest words in the middle, with their context around them.
        peak = int(np.convolve(sizes**2, np.bartlett(_MOST_WORDS), "same").argmax())
        first = min(max(0, peak - _MOST_WORDS // 2), len(words) - _MOST_WORDS)
        start, stop = words[first], words[first + _MOST_WORDS - 1] + 1
    scale = sizes.max(initial=_FAINT_EFFECT)
    shown = [Piece(part, effect and effect / scale) for part, effect in whole[start:stop]]
    if words and start > words[0]:
        shown.insert(0, Piece("[…] ", None))
    if (words and stop <= words[-1]) or len(mistake.text) > MAX_CHARACTERS:
        shown.append(Piece(" […]", None))
    language = model.predict([text]).columns().get("language", [""])[0]
    return _Quote(mistake, str(language), shown)
