"""Byte strings in the layout of a TensorFlow string tensor."""

from __future__ import annotations

import ctypes
import dataclasses
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_VIEW = 3  # the two low bits of a TF_TString that points at bytes it does not own


@dataclasses.dataclass(frozen=True, slots=True)
class Strings:
    """Each row is a TF_TString: (size << 2 | _VIEW, address, 0). The bytes are never copied."""

    cells: NDArray[np.int64]  # [rows, 3]
    owner: object  # keeps the bytes alive

    @classmethod
    def end_to_end(cls, sizes: NDArray[np.int64], address: int, owner: object) -> Strings:
        """For strings of those sizes that follow each other from `address`."""
        cells = np.zeros((len(sizes), 3), np.int64)
        cells[:, 0] = sizes << 2 | _VIEW
        cells[:, 1] = sizes.cumsum() - sizes + address
        return cls(cells, owner)

    @classmethod
    def from_bytes(cls, rows: Sequence[bytes]) -> Strings:
        joined = ctypes.c_char_p(b"".join(rows))
        address = ctypes.c_void_p.from_buffer(joined).value or 0
        if len(rows) == 1:  # NumPy's fixed costs would show in so short a call
            return cls(np.array([[len(rows[0]) << 2 | _VIEW, address, 0]], np.int64), joined)
        return cls.end_to_end(np.fromiter(map(len, rows), np.int64, len(rows)), address, joined)

    @property
    def sizes(self) -> NDArray[np.int64]:
        return self.cells[:, 0] >> 2

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, rows: slice | NDArray[np.intp]) -> Strings:
        return Strings(self.cells[rows], self.owner)

    def to_numpy(self) -> NDArray[np.object_]:
        rows = (ctypes.string_at(address, size >> 2) for size, address, _ in self.cells.tolist())
        return np.fromiter(rows, object, len(self))
