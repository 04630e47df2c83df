"""The rows' texts, kept on disk so that memory need not hold them."""

import tempfile
import weakref
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

_IN_MEMORY = 2**23  # bytes
_SCHEMA = pa.schema([("text", pa.string())])


class Texts:
    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._first_rows, self._offsets = [0], [0]  # of each batch, and then of the end

    @property
    def count(self) -> int:
        return self._first_rows[-1]

    @property
    def size(self) -> int:
        """In bytes."""
        return self._offsets[-1]

    def add(self, texts: pa.Array) -> None:
        written = self._file.write(pa.record_batch([texts.fill_null("")], _SCHEMA).serialize())
        self._first_rows.append(self._first_rows[-1] + len(texts))
        self._offsets.append(self.size + written)

    def batches(self, rows: NDArray[np.integer]) -> Iterator[pa.Array]:
        """The texts of `rows`, which are in rising order."""
        for number, own in enumerate(np.split(rows, np.searchsorted(rows, self._first_rows[1:]))):
            if len(own):
                self._file.seek(self._offsets[number])
                saved = self._file.read(self._offsets[number + 1] - self._offsets[number])
                texts = pa.ipc.read_record_batch(pa.py_buffer(saved), _SCHEMA)[0]
                yield texts.take(own - self._first_rows[number])

    def take(self, rows: NDArray[np.integer]) -> pa.Array:
        """In any order."""
        rising, places = np.unique(rows, return_inverse=True)
        return pa.concat_arrays([pa.array([], pa.string()), *self.batches(rising)]).take(places)
