"""Answers the picked rows of all the files."""

import functools
import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from tqdm import tqdm

from senti_tf.errors import UserError
from senti_tf.inference.model_argument import as_predictor
from senti_tf.inference.result import LITTLE_KNOWN
from senti_tf.summaries.answers.model_error import Margin
from senti_tf.summaries.answers.origin import ModelName, Origin
from senti_tf.summaries.answers.table import Answers
from senti_tf.summaries.rows.files import Files, row_numbers
from senti_tf.summaries.rows.reading import Rows
from senti_tf.summaries.rows.texts import Texts
from senti_tf.summaries.rows.values import in_order
from senti_tf.summaries.statistics.g_test import Indices
from senti_tf.tables.labels import SENTIMENTS, sort_key
from senti_tf.tables.results import added_names
from senti_tf.tables.scored import ScoredBatch
from senti_tf.tables.table import Batch, Table

OTHER_LANGUAGE, NO_LABEL, NO_MENTION = "in another language", "no label", "no mention of a topic"


class Scoring:
    def __init__(
        self,
        files: Files,
        model: ModelName,
        any_language: bool = False,
        topics: str | Iterable[str] | None = None,
        overall: bool = False,
    ) -> None:
        if "" in (topics := as_list(topics)):
            raise UserError("A topic is empty. Name it, or give none for the overall sentiment.")
        # A model is loaded when it is first needed, and once for all the files.
        load = functools.cache(lambda name: as_predictor(name, any_language))
        origins = [Origin(table, model, load, topics, overall) for table in files.tables]
        self.files, self.classes, self.first = files, _shared_classes(origins), origins[0]
        self.origins = {origin.table: origin for origin in origins}
        self.columns = {origin.table: origin.columns for origin in origins}
        self.without_mention = Counter[str]()  # by reason, the rows that count toward no topic

    def scored(
        self,
        batches: Iterable[tuple[Table, Batch]],
        is_wanted: Callable[[Indices], np.ndarray],
        toward_topics: bool,
    ) -> Iterator[tuple[Origin, ScoredBatch]]:
        """`is_wanted` is asked about each batch's row numbers."""

        def wanted(table: Table, batch: Batch) -> Batch:
            if not (is_kept := is_wanted(row_numbers(batch))).all():
                batch = batch.take(np.flatnonzero(is_kept))
            if not (toward_topics and len(batch)):
                return batch
            mentions = self.origins[table].mentions(batch)
            unmentioned = len(batch) - batch.texts.null_count - len({*row_numbers(mentions)})
            self.without_mention += batch.left_out() + Counter({NO_MENTION: unmentioned})
            return mentions

        for table, own in itertools.groupby(batches, lambda pair: pair[0]):
            origin = self.origins[table]
            for scored in origin.answer(filter(None, itertools.starmap(wanted, own)), self.classes):
                yield origin, scored

    def frame(self, texts: Texts, is_wanted: np.ndarray, toward_topics: bool) -> pd.DataFrame:
        """The columns of `Answers.rows` that come from the answers themselves."""
        first, parts = self.first, []
        bar = tqdm(total=len(is_wanted), unit=" rows", unit_scale=True, disable=None, leave=False)
        with bar:
            for origin, scored in self.scored(texts, is_wanted.__getitem__, toward_topics):
                parts.append(self._part(origin, scored))
                bar.update(row_numbers(scored.batch)[-1] + 1 - bar.n)
        nothing = ScoredBatch(first.table.empty_batch(), pa.table({}))
        return pa.concat_tables(parts or [self._part(first, nothing)]).to_pandas(split_blocks=True)

    def _part(self, origin: Origin, scored: ScoredBatch) -> pa.Table:
        batch = scored.batch

        def result(name: str, otherwise: str | bool | np.float32) -> pa.Array:
            if name not in scored.results.column_names:
                return pa.repeat(otherwise, len(batch))
            return scored.results[name].combine_chunks().fill_null(otherwise)

        labels = pc.index_in(result("sentiment", ""), pa.array(self.classes)).fill_null(-1)
        labels = np.asarray(labels)
        is_counted = (labels >= 0) & np.asarray(batch.texts.is_valid())
        is_unlearnt = np.asarray(result("other_language", False))
        languages = result("language", "")
        is_english = np.asarray(pc.is_in(languages, pa.array(["", "en"])))
        margins = Margin().margin, origin.error.english.margin, origin.error.other_languages.margin
        unanswered = pc.if_else(is_counted, None, pc.if_else(is_unlearnt, OTHER_LANGUAGE, NO_LABEL))
        columns = {
            "row": row_numbers(batch) if len(batch) else np.zeros(0, np.int32),
            "label": np.where(is_counted, labels, -1).astype(np.int16),
            "reason": pc.coalesce(batch.reasons or unanswered, unanswered).dictionary_encode(),
            "margin": np.select([is_unlearnt, is_english], margins[:2], margins[2]).astype("f"),
            "little_known": is_counted & np.less(result("known", np.float32(1)), LITTLE_KNOWN),
            "truncated": is_counted & result("truncated", False),
            "language": languages.dictionary_encode(),
            "topic": (batch.topics or pa.repeat("", len(batch))).dictionary_encode(),
        }
        for name in self.classes:
            columns[f"p_{name}"] = is_counted * result(f"p_{name}", np.float32(0))
        return pa.table(columns)

    def answers(self, rows: Rows, by_topic: bool) -> Answers:
        """The rows and their answers, side by side."""
        first = self.first
        frame = self.frame(rows.texts, rows.is_picked, bool(first.topics))
        numbers, topics = frame["row"].to_numpy(), frame.pop("topic").array
        groups = rows.groups.take(numbers).reset_index(drop=True)
        if by_topic:
            (name,) = added_names(["topic"], groups.columns)
            groups.insert(0, name, in_order(name, topics.categories.tolist()).take(topics.codes))
        for name, cells in {"time": rows.times, "split": rows.split}.items():
            if cells is not None:
                frame[name] = cells.take(numbers)
        if "time" in frame:
            frame["time"] = frame["time"].cat.remove_unused_categories()
        return Answers(self.classes, frame, groups, first.labels is not None, bool(first.topics))


def as_list(values: str | Iterable[str] | None) -> list[str]:
    """Of an argument that may be one value or several."""
    values = [values] if isinstance(values, str | int) else [] if values is None else values
    return list(dict.fromkeys(str(value).strip() for value in values))


def _shared_classes(origins: Sequence[Origin]) -> list[str]:
    first = origins[0]
    if first.labels is not None:
        found = {name for origin in origins for name in origin.classes}
        # Every file of sentiments gives the same columns.
        return list(SENTIMENTS) if found <= {*SENTIMENTS} else sorted(found, key=sort_key)
    for other in origins:
        if ({*other.classes}, {*other.topics}) != ({*first.classes}, {*first.topics}):
            raise UserError(
                f"{first.table.name} and {other.table.name} differ in their classes or topics. "
                "Summarize the files that they were made from."
            )
    return first.classes
