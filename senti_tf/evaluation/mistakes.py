"""Keeps the errors that a scorecard shows: the worst of all, and the worst of each kind."""

import collections
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from senti_tf.datasets.labelled import Example
from senti_tf.evaluation.strongest import Strongest

WORST_ERRORS = 25
EXAMPLES_OF_A_KIND = 5


class Mistake(NamedTuple):
    line: int
    text: str
    topic: str
    gold: str
    predicted: str
    confidence: float  # the probability of `predicted`
    row: int | None = None  # as a spreadsheet numbers it; None for a format such as JSON


class ErrorKind(NamedTuple):
    """One gold label taken for one other."""

    gold: str
    predicted: str
    rows: int
    examples: list[Mistake]  # the worst first


class Mistakes:
    """An error is the worse, the less likely the model found the gold label."""

    def __init__(self, classes: Sequence[str]) -> None:
        self._classes = classes
        self._worst = Strongest[Mistake](WORST_ERRORS)
        self._counts: collections.Counter[tuple[str, str]] = collections.Counter()
        self._of_kind: dict[tuple[str, str], Strongest[Mistake]] = collections.defaultdict(
            lambda: Strongest(EXAMPLES_OF_A_KIND)
        )

    def add(
        self,
        examples: Sequence[Example],
        gold: NDArray[np.intp],
        probabilities: NDArray[np.float32],
    ) -> None:
        predicted = probabilities.argmax(1)
        surprises = (-probabilities[np.arange(len(gold)), gold]).tolist()
        for row in np.flatnonzero(predicted != gold).tolist():
            text, topic, label, line = examples[row]
            kind = label, self._classes[predicted[row]]
            self._counts[kind] += 1
            for kept in (self._worst, self._of_kind[kind]):
                if surprises[row] > kept.floor:
                    mistake = Mistake(line, text, topic, *kind, float(probabilities[row].max()))
                    kept.add(surprises[row], text, mistake)

    def shown(
        self, spreadsheet_rows: Callable[[Collection[int]], dict[int, int]]
    ) -> tuple[list[Mistake], list[ErrorKind]]:
        """The worst errors, and the kinds of error with the commonest first."""
        every = [self._worst, *self._of_kind.values()]
        rows = spreadsheet_rows({mistake.line for kept in every for mistake in kept.items()})

        def numbered(kept: Strongest[Mistake]) -> list[Mistake]:
            return [mistake._replace(row=rows.get(mistake.line)) for mistake in kept.items()]

        return numbered(self._worst), [
            ErrorKind(*kind, count, numbered(self._of_kind[kind]))
            for kind, count in self._counts.most_common()
        ]
