"""The rows' texts, kept on disk so that the files are parsed once and memory need not hold them."""

import dataclasses
import pickle
import tempfile
import weakref
from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from senti_tf.summaries.rows.files import ROW
from senti_tf.summaries.statistics.g_test import Indices
from senti_tf.tables.table import Batch, Table

_IN_MEMORY = 2**23  # bytes


class Texts:
    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._kept: list[tuple[Table, int, int]] = []  # each batch's file, first row and offset
        self.count = self.size = 0  # in rows, and in bytes

    def add(self, table: Table, batch: Batch, columns: list[str]) -> None:
        """Of the cells, only `columns` are kept."""
        cells = batch.cells.select([*columns, ROW])
        slim = dataclasses.replace(batch, cells=cells, json_lines=None, nested=None)
        slim = slim.take(np.arange(len(slim)))  # A slice would be saved with its whole.
        self._kept.append((table, self.count, self._file.tell()))
        pickle.dump(slim, self._file)
        self.count, self.size = self.count + len(slim), self.size + slim.texts.nbytes

    def __iter__(self) -> Iterator[tuple[Table, Batch]]:
        return ((table, self._load(offset)) for table, _, offset in self._kept)

    def batches(self, rows: Indices) -> Iterator[pa.Array]:
        """The texts of `rows`, which are in rising order."""
        parts = np.split(rows, np.searchsorted(rows, [first for _, first, _ in self._kept[1:]]))
        for (_, first, offset), own in zip(self._kept, parts, strict=True):
            if len(own):
                yield self._load(offset).texts.take(own - first).fill_null("")

    def take(self, rows: Indices) -> pa.Array:
        """In any order."""
        rising, places = np.unique(rows, return_inverse=True)
        return pa.concat_arrays([pa.array([], pa.string()), *self.batches(rising)]).take(places)

    def _load(self, offset: int) -> Batch:
        self._file.seek(offset)
        return pickle.load(self._file)
