"""Draws rows at random for a person to label."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from senti_tf.errors import UserError
from senti_tf.summaries.answers.origin import ModelName
from senti_tf.summaries.answers.scoring import Scoring
from senti_tf.summaries.rows.files import ROW, Files, open_files, row_numbers
from senti_tf.tables.cells import as_text
from senti_tf.tables.options import ReadOptions
from senti_tf.tables.scored import ScoredBatch
from senti_tf.tables.table import Batch


def sample(
    data: Any,
    rows: int = 300,
    *,
    seed: int = 0,
    topics: str | Iterable[str] | None = None,
    model: ModelName = None,
    any_language: bool = False,
    **read_options: Any,
) -> pd.DataFrame:
    """Random rows with their `row_number` and an empty `label`, for `summarize(labelled=...)`.

    data: whatever `summarize` takes. Only rows that it would count are drawn.
    topics: draws from the mentions of these, and adds the `topic` that each label is toward.
    model: the one that `summarize` will use.
    any_language: also draws rows in a language that the model has not learnt.
    """
    files = open_files(data, ReadOptions(**read_options))
    drawn = draw(Scoring(files, model, any_language, topics), rows, seed)
    frame = drawn.joined().to_pandas()
    frame[frame.columns[-1]] = None  # of no fixed type, so that anything can be filled in
    return frame


def draw(scoring: Scoring, rows: int, seed: int) -> ScoredBatch:
    """Every row draws a ticket, and the lowest win.

    So the sample's first rows are a sample too, and a larger one begins with them.
    """
    if rows < 1 or seed < 0:
        raise UserError(f"--rows is {rows} and --seed {seed}. Pass at least 1, and at least 0.")
    files, topics = scoring.files, scoring.first.topics
    random, tickets, limit = np.random.default_rng(seed), dict[int, float](), 1.0

    def can_win(numbers: np.ndarray) -> np.ndarray:
        drawn = random.random(len(numbers))
        tickets.update(zip(numbers[drawn < limit].tolist(), drawn[drawn < limit], strict=True))
        return drawn < limit

    kept: Batch | None = None
    for _, scored in scoring.scored(files.batches(), can_win, bool(topics)):
        counts = pc.and_(scored.batch.texts.is_valid(), scored.results["sentiment"].is_valid())
        kept = join_batches([*filter(None, [kept]), scored.batch.take(np.flatnonzero(counts))])
        own = np.array([tickets[number] for number in row_numbers(kept).tolist()])
        kept = kept.take(best := np.argsort(own, kind="stable")[:rows])
        limit = own[best[-1]] if len(best) == rows else 1
    if not kept:
        wanted = "mentions a topic" if topics else "has a text that the model answers"
        raise UserError(f"{files.name}: no row {wanted}, so there is nothing to draw.")
    added: dict[str, Any] = {"row_number": row_numbers(kept) + 1}
    added |= {"text": kept.texts} if has_several_text_columns(files) else {}
    added |= {"topic": kept.topics} if topics and not scoring.first.written_topics else {}
    added["label"] = pa.nulls(len(kept), pa.string())
    return ScoredBatch(replace(kept, cells=kept.cells.drop_columns(ROW)), pa.table(added))


def has_several_text_columns(files: Files) -> bool:
    """Then a sample says in a column of its own which text is to be labelled."""
    return len({name for table in files.tables for name in table.text_columns}) > 1


def join_batches(batches: list[Batch]) -> Batch:
    """Nested columns stay flat, as a spreadsheet needs them."""
    first, cells = batches[0], [batch.cells for batch in batches]
    try:
        joined = pa.concat_tables(cells, promote_options="default")
    except pa.ArrowTypeError:  # A column has numbers in one file, and strings in another.
        cells = [pa.table(list(map(as_text, t.columns)), t.column_names) for t in cells]
        joined = pa.concat_tables(cells, promote_options="default")
    topics = [batch.topics for batch in batches]
    return Batch(
        joined.combine_chunks(),
        pa.concat_arrays([batch.texts for batch in batches]),
        None if any(own is None for own in topics) else pa.concat_arrays(topics),
        [line for batch in batches for line in batch.lines],
        has_byte_order_mark=first.has_byte_order_mark,
    )
