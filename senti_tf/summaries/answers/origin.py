"""Where a file's answers come from: its own labels, the results that it holds, or a model."""

import dataclasses
import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from senti_tf.datasets.labelled import LabelledSource
from senti_tf.errors import UserError
from senti_tf.inference.batch_scoring import score_batches, settle_topics
from senti_tf.inference.manifest import BUNDLED
from senti_tf.inference.model_argument import model_name
from senti_tf.inference.predictor import Predictor
from senti_tf.summaries.answers import stored
from senti_tf.summaries.answers.model_error import ModelError
from senti_tf.tables.cells import as_trimmed, text_array
from senti_tf.tables.scored import ScoredBatch
from senti_tf.tables.table import Batch, Table
from senti_tf.text.patterns import MAX_TOPIC_CHARACTERS

ModelName = str | Path | Predictor | None


class Origin:
    """A file's labels count if they were named, then its stored results unless a model was."""

    def __init__(
        self,
        table: Table,
        model: ModelName,
        load: Callable[[ModelName], Predictor],
        topics: list[str],
        overall: bool,
    ) -> None:
        """With `overall`, the file's own topics are ignored."""
        self.table, self._asked, self._load, options = table, model, load, table.options
        is_scored = bool(stored.stored_classes(table))
        # Our own answers are no truth, even when they are named as the labels.
        ours = table.result_columns["sentiment"] if is_scored else None
        has_labels = options.labels or (options.label_column and table.label_column != ours)
        # `predict --topic` wrote each row once for each of these.
        self.written_topics = [] if options.topic_column else stored.stored_topics(table)
        if missing := self.written_topics and [t for t in topics if t not in self.written_topics]:
            raise UserError(
                f'{table.name} was scored toward other topics than "{missing[0]}", and repeats '
                "its rows for them. Summarize the file that it was made from."
            )
        self.topics = topics or self.written_topics
        if overall and (self.topics or options.topic_column not in (None, "none")):
            raise UserError(
                "--themes finds the topics itself. Leave out --topic and --topic_column, and give "
                "it a file that was not scored with --topic."
            )

        if overall:
            table.topic_column = None
        as_scored = table.result_columns.get("topic")
        fits = table.topic_column == as_scored or not (overall or options.topic_column)
        self._scorer: Predictor | None = None
        self._is_stored = is_scored and fits and model is None and not has_labels
        if self._is_stored:
            table.topic_column = as_scored
            self._scorer = stored.recognise_model(table, map(load, BUNDLED))
        if topics and not self.written_topics:
            self._is_stored = False
            settle_topics(table, self.model, topics)
            if not self.model.follows_topics:
                raise UserError(
                    f"The model in {self.model.path} was trained without topics, so it cannot "
                    "score toward them. Use the default model."
                )
        is_settled = topics or overall or self._is_stored or self.written_topics
        if not is_settled and (table.topic_column or table.topic_candidates()):
            settle_topics(table, self.model)
        self.labels = LabelledSource(table, partly_labelled=True) if has_labels else None

    @property
    def model(self) -> Predictor:
        return self._scorer or self._load("default" if self._asked is None else self._asked)

    @property
    def classes(self) -> list[str]:
        if self.labels is not None:
            return list(self.labels.counts)
        return stored.stored_classes(self.table) if self._is_stored else self.model.classes

    @property
    def columns(self) -> list[str]:
        """Those whose cells an answer may need."""
        labels = [] if self.labels is None else [self.table.require_label_column()]
        return list({*self.table.result_columns.values(), *labels})

    @property
    def description(self) -> str:
        """Ends a sentence that begins "1,000 rows"."""
        if self.labels is not None:
            return f'counted by their labels in column "{self.table.label_column}"'
        if not self._is_stored:
            return f"scored by the model {model_name(self.model)}"
        scorer = f"the model {model_name(self._scorer)}" if self._scorer else "an unknown model"
        return (
            f'summed up from column "{self.table.result_columns["sentiment"]}", as {scorer} scored '
            "them; --model would score them again"
        )

    @functools.cached_property
    def error(self) -> ModelError:
        is_unknown = self.labels is not None or (self._is_stored and not self._scorer)
        return ModelError() if is_unknown else ModelError.of(self.model.path)

    def mentions(self, batch: Batch) -> Batch:
        """Each row once for every topic that it mentions."""
        if self.written_topics:
            found = stored.stored_column(self.table, batch, "topic_mentioned", pa.bool_())
            is_asked = np.isin(np.asarray(batch.topics), self.topics)
            return batch.take(np.flatnonzero(is_asked & np.asarray(found.fill_null(False))))
        any_topic = "|".join(self.topics)
        is_worth_it = len(self.topics) > 2 and len(any_topic) <= MAX_TOPIC_CHARACTERS
        if is_worth_it and self.model.reads_alternatives:  # Most rows mention none.
            batch = batch.take(np.flatnonzero(self._mentioning(batch, any_topic)))
        found = [self._mentioning(batch, topic) for topic in self.topics]
        rows, topics = np.nonzero(np.transpose(found))
        return dataclasses.replace(batch.take(rows), topics=text_array(self.topics).take(topics))

    def _mentioning(self, batch: Batch, topic: str) -> np.ndarray:
        return self.model.tokenize(batch.texts.fill_null(""), topic).topic_mentioned

    def answer(self, batches: Iterable[Batch], classes: Sequence[str]) -> Iterator[ScoredBatch]:
        """Overall, or toward the batches' own topics."""
        if (labels := self.labels) is not None:
            return (ScoredBatch(b, _as_results(labels.classes_of(b), classes)) for b in batches)
        if self._is_stored:
            return (ScoredBatch(b, stored.stored_results(self.table, b)) for b in batches)
        return score_batches(self.model, batches)


def _as_results(labels: list[str | None], classes: Sequence[str]) -> pa.Table:
    names = pa.array(labels, pa.string())
    certain = {f"p_{c}": (np.asarray(as_trimmed(names)) == c).astype(np.float32) for c in classes}
    return pa.table({"sentiment": names} | certain)
