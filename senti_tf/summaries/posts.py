"""A random share of the counted texts, of bounded size: for finding themes, and for quoting."""

import collections
import math
import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from senti_tf.summaries.answers import Answered

MAX_BYTES = 20_000_000  # some 200,000 tweets
_CANDIDATES = 300
_READABLE = range(30, 400)  # characters
_WORD = re.compile(r"(?<![@\w])\w{4,}")


class Quote(NamedTuple):
    text: str
    cell: int  # of the tally, which has its group and date


class Posts:
    """Every row draws a ticket, and the lowest that fit are kept."""

    def __init__(self, classes: list[str]) -> None:
        self._negative = classes.index("negative") if "negative" in classes else None
        self._random = np.random.default_rng(0)
        self._parts: list[pa.Table] = []
        self._limit = 1.0

    def add(self, answered: Answered, cells: NDArray[np.int64]) -> None:
        tickets, probabilities = self._random.random(len(cells)), answered.probabilities
        is_negative = self._negative is not None
        columns = {
            "text": answered.batch.texts,
            "cell": cells,
            "label": answered.labels,
            "confidence": probabilities.max(1),
            "negativity": probabilities[:, self._negative] if is_negative else np.ones(len(cells)),
            "ticket": tickets,
        }
        kept = (tickets < self._limit) & ~answered.little_known
        self._parts.append(pa.table(columns).filter(kept))
        while sum(part.nbytes for part in self._parts) > MAX_BYTES:
            self._limit *= 0.75
            self._parts = [p.filter(p["ticket"].to_numpy() < self._limit) for p in self._parts]

    def __len__(self) -> int:
        return sum(map(len, self._parts))

    def __getitem__(self, column: str) -> pa.Array:
        if len(self._parts) > 1:
            self._parts = [pa.concat_tables(self._parts).combine_chunks()]
        return self._parts[0][column].combine_chunks()

    def typical(self, in_cells: NDArray[np.bool_], label: int, count: int) -> list[Quote]:
        """Those with the commonest words among their like, that are neither mild nor extreme."""
        if not len(self):
            return []
        cells, confidence = self["cell"].to_numpy(), self["confidence"].to_numpy()
        rows = np.flatnonzero(in_cells[cells] & (self["label"].to_numpy() == label))
        rows = rows[np.argsort(self["ticket"].to_numpy()[rows])[:_CANDIDATES]]
        if not len(rows):
            return []
        # The least sure are often mislabelled, and the surest are rants and raves.
        low, high = np.quantile(confidence[rows], [0.35, 0.85], method="nearest")
        texts = self["text"].take(rows).to_pylist()
        words = [set(_WORD.findall(text[:2000].lower())) for text in texts]
        uses = collections.Counter(word for own in words for word in own)

        def merit(i: int) -> tuple[int, float]:
            fits = int(low <= confidence[rows[i]] <= high) + (len(texts[i]) in _READABLE)
            return fits, sum(math.log(uses[word]) for word in words[i]) / (len(words[i]) + 4)

        chosen: list[int] = []
        for i in sorted(range(len(rows)), key=merit, reverse=True):
            is_new = all(2 * len(words[i] & words[j]) < len(words[i] | words[j]) for j in chosen)
            if is_new and len(chosen) < count:
                chosen.append(i)
        return [Quote(texts[i], int(cells[rows[i]])) for i in chosen]
