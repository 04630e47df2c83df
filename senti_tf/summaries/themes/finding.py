"""Picks the terms that name themes: the commonest in complaints, and those that stand out."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from senti_tf.inference.word_vectors import bundled_vectors
from senti_tf.summaries.breakdown import Breakdown
from senti_tf.summaries.letters import letters
from senti_tf.summaries.places import Series
from senti_tf.summaries.significance import surprise
from senti_tf.summaries.themes.merging import merge
from senti_tf.summaries.themes.terms import Terms

if TYPE_CHECKING:
    from senti_tf.inference.predictor import Predictor

COMMON_THEMES = 20
_MOST_OUTSTANDING, _MOST_OF_ONE_PART = 8, 3  # in periods, and again in groups
_CANDIDATES = 400
_NOUN_SHARE = 0.12  # of a term's uses that look like a noun's
_PRAISE, _MISHAP, _DISGUST = 0.5, -0.4, -0.7  # scores of a word by itself
_HALF_WEIGHT, _SPECIAL = 5, 10  # times as frequent as in tweets at large
_OUTSTANDING = 4  # a z-score; the test that counts is made later, on all the rows
_SELDOM_JUDGED, _MOSTLY = 0.05, 0.6

Indices = NDArray[np.integer]


class Themes(NamedTuple):
    common: list[str]
    # For those and the ones that stand out: how many tests a test of each has to be counted as.
    tests: dict[str, float]


def find_themes(rows: Breakdown, period: str, model: Predictor) -> Themes:
    if not len(rows.posts) or not (terms := Terms(rows.posts["text"])).names:
        return Themes([], {})
    cells, negativity = rows.posts["cell"].to_numpy(), rows.posts["negativity"].to_numpy()
    groups, periods = rows.cells.groups(None), rows.cells.groups(period, 0)
    judge = _Judge(terms, model, groups.keys, groups.of_cell[cells])

    by_weight = np.argsort(-(terms.occurs.T @ negativity), kind="stable")
    may_name = [
        terms.names[i]
        for i in by_weight
        if terms.noun_share[i] >= _NOUN_SHARE or terms.names[i].endswith("ed")
    ]
    nouns = judge.subjects(may_name[:_CANDIDATES], strictly=True)
    outstanding = [
        name
        # A burst may be too few posts to show that its subject is a noun.
        for parts, strictly in [(periods, False), (groups, True)]
        for name in _outstanding(terms, parts.of_cell[cells], negativity > 0.5, judge, strictly)
    ]
    families = merge([*dict.fromkeys(nouns + outstanding)], terms, bundled_vectors())

    def weight(family: list[str]) -> float:
        """Verbs such as "ordered" add nothing. Nouns add less if common anywhere, or not judged."""
        forms = [name for name in family if name in nouns]
        special = judge.specialness(family[0])
        judged = terms.judged_share[terms.index[family[0]]] + _SELDOM_JUDGED
        return negativity[terms.rows(forms)].sum() * judged * special / (special + _HALF_WEIGHT)

    families.sort(key=weight, reverse=True)
    common = [family for family in families[:COMMON_THEMES] if weight(family)]
    tests = {"|".join(family): float(len(common)) for family in common}
    # Any term could have stood out. Counting the one of rank r as r * (1 + ln n) tests allows
    # for all n of them, and goes easiest on frequent nouns.
    order = np.lexsort([-terms.row_counts, terms.noun_share < _NOUN_SHARE])
    costs = (1 + order.argsort()) * (1 + np.log(len(order)))
    for family in families[len(common) :]:
        if not {*family}.isdisjoint(outstanding):
            tests["|".join(family)] = min(costs[terms.index[name]] for name in family)
    return Themes([*map("|".join, common)], tests)


class _Judge:
    """Tells subjects from opinions, from parts of a phrase, and from the names of the groups."""

    def __init__(
        self, terms: Terms, model: Predictor, groups: list[Series], of_row: Indices
    ) -> None:
        self._terms, self._model, self._groups, self._group_of_row = terms, model, groups, of_row

    def subjects(self, names: list[str], strictly: bool) -> list[str]:
        """Unless `strictly`, any word with no feeling of its own will do for a noun."""
        scores = self._model.predict(names).scores if names else None
        kept = [
            name
            for name, score in zip(
                names, [0] * len(names) if scores is None else scores, strict=True
            )
            if self._names_a_subject(name, score, strictly) and not self._names_its_group(name)
        ]
        # "Exchange rate" takes the place of "rate", but "card payment" not that of "payment".
        replaced = {name: self._words_mostly_in(name) for name in kept if " " in name}
        gone = {word for words in replaced.values() for word in words}
        return [name for name in kept if replaced.get(name, name not in gone)]

    def is_noun(self, name: str) -> bool:
        return self._terms.noun_share[self._terms.index[name]] >= _NOUN_SHARE

    def specialness(self, name: str) -> float:
        frequency = self._terms.row_count(name) / self._terms.word_count
        return frequency / bundled_vectors().usual_frequency(name)

    def _names_a_subject(self, name: str, score: float, strictly: bool) -> bool:
        if self.is_noun(name):
            return score < _PRAISE
        if " " in name:
            return False
        if name.endswith("ed") and _DISGUST < score < _MISHAP:  # "cancelled", "declined"
            return self.specialness(name) >= _SPECIAL
        return not strictly and _MISHAP < score < _PRAISE

    def _words_mostly_in(self, phrase: str) -> list[str]:
        count = self._terms.row_count
        return [word for word in phrase.split() if count(phrase) >= _MOSTLY * count(word)]

    def _names_its_group(self, name: str) -> bool:
        """Whether a good part of its texts are in groups that are called by it."""
        groups, counts = np.unique(self._group_of_row[self._terms.rows([name])], return_counts=True)
        forms = {letters(form.encode()) for form in (name, name.removesuffix("s"), *name.split())}
        is_named = [not forms.isdisjoint(_name_forms(self._groups[group])) for group in groups]
        return counts[is_named].sum() > counts.sum() / 3


@functools.lru_cache(maxsize=4096)
def _name_forms(group: Series) -> set[bytes]:
    """Of "US Airways" and of "@USAirways": us, airways and usairways."""
    words = [word for value in group for word in re.split(r"[\W_]+|(?=[A-Z][a-z])", value[:100])]
    return {letters(form.encode()) for form in (*group, *words)} - {b""}


def _outstanding(
    terms: Terms,
    part_of_row: Indices,
    is_negative: NDArray[np.bool_],
    judge: _Judge,
    strictly: bool,
) -> list[str]:
    """The subjects that are most in excess in one part of the rows: a period, or a group."""
    found = sorted(_excesses(terms, part_of_row, is_negative), reverse=True)
    subjects = set(judge.subjects([*dict.fromkeys(name for _, name, _ in found)], strictly))
    chosen: dict[int, list[str]] = {}
    for _, name, part in sorted(found, key=lambda excess: not judge.is_noun(excess[1])):
        others = chosen.setdefault(part, [])
        if name in subjects and name not in others and len(others) < _MOST_OF_ONE_PART:
            rows = terms.rows([name])
            is_explained = np.isin(rows[part_of_row[rows] == part], terms.rows(others)).mean()
            if judge.is_noun(name) or is_explained < _MOSTLY:
                others.append(name)
    return [*dict.fromkeys(n for _, n, part in found if n in chosen[part])][:_MOST_OUTSTANDING]


def _excesses(
    terms: Terms, part_of_row: Indices, is_negative: NDArray[np.bool_]
) -> Iterator[tuple[float, str, int]]:
    """A z-score, a term and a part, counting all the term's rows and then its negative ones."""
    sizes, rows = np.bincount(part_of_row), np.arange(len(part_of_row))
    for counted in (np.ones(len(rows), int), is_negative.astype(int)):
        counts = (sparse.csr_array((counted, (part_of_row, rows))) @ terms.occurs).tocoo()
        enough = counts.data >= 4
        parts, columns, hits = counts.row[enough], counts.col[enough], counts.data[enough]
        z = surprise(hits, sizes[parts], counts.sum(0)[columns], len(rows))
        for best in np.argsort(-z)[: min(_CANDIDATES, np.sum(z >= _OUTSTANDING))]:
            yield float(z[best]), terms.names[columns[best]], int(parts[best])
