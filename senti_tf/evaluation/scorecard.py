"""What `evaluate` returns."""

from __future__ import annotations

import dataclasses
import functools
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from senti_tf.evaluation import advice, metrics
from senti_tf.evaluation.mistakes import ErrorKind, Mistake
from senti_tf.reports.text_table import TextTable

if TYPE_CHECKING:
    import pandas as pd

_TITLES = {"accuracy": "Accuracy", "recall": "Recall", "macro_f1": "Macro-F1", "f1_pn": "F1-PN"}


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Scorecard:
    """A model's answers beside gold labels. Labels are indices into `classes`."""

    source: str
    classes: list[str]
    gold: NDArray[np.intp]
    probabilities: NDArray[np.float32]  # [rows, classes]
    members: dict[str, NDArray[np.intp]]  # each one's labels; empty for a lone network
    worst_errors: list[Mistake]
    error_kinds: list[ErrorKind]  # the commonest first
    notes: list[str]  # what a reader must know about how the rows were scored
    model: advice.Background
    other_language: int = 0  # rows left out for their language

    @functools.cached_property
    def predicted(self) -> NDArray[np.intp]:
        return self.probabilities.argmax(1)

    @functools.cached_property
    def confusion(self) -> metrics.Counts:
        """[gold class, predicted class]"""
        return self._confusion(self.predicted)

    @property
    def scores(self) -> dict[str, float]:
        return metrics.scores(self.confusion, self.classes)

    @property
    def calibration_error(self) -> float:
        return metrics.calibration_error(self.gold, self.probabilities)

    def findings(self) -> list[str]:
        """In plain sentences: the accuracy, two things to judge it by, and the commonest error."""
        rows, right = len(self.gold), int(self.confusion.trace())
        label, majority_rows = self.classes[self._majority], self.confusion[self._majority].sum()
        verdict = "" if self._beats_baseline else " The model does not beat it."
        return [
            f"The model is right on {right:,} of {rows:,} rows ({right / rows:.1%}).",
            f'The majority baseline reads no text and always answers "{label}", the commonest gold '
            f"label. It is right on {majority_rows / rows:.1%}.{verdict}",
            advice.reference(
                self.model,
                len(np.unique(self.gold)),
                self.scores["macro_f1"],
                metrics.intervals(self.confusion, self.classes)["macro_f1"],
                float(self.probabilities.max(1).mean()),
            ),
            *self._commonest_error(),
        ]

    def next_step(self) -> advice.NextStep:
        rows, right = len(self.gold), int(self.confusion.trace())
        # Wilson's interval, since resampling a few rows that are all right shows no doubt at all.
        low, high = map(float, metrics.share_interval(right, rows))
        return advice.next_step(self.model, rows, rows - right, self._beats_baseline, (low, high))

    def to_dict(self) -> dict[str, Any]:
        """What `senti-tf evaluate --json` prints."""
        per_class = zip(*metrics.class_scores(self.confusion), self.confusion.sum(1), strict=True)
        return {
            "n": len(self.gold),
            "other_language": self.other_language,
            "classes": self.classes,
            **self._scored(self.predicted),
            "calibration_error": self.calibration_error,
            "per_class": {
                name: {"precision": float(p), "recall": float(r), "f1": float(f1), "n": int(n)}
                for name, (p, r, f1, n) in zip(self.classes, per_class, strict=True)
            },
            "confusion": self.confusion.tolist(),
            "members": {name: self._scored(labels) for name, labels in self.members.items()},
            "majority_baseline": {
                "label": self.classes[self._majority],
                **self._scored(np.full_like(self.gold, self._majority)),
            },
            "reference_macro_f1": self.model.macro_f1,
            "notes": self.notes,
        }

    def to_pandas(self) -> pd.DataFrame:
        """A row of scores for the model, each member and the majority baseline."""
        import pandas as pd

        names, systems = zip(*self._systems(), strict=True)
        return pd.DataFrame(systems, index=names, columns=list(self.scores))

    def score_table(self) -> TextTable:
        def cell(system: dict[str, Any], metric: str) -> str:
            return "{:.3f} ({:.3f}-{:.3f})".format(system[metric], *system["intervals"][metric])

        return TextTable(
            ["", *(_TITLES[metric] for metric in self.scores)],
            [[name, *(cell(system, m) for m in self.scores)] for name, system in self._systems()],
        )

    def class_table(self) -> TextTable:
        figures = np.transpose(metrics.class_scores(self.confusion))
        rows = zip(self.classes, self.confusion.sum(1), figures, strict=True)
        return TextTable(
            ["Class", "Rows", "Precision", "Recall", "F1"],
            [[name, f"{n:,}", *(f"{x:.3f}" for x in values)] for name, n, values in rows],
        )

    def confusion_table(self) -> TextTable:
        rows = zip(self.classes, self.confusion, strict=True)
        return TextTable(
            ["Gold \\ answer", *self.classes],
            [[name, *(f"{count:,}" for count in counts)] for name, counts in rows],
        )

    def __repr__(self) -> str:
        scores = ", ".join(f"{name}={value:.3f}" for name, value in self.scores.items())
        return f"Scorecard(n={len(self.gold)}, {scores})"

    @property
    def _majority(self) -> int:
        return int(self.confusion.sum(1).argmax())

    @property
    def _beats_baseline(self) -> bool:
        return bool(self.confusion.trace() > self.confusion[self._majority].sum())

    def _commonest_error(self) -> list[str]:
        if not self.error_kinds:
            return []
        first, *others = self.error_kinds
        errors = sum(kind.rows for kind in self.error_kinds)
        is_tied = any(kind.rows == first.rows for kind in others)
        opening = "One of the commonest errors" if is_tied else "The commonest error"
        return [
            f'{opening} is to answer "{first.predicted}" where the gold label is "{first.gold}": '
            f"{first.rows:,} of {errors:,} errors ({first.rows / errors:.0%})."
        ]

    def _confusion(self, predicted: NDArray[np.intp]) -> metrics.Counts:
        return metrics.confusion_matrix(self.gold, predicted, len(self.classes))

    def _scored(self, predicted: NDArray[np.intp]) -> dict[str, Any]:
        confusion = self._confusion(predicted)
        intervals = metrics.intervals(confusion, self.classes)
        return {
            **metrics.scores(confusion, self.classes),
            "intervals": {name: list(ends) for name, ends in intervals.items()},
        }

    def _systems(self) -> list[tuple[str, dict[str, Any]]]:
        model = self.to_dict()
        baseline = model["majority_baseline"]
        return [
            ("model", model),
            *((f"{name} alone", scored) for name, scored in model["members"].items()),
            (f"majority ({baseline['label']})", baseline),
        ]
