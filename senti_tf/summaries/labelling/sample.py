"""Draws rows at random for a person to label."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from senti_tf.datasets.sources import open_source
from senti_tf.errors import UserError
from senti_tf.summaries.arguments import listed_topics
from senti_tf.summaries.labelling.joining import join_batches
from senti_tf.summaries.source import Source
from senti_tf.tables.in_memory import as_source
from senti_tf.tables.labels import SENTIMENTS
from senti_tf.tables.options import ReadOptions
from senti_tf.tables.scored import ScoredBatch
from senti_tf.tables.table import Batch

if TYPE_CHECKING:
    import pandas as pd

    from senti_tf.inference.predictor import Predictor

DEFAULT_ROWS = 300


def sample(
    data: Any,
    rows: int = DEFAULT_ROWS,
    *,
    seed: int = 0,
    topics: str | Iterable[str] | None = None,
    model: str | Path | Predictor | None = None,
    any_language: bool = False,
    **read_options: Any,
) -> pd.DataFrame:
    """Random rows with all their columns and an empty `label`, for `summarize(labelled=...)`.

    data: a file, "tfds:NAME/SPLIT", a DataFrame, a dict of columns, or a sequence of texts.
    topics: draws from the mentions of these, and adds the `topic` that each label is toward.
    model: the one that finds those mentions.
    any_language: also draws mentions in a language that the model has not learnt.
    """
    drawn, _ = draw(data, rows, seed, topics, model, any_language, ReadOptions(**read_options))
    frame = drawn.joined().to_pandas()
    frame[frame.columns[-1]] = None  # of no fixed type, so that anything can be filled in
    return frame


def draw(
    data: Any,
    rows: int,
    seed: int,
    topics: str | Iterable[str] | None,
    model: str | Path | Predictor | None,
    any_language: bool,
    options: ReadOptions,
) -> tuple[ScoredBatch, list[str]]:
    """The sample, and the classes to choose from.

    Its order is random too, so its first rows are a sample, and a larger one begins with them.
    """
    if rows < 1 or seed < 0:
        raise UserError(f"--rows is {rows} and --seed {seed}. Pass at least 1, and at least 0.")
    table, topics = open_source(as_source(data), options), listed_topics(topics)
    batches: Iterable[Batch] = table
    classes, adds_topic = list(SENTIMENTS), False
    if topics or model is not None:
        source = Source(table, model, topics, any_language=any_language)
        answers = source.answers(bool(topics))
        classes, adds_topic = answers.classes, bool(topics) and "topic" not in table.result_columns
        if topics:
            batches = (answered.batch for answered in answers(table, topics))

    random = np.random.default_rng(seed)
    kept, tickets = None, np.empty(0)
    for batch in batches:
        drawn = random.random(len(batch))
        limit = tickets[-1] if len(tickets) == rows else 1
        entered = np.flatnonzero((drawn < limit) & np.asarray(batch.texts.is_valid()))
        tickets = np.r_[tickets, drawn[entered]]
        best = np.argsort(tickets)[:rows]
        kept = join_batches([*filter(None, [kept]), batch.take(entered)]).take(best)
        tickets = tickets[best]
    if not kept:
        wanted = "mentions a topic" if topics else "has a text"
        raise UserError(f"{table.name}: no row {wanted}, so there is nothing to draw.")
    added = {"topic": kept.topics} if adds_topic else {}
    return ScoredBatch(kept, pa.table(added | {"label": pa.nulls(len(kept), pa.string())})), classes
