"""Settles what a summary counts: toward which topics, and with whose answers."""

from __future__ import annotations

import functools
from pathlib import Path
from typing import TYPE_CHECKING

from senti_tf.datasets.labelled import LabelledSource
from senti_tf.errors import UserError
from senti_tf.inference.batch_scoring import require_alternatives, settle_topics
from senti_tf.inference.model_argument import as_predictor
from senti_tf.summaries.answers import Answers, LabelAnswers, ModelAnswers
from senti_tf.summaries.mentions import pair_as_written, pair_by_spelling
from senti_tf.summaries.stored import StoredAnswers, stored_classes, stored_topics
from senti_tf.tables.table import Table

if TYPE_CHECKING:
    from senti_tf.inference.predictor import Predictor


class Source:
    """A file's labels count if they were named, then its stored results unless a model was."""

    def __init__(
        self,
        table: Table,
        model: str | Path | Predictor | None,
        topics: list[str],
        for_themes: bool = False,
        any_language: bool = False,
    ) -> None:
        self.table, self._asked_model = table, model
        options = table.options
        # Our own answers are no truth, even when they are named as the labels.
        ours = table.result_columns.get("sentiment") if stored_classes(table) else None
        is_ours = options.label_column and table.label_column == ours
        self.has_labels = bool(options.labels or (options.label_column and not is_ours))
        # Labels hold in any language, and then the model only finds the mentions.
        self._any_language = any_language or self.has_labels
        self._written_topics = [] if options.topic_column else stored_topics(table)
        if missing := self._written_topics and [t for t in topics if t not in self._written_topics]:
            raise UserError(
                f'{table.name} was scored toward other topics than "{missing[0]}", and repeats '
                "its rows for them. Summarize the file that it was made from."
            )
        self.topics = topics or self._written_topics
        if for_themes and (self.topics or options.topic_column not in (None, "none")):
            raise UserError(
                "--themes finds the topics itself. Leave out --topic and --topic_column, and give "
                "it a file that was not scored with --topic."
            )

        if for_themes:
            table.topic_column = None
        is_settled = for_themes or bool(options.topic_column)
        as_scored = table.result_columns.get("topic")
        is_stored = bool(stored_classes(table)) and model is None and not self.has_labels
        self._stored: StoredAnswers | None = None
        if is_stored and (not is_settled or table.topic_column == as_scored):
            table.topic_column = as_scored
            self._stored = StoredAnswers(table)
        may_have_topics = table.topic_column or table.topic_candidates()
        is_open = may_have_topics and not (self._stored or for_themes)
        if not self._written_topics and (topics or is_open):
            settle_topics(table, self.model, topics)
        if (for_themes or topics) and not (self._written_topics or self.model.follows_topics):
            raise UserError(
                f"The model in {self.model.path} was trained without topics, so it cannot score "
                "toward topics or themes. Use the default model."
            )
        if for_themes:
            require_alternatives(self.model)

    @functools.cached_property
    def model(self) -> Predictor:
        """Loaded only if something needs scoring."""
        model = self._asked_model
        if model is None:
            model = (self._stored and self._stored.model) or "default"
        return as_predictor(model, self._any_language)

    def can_have_themes(self) -> bool:
        is_overall = not self.topics and self.table.topic_column is None
        return is_overall and self.model.follows_topics and self.model.reads_alternatives

    def without_topic(self, by: list[str], adds_topic: bool) -> list[str]:
        """`--by=topic` goes without saying, unless the file has another column of that name."""
        ours = {"topic"} - {*self.table.schema.names}
        if self._written_topics:
            ours.add(self.table.result_columns["topic"])
        return [name for name in by if not (adds_topic and name.lower() in ours)]

    def answers(self, toward_topics: bool) -> Answers:
        if self._stored and (self._written_topics or not toward_topics):
            return self._stored
        if self.has_labels:
            return LabelAnswers(self._labels, self._scored() if toward_topics else None)
        return self._scored()

    @functools.cached_property
    def _labels(self) -> LabelledSource:
        return LabelledSource(self.table, partly_labelled=True)

    def _scored(self) -> ModelAnswers:
        pairing = pair_as_written if self._written_topics else pair_by_spelling
        return ModelAnswers(self.model, pairing)
