"""Picks the themes: the largest of each kind, and those that stand out somewhere."""

import numpy as np
from scipy import sparse

from senti_tf.summaries.answers.table import Answers, Sides
from senti_tf.summaries.statistics.g_test import Indices, g_test
from senti_tf.summaries.themes import leaning
from senti_tf.summaries.themes.searched import MOSTLY, Family, Searched
from senti_tf.summaries.themes.theme import COMPLAINT, OTHER, PRAISE, Theme, kinds

_COMPLAINTS, _OF_OTHER_KINDS, _SOUGHT = 20, 10, 8
_STANDS_OUT, _LEAST_POSTS = 3.5, 4  # a z-score. The test that counts is made on all the rows.
_MOST_CANDIDATES = 300


class ThemeSearch:
    def __init__(self, searched: Searched, sides: Sides) -> None:
        self._searched = searched
        self._leaning: dict[int, tuple[Family, str]] = {}  # by its first term, with its kind
        self._largest: list[tuple[Family, str]] = []
        for kind, side in kinds(sides).items() if searched.terms.names else ():
            found = leaning.candidates(searched, side, "positive" if kind == PRAISE else "negative")
            self._leaning |= {c.family[0]: (c.family, kind) for c in found}
            most = _COMPLAINTS if kind == COMPLAINT else _OF_OTHER_KINDS
            self._largest += [(f, kind) for f in leaning.main_ones(searched, found, side, most)]

    def largest(self) -> list[Theme]:
        return [self._searched.theme(*found) for found in self._largest]

    def sought(self, answers: Answers, period: str | None) -> list[Theme]:
        """Further themes that stand out in a group or on one side of a split, or in a period."""
        searched, strata = self._searched, answers.stratum
        leans = np.isin(np.arange(len(searched.posts)), list(self._leaning))
        is_word = searched.may_name & (~searched.terms.is_phrase | searched.holds.any(1))
        found = self._standing_out(leans, strata, 0 * strata)
        if "split" in answers.rows:
            found += self._standing_out(leans, answers.rows["split"].array.codes, strata)
        if period:
            found += self._standing_out(is_word, answers.periods(period).codes, strata)
        # Any term might have been picked. Counting the one of rank r as r * (1 + ln n) tests allows
        # for all n of them, and goes easiest on the frequent ones.
        ranks = 1 + np.lexsort([-searched.posts, ~is_word, ~leans]).argsort()
        tests = ranks * (1 + np.log(max(len(ranks), 1)))
        themes = {t: searched.theme(*self._leaning.get(t, ((t,), OTHER))) for t in found}
        return [theme._replace(role="sought", tests=tests[t]) for t, theme in themes.items()]

    def _standing_out(self, is_allowed: np.ndarray, parts: Indices, strata: Indices) -> list[int]:
        """The terms most in excess in one of `parts`, apart from those that another explains."""
        searched, terms = self._searched, self._searched.terms
        parts, strata = parts[searched.rows], strata[searched.rows]
        if not is_allowed.any() or len(np.unique(parts)) < 2:
            return []
        best, places = _excesses(searched, np.flatnonzero(is_allowed), parts, strata)
        is_subject = np.isin(best, searched.subjects(best))
        taken = [term for family, _ in self._largest for term in family]
        known = {*taken, *terms.words[taken].flat}
        found, is_explained = list[int](), np.zeros(len(parts), bool)
        for term, part in zip(best[is_subject].tolist(), places[is_subject], strict=True):
            own = terms.posts([term])
            own = own[parts[own] == part]
            if term not in known and is_explained[own].mean() < MOSTLY:
                found.append(term)
                known.add(term)
            is_explained[own] |= term in known
        return found[:_SOUGHT]


def _excesses(
    searched: Searched, terms: Indices, parts: Indices, strata: Indices
) -> tuple[Indices, Indices]:
    """Terms, and the parts in which they are in excess within the strata, the clearest first."""
    posts, occurs = np.arange(len(parts)), searched.terms.occurs[:, terms]
    in_part = sparse.csr_array((searched.weights, (parts, posts)))
    in_stratum = sparse.csr_array((searched.weights, (strata, posts)))
    sizes = (in_part @ in_stratum.sign().T).toarray()  # [parts, strata]
    rates = (in_stratum @ occurs).toarray().T / np.maximum(sizes.sum(0), 1e-9)  # [terms, strata]
    hits = (in_part @ occurs).tocoo()
    part, at, count = (own[hits.data >= _LEAST_POSTS] for own in (hits.row, hits.col, hits.data))
    expected = (sizes[part] * rates[at]).sum(1)
    z = g_test(count, sizes.sum(1)[part], searched.posts[terms[at]], sizes.sum(), expected)
    best = np.argsort(-z)[: min(_MOST_CANDIDATES, np.sum(z >= _STANDS_OUT))]
    return terms[at[best]], part[best]
