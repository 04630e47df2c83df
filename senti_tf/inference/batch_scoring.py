"""Scores a file's rows a batch at a time, for `predict`, `summarize` and `bulk` alike."""

from __future__ import annotations

import collections
import itertools
import logging
import math
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

import senti_tf
from senti_tf.errors import UserError
from senti_tf.tables.cells import text_array
from senti_tf.tables.scored import ScoredBatch
from senti_tf.tables.table import Batch, Table

if TYPE_CHECKING:
    from senti_tf.inference.predictor import Predictor

logger = logging.getLogger(__name__)

_ROWS_A_CALL = 8_192  # The graph's memory grows with the rows in flight.
_EXPLAINED_ROWS_A_CALL = 128  # Each is scored twice per word.
_FEW, _MOST = 0.2, 0.8  # as shares of texts that mention their topics
_CALLS_IN_FLIGHT = 2  # One call's Python runs while the other's graph does.
_EXPLANATION = pa.list_(pa.struct([("word", pa.string()), ("effect", pa.float64())]))


def require_alternatives(model: Predictor) -> None:
    if not model.reads_alternatives:
        raise UserError(
            f"The model in {model.path} does not read alternatives such as price|cost, which "
            "themes need too. Give one name for a topic, or use a model of the default or fast "
            "preset, trained or fine-tuned with this release."
        )


def settle_topics(table: Table, model: Predictor, topics: Sequence[str] = ()) -> None:
    """Sets aside a topic column that was not asked for, and is not or cannot be used as one."""
    if any("|" in topic for topic in topics):
        require_alternatives(model)
    if table.options.topic_column not in (None, "none"):
        if topics:
            raise UserError("Give either --topic or --topic_column, not both.")
    elif topics:
        table.topic_column = None
    elif not model.follows_topics:
        if table.topic_column is not None:
            logger.info("%s: this model takes no topics, so the file's are ignored.", table.name)
        table.topic_column = None
    elif candidates := table.topic_candidates():
        found = (column for column in candidates if _holds_topics(table, column, model))
        table.topic_column = next(found, None)


def settle_training_topics(tables: Iterable[Table]) -> None:
    """Before there is a model to ask, a bundled one will do: all find mentions by one rule."""
    if unsettled := [table for table in tables if table.topic_candidates()]:
        model = senti_tf.load("fast")
        for table in unsettled:
            settle_topics(table, model)


def _holds_topics(table: Table, column: str, model: Predictor) -> bool:
    """Texts mention their topics, but seldom their categories, such as "billing"."""
    if not (sample := table.topic_sample(column)):
        return False
    texts, topics = map(list, zip(*sample, strict=True))
    share = np.asarray(model.predict(texts, topics).topic_mentioned).mean()
    found = f'{table.name}: {share:.0%} of the texts mention their value of column "{column}"'
    if _FEW <= share <= _MOST:
        raise UserError(
            f'{found}, so it may hold topics or categories. Pass --topic_column="{column}" for '
            "the sentiment toward them, or --topic_column=none for the overall sentiment."
        )
    if share < _FEW and column == table.topic_column:
        logger.info("%s, so it is not taken for topics. --topic_column takes it anyway.", found)
    return bool(share > _MOST)


def score_batch(
    model: Predictor, batch: Batch, topics: Sequence[str] = (), explain: bool = False
) -> ScoredBatch:
    """One row per row and topic, in order. `topics` replace the batch's own."""
    row_topics = batch.topics
    if topics:
        rows = np.arange(len(batch) * len(topics))
        batch = batch.take(rows // len(topics))
        row_topics = text_array(topics).take(rows % len(topics))

    has_text = batch.texts.is_valid()
    # With no text at all, a placeholder still brings the result's column names and types.
    texts = batch.texts.drop_null() or [""]
    asked = None if row_topics is None else row_topics.filter(has_text) or [""]
    columns = {name: _cells(v) for name, v in model.predict(texts, asked).columns().items()}
    if explain:
        effects = [
            [(word, round(float(effect), 4)) for word, effect in words]
            for words in model.explain(texts, asked)
        ]
        columns["explanation"] = pa.array(effects, _EXPLANATION)
    results = pa.table(columns)
    if batch.texts.null_count or not len(batch):
        present = has_text.to_numpy(zero_copy_only=False)
        results = results.take(pa.array(np.cumsum(present) - 1, mask=~present))
    if row_topics is not None:
        results = results.add_column(0, "topic", row_topics)
    return ScoredBatch(batch, results)


def _cells(values: Any) -> pa.Array:
    """The NaN of a withheld answer becomes an empty cell."""
    if isinstance(values, list):
        return pa.array(values, pa.string())
    return pa.array(values, mask=np.isnan(values))


def score_table(
    model: Predictor, table: Table, topics: Sequence[str] = (), explain: bool = False
) -> Generator[ScoredBatch]:
    """Yields at least one batch, if only an empty one."""
    batches = iter(table)
    first = next(batches, table.empty_batch())
    yield from score_batches(model, itertools.chain([first], batches), topics, explain)


def score_batches(
    model: Predictor, batches: Iterable[Batch], topics: Sequence[str] = (), explain: bool = False
) -> Generator[ScoredBatch]:
    """Scores ahead while the caller works."""
    size = (_EXPLAINED_ROWS_A_CALL if explain else _ROWS_A_CALL) // max(1, len(topics)) or 1
    pool = ThreadPoolExecutor(_CALLS_IN_FLIGHT)
    pending: collections.deque[Future[ScoredBatch]] = collections.deque()
    try:
        for batch in _at_most(size, batches):
            pending.append(pool.submit(score_batch, model, batch, topics, explain))
            if len(pending) > _CALLS_IN_FLIGHT:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _at_most(size: int, batches: Iterable[Batch]) -> Iterator[Batch]:
    for batch in batches:
        if len(batch) <= size:
            yield batch
        else:
            even = math.ceil(len(batch) / math.ceil(len(batch) / size))
            yield from (batch.slice(start, start + even) for start in range(0, len(batch), even))
