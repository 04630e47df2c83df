"""What `Predictor.tokenize` returns."""

from __future__ import annotations

import dataclasses

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from senti_tf.inference.session import Outputs


@dataclasses.dataclass(frozen=True)
class Tokens:
    """One row per text. The first four are Arrow lists, with an entry for each word."""

    words: pa.ListArray  # as written, punctuation and emoji too; a link is "url"
    stems: pa.ListArray  # in lower case, and equal for a word's inflected forms
    in_mention: pa.ListArray  # of bool
    parts_clauses: pa.ListArray  # of bool: a comma, "but" and the like
    topic_mentioned: NDArray[np.bool_]
    language: list[str]

    @classmethod
    def from_outputs(cls, outputs: Outputs) -> Tokens:
        """From those of the `tokens` signature."""
        counts = np.fromiter(map(len, outputs["in_mention"]), np.int32)
        offsets = pa.array(np.r_[0, counts.cumsum()], pa.int32())

        def strings(name: str) -> pa.ListArray:
            lines = pa.array(outputs[name][counts > 0], pa.string())
            return pa.ListArray.from_arrays(offsets, pc.split_pattern(lines, " ").flatten())

        def marks(name: str) -> pa.ListArray:
            digits = np.frombuffer(b"".join(outputs[name]), "S1")
            return pa.ListArray.from_arrays(offsets, pa.array(digits == b"1"))

        return cls(
            strings("words"),
            strings("stems"),
            marks("in_mention"),
            marks("parts_clauses"),
            outputs["topic_mentioned"],
            list(map(bytes.decode, outputs["language"])),
        )

    def row(self, number: int) -> tuple[list[str], list[bool], list[bool]]:
        """One text's `words`, `in_mention` and `parts_clauses`."""
        words, mentions, breaks = self.words, self.in_mention, self.parts_clauses
        return words[number].as_py(), mentions[number].as_py(), breaks[number].as_py()
