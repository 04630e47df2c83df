"""Where each row's sentiment comes from: a model, the results of an earlier run, or labels."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from senti_tf.datasets.labelled import LabelledSource
from senti_tf.inference.batch_scoring import score_batches
from senti_tf.inference.model_argument import model_name
from senti_tf.inference.result import LITTLE_KNOWN
from senti_tf.summaries.estimates import Estimator, ModelError, from_labels
from senti_tf.summaries.mentions import Pairing
from senti_tf.tables.labels import SENTIMENTS, sort_key
from senti_tf.tables.table import Batch

if TYPE_CHECKING:
    from senti_tf.inference.predictor import Predictor


@dataclasses.dataclass(frozen=True)
class Answered:
    """The rows of a batch that count. Toward topics, a row is there once for each it mentions."""

    batch: Batch
    labels: NDArray[np.integer]
    probabilities: NDArray[np.floating]  # [rows, classes]
    little_known: NDArray[np.bool_]
    truncated: NDArray[np.bool_]
    withheld: int = 0  # rows that would count but for their language

    @classmethod
    def of(cls, batch: Batch, results: pa.Table, classes: list[str], mentions: bool) -> Answered:
        """From results under their usual names. With `mentions`, only those count."""
        wanted = batch.texts.is_valid()
        if mentions:
            wanted = pc.and_(wanted, results["topic_mentioned"].fill_null(False))
        counts = pc.and_(wanted, results["sentiment"].is_valid())
        withheld = pc.and_(pc.and_not(wanted, counts), results["other_language"])
        if not pc.all(counts).as_py():
            batch, results = batch.take(np.flatnonzero(counts)), results.filter(counts)
        return cls(
            batch,
            pc.index_in(results["sentiment"], pa.array(classes)).to_numpy(),
            np.stack([results[f"p_{name}"].to_numpy() for name in classes], 1),
            results["known"].to_numpy() < LITTLE_KNOWN,
            results["truncated"].to_numpy(),
            pc.sum(withheld, min_count=0).as_py(),
        )


class Answers(Protocol):
    classes: list[str]
    origin: str  # ends a sentence that begins "1,000 rows"
    estimator: Estimator  # of true shares, when no sample has been labelled

    def __call__(self, batches: Iterable[Batch], topics: Sequence[str]) -> Iterator[Answered]:
        """With no topics, the answers are overall, or toward the batches' own topics."""


class ModelAnswers:
    def __init__(self, model: Predictor, pairing: Pairing) -> None:
        self._model, self._pairing = model, pairing
        self.classes = model.classes
        self.origin = f"scored by the model {model_name(model)}"
        self.estimator: Estimator = ModelError.of(model.path)

    def __call__(self, batches: Iterable[Batch], topics: Sequence[str]) -> Iterator[Answered]:
        if topics:
            batches = (self._pairing(batch, topics) for batch in batches)
        for scored in score_batches(self._model, batches):
            yield Answered.of(scored.batch, scored.results, self.classes, bool(topics))


class LabelAnswers:
    """Takes the file's labels for the truth. `mentions` finds the rows that topics count."""

    def __init__(self, source: LabelledSource, mentions: Answers | None) -> None:
        self._source, self._mentions = source, mentions
        self.classes = sorted(source.counts, key=sort_key)
        if {*self.classes} <= {*SENTIMENTS}:  # so that every such file gives the same columns
            self.classes = list(SENTIMENTS)
        self.origin = f'counted by their labels in column "{source.table.label_column}"'
        self.estimator: Estimator = from_labels

    def __call__(self, batches: Iterable[Batch], topics: Sequence[str]) -> Iterator[Answered]:
        if topics and self._mentions:
            batches = (answered.batch for answered in self._mentions(batches, topics))
        for batch in batches:
            names = pa.array(self._source.classes_of(batch), pa.string())
            rows = np.flatnonzero(pc.and_(batch.texts.is_valid(), names.is_valid()))
            labels = pc.index_in(names.take(rows), pa.array(self.classes)).to_numpy()
            never = np.zeros(len(rows), bool)
            certain = labels[:, None] == np.arange(len(self.classes))
            yield Answered(batch.take(rows), labels, certain.astype(np.float32), never, never)
