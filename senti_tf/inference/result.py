"""What a prediction returns."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas as pd

# Below this `known`, a label is little more than a guess.
LITTLE_KNOWN = 0.5


class WordEffect(NamedTuple):
    """A word's share of the score or, without one, of the label's probability."""

    word: str
    effect: float


@dataclasses.dataclass(frozen=True)
class Result:
    """One row per text, in the order given.

    A missing text (None, NaN) has label None and NaNs, and so has one withheld for its language.
    """

    classes: list[str]
    labels: list[str | None]
    probabilities: NDArray[np.float32]  # [texts, classes]
    scores: NDArray[np.float32] | None  # from -1 to 1; None for classes that have no order
    known: NDArray[np.float32]  # share of words in the vocabulary
    truncated: NDArray[np.bool_]
    topic_mentioned: NDArray[np.bool_] | None  # None when no topics were given
    other_language: NDArray[np.bool_]  # true whether or not the answer was withheld
    index: Any = None  # that of a pandas Series of texts, so that a join lines up
    language: list[str] | None = None  # ISO 639-1 codes, and "" where it cannot be told

    def __len__(self) -> int:
        return len(self.labels)

    def columns(self) -> dict[str, Sequence[str | None] | NDArray[np.generic]]:
        """The result under the column names that every output format uses."""
        columns: dict[str, Sequence[str | None] | NDArray[np.generic] | None] = {
            "sentiment": self.labels,
            "score": self.scores,
            **{f"p_{name}": self.probabilities[:, i] for i, name in enumerate(self.classes)},
            "known": self.known,
            "truncated": self.truncated,
            "topic_mentioned": self.topic_mentioned,
            "other_language": self.other_language,
            "language": self.language,
        }
        return {name: values for name, values in columns.items() if values is not None}

    def to_pandas(self) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(self.columns(), self.index)
