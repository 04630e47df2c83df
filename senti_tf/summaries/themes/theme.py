"""A theme, and the table of which rows mention which."""

import dataclasses
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse

from senti_tf.summaries.answers.table import Answers, Sides
from senti_tf.summaries.statistics.g_test import Floats, Indices

COMPLAINT, PRAISE, OTHER = "complaint", "praise", "other"
_MOST_KINDS, _MAIN_ONES = 6, 3


class Theme(NamedTuple):
    name: str
    words: tuple[str, ...]
    kind: str  # one of `kinds`, or OTHER for a word that merely had a burst
    # "listed": among the largest. "saved": from a file. "new": large, and not among the saved ones.
    # "sought": picked for standing out somewhere, and shown only if a finding bears that out.
    role: str = "listed"
    tests: float = 0  # for a sought one, Bonferroni's factor for all that might have been picked

    @property
    def topic(self) -> str:
        return "|".join(self.words)


def kinds(sides: Sides) -> dict[str, int]:
    """The side that each kind of theme leans to. Classes with no order each have their own."""
    if sides.low is None:
        return {name: i for i, name in enumerate(sides.names) if len(sides.names) <= _MOST_KINDS}
    return {COMPLAINT: sides.low} | ({} if sides.high is None else {PRAISE: sides.high})


class Counts(NamedTuple):
    """Each [1 + themes, strata, parts, sides]: all rows, and then those that mention each theme."""

    rows: Floats
    distinct: Floats  # with copies counted once

    def within(self, strata: list[int] | slice, parts: list[int]) -> Self:
        """Summed over `parts`, so without that axis."""
        return type(self)(*(counts[:, strata][:, :, parts].sum(2) for counts in self))


@dataclasses.dataclass(frozen=True, eq=False)
class Themes:
    all: list[Theme]
    mentions: sparse.csc_array  # bool [rows of the answers, themes]

    @classmethod
    def none(cls, answers: Answers) -> Self:
        return cls([], sparse.csc_array((len(answers.rows), 0), dtype=bool))

    def rows(self, theme: int) -> Indices:
        return self.mentions.indices[self.mentions.indptr[theme] : self.mentions.indptr[theme + 1]]

    def main_ones(self, themes: list[int]) -> list[int]:
        """The first few of `themes`, without those whose posts mostly mention one before them."""
        kept: list[int] = []
        for theme in themes:
            shared = (np.isin(self.rows(theme), self.rows(other)).mean() for other in kept)
            if len(kept) < _MAIN_ONES and max(shared, default=0) < 0.5:
                kept.append(theme)
        return kept

    def tests(self, theme: Theme) -> float:
        return theme.tests or sum(not other.tests for other in self.all)

    def counts(self, answers: Answers, parts: Indices, strata: Indices | None = None) -> Counts:
        """A row whose part is -1 is not counted."""
        strata = np.zeros(len(parts), np.int8) if strata is None else strata
        return Counts(*(self.sums(answers, parts, strata, w) for w in (1, answers["weight"])))

    def sums(self, answers: Answers, parts: Indices, strata: Indices, weights: Any) -> Floats:
        shape = int(strata.max()) + 1, int(parts.max(initial=0)) + 1, len(answers.sides.names)
        weights = weights * ((parts >= 0) & (answers.side >= 0))
        cells = np.ravel_multi_index((strata, parts, answers.side), shape, mode="clip")
        chosen: list[Any] = [slice(None), *map(self.rows, range(len(self.all)))]
        sums = [np.bincount(cells[rows], weights[rows], np.prod(shape)) for rows in chosen]
        return np.reshape(sums, (-1, *shape))
