"""Finds a sample's rows again in the file that it was drawn from."""

import collections
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from senti_tf.summaries.labelling.joining import join_batches
from senti_tf.tables.cells import as_trimmed
from senti_tf.tables.table import Batch, Table

_SHORTEST_KEY = 12


class Matches(NamedTuple):
    sampled: NDArray[np.intp]  # the sample's rows that were found, in its order
    rows: Batch  # the file's row for each
    positions: NDArray[np.floating]  # of those in the file, from 0 to 1
    repeats: int  # the sample's rows that are another of its rows over again


class _Candidate(NamedTuple):
    agreeing: int  # cells
    luck: float  # chooses among equals
    position: int  # among the file's rows that have a text
    kept: int  # its index among the rows kept


def match(table: Table, texts: pa.ChunkedArray, cells: pa.Table, topics: Sequence[str]) -> Matches:
    """Of rows with the same text, the one that agrees in most `cells` is taken; of those, any.

    A row of the file is taken once for each topic, by the last row of the sample that fits it.
    """
    keys = _keys(texts)
    alike = collections.Counter(keys.to_pylist())
    needed = [alike[key] for key in keys.to_pylist()]  # in case the others each take one
    candidates: list[list[_Candidate]] = [[] for _ in needed]
    kept: list[Batch] = []
    random, seen, kept_count = np.random.default_rng(0), 0, 0
    for batch in table:
        positions = seen + np.cumsum(batch.texts.is_valid()) - 1
        seen += len(batch) - batch.texts.null_count
        entered: dict[int, int] = {}
        for sampled, rows, agreeing in _pairs(batch, table.text_column, keys, cells):
            luck = random.random(len(rows))
            own = candidates[sampled]
            for i in np.lexsort([luck, agreeing])[-needed[sampled] :]:
                if len(own) < needed[sampled] or (agreeing[i], luck[i]) > own[-1][:2]:
                    index = entered.setdefault(rows[i], kept_count + len(entered))
                    own.append(_Candidate(agreeing[i], luck[i], positions[rows[i]], index))
            candidates[sampled] = sorted(own, reverse=True)[: needed[sampled]]
        kept.append(batch.take(np.fromiter(entered, int)))
        kept_count += len(entered)

    found = [row for row, own in enumerate(candidates) if own]
    chosen: dict[int, _Candidate] = {}
    taken: set[tuple[int, str]] = set()
    for row in sorted(found, key=lambda row: (candidates[row][0].agreeing, row), reverse=True):
        best = (c for c in candidates[row] if c.agreeing == candidates[row][0].agreeing)
        if free := next((c for c in best if (c.position, topics[row]) not in taken), None):
            chosen[row] = free
            taken.add((free.position, topics[row]))
    order = sorted(chosen)
    return Matches(
        np.array(order, int),
        join_batches(kept).take(np.array([chosen[row].kept for row in order], int)),
        np.array([(chosen[row].position + 0.5) / seen for row in order]),
        repeats=len(found) - len(chosen),
    )


def _pairs(
    batch: Batch, text_column: str, keys: pa.Array, cells: pa.Table
) -> Iterator[tuple[int, NDArray[np.intp], NDArray[np.intp]]]:
    """A row of the sample, the batch's rows with its text, and in how many cells each agrees."""
    own = pa.table({"key": _keys(batch.cells[text_column]), "row": np.arange(len(batch))})
    wanted = pa.table({"key": keys, "sampled": np.arange(len(keys))})
    pairs = own.filter(batch.texts.is_valid()).join(wanted, "key", join_type="inner")
    pairs = pairs.sort_by([("sampled", "ascending"), ("row", "ascending")])
    rows, sampled = pairs["row"].to_numpy(), pairs["sampled"].to_numpy()
    agreeing = np.zeros(len(rows), int)
    for name in cells.column_names:
        ours, theirs = as_trimmed(batch.cells[name]), as_trimmed(cells[name])
        agreeing += np.asarray(pc.equal(ours.take(rows), theirs.take(sampled)))
    for row, start, count in zip(
        *np.unique(sampled, return_index=True, return_counts=True), strict=True
    ):
        yield row, rows[start : start + count], agreeing[start : start + count]


def _keys(texts: pa.ChunkedArray) -> pa.Array:
    """What is left of a text when a spreadsheet has had its way with line breaks and emoji."""
    texts = as_trimmed(texts)
    plain = pc.replace_substring_regex(texts, "[^A-Za-z0-9]+", "")
    # In CSV, an apostrophe keeps "=(" from being a formula. A spreadsheet reads "007" as 7.
    whole = pc.replace_substring_regex(texts, r"^'+|\s+", "")
    whole = pc.replace_substring_regex(whole, r"^\+?0*(\d+)$", r"\1")
    return pc.if_else(pc.less(pc.binary_length(plain), _SHORTEST_KEY), whole, plain)
