"""Picks the themes. A complaint is a term whose posts are negative more often than their like, and
which is commoner here than in negative text at large. Praise is found in the same way.

    lift   = (its posts' negative share - that of posts as long) / (1 - that of posts as long)
    rarity = log(its frequency in the negative posts / its frequency in negative text at large)

The term with the most lift * rarity^2 * negative posts is taken, its posts count for less from then
on, and so forth.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse, special

from senti_tf.summaries.answers.table import Answers, Indices
from senti_tf.summaries.rows.texts import Texts
from senti_tf.summaries.statistics.g_test import Floats, g_test
from senti_tf.summaries.themes.at_large import AtLarge
from senti_tf.summaries.themes.meanings import Meanings
from senti_tf.summaries.themes.terms import Terms
from senti_tf.summaries.themes.theme import COMPLAINT, OTHER, PRAISE, Theme, kinds

if TYPE_CHECKING:
    from senti_tf.inference.predictor import Predictor

MAX_BYTES = 5_000_000  # of text that themes are picked from: some 60,000 tweets
_COMPLAINTS, _OTHER_KINDS, _SOUGHT, _CANDIDATES = 20, 10, 8, 300
_LEAST_LIFT, _LEAST_RARITY, _MOST_RARITY = 0.25, 1.25, 2.5
_MOST_USUAL = 0.8  # Where nearly all posts complain, lift is reckoned from this share.
_FALSE_DISCOVERIES = 0.1
_SUBJECT = 0.2  # A word in this share of the posts, on both sides, is what the file is about.
_VERDICT = 4  # tokens
_COVERED = 0.3  # what a post counts for once a theme has it
_OFTEN, _REPEATS, _MOSTLY, _WITHIN = 0.1, 0.35, 0.6, 0.85  # shares of a term's posts
_STANDS_OUT = 3.5  # a z-score; the test that counts is made later, on all the rows
_MOST_WORDS = 8

Family = tuple[int, ...]  # a term and its synonyms


class ThemeSearch:
    def __init__(self, answers: Answers, texts: Texts, model: Predictor) -> None:
        tickets = np.random.default_rng(0).random(len(answers.rows), np.float32)
        is_read = (answers["label"] >= 0) & ~answers["little_known"]
        share_picked = len(tickets) / texts.count
        self._rows = np.flatnonzero(is_read & (tickets * texts.size * share_picked < MAX_BYTES))
        self._terms = Terms(model.tokenize(texts.take(answers["row"][self._rows])))
        self._weights, self._sides = answers["weight"][self._rows], answers.side[self._rows]
        self._posts = self._weights @ self._terms.occurs
        self._at_large, self._meanings = AtLarge(self._terms), Meanings(model, self._terms)
        self._may_name = ~self._at_large.is_everyday & ~self._names_its_group(answers)
        terms = self._terms
        # [terms, 2]: whether a phrase stands in for its word, as "toilet paper" does for "toilet".
        self._holds = self._posts[:, None] >= _MOSTLY * self._posts[terms.words]
        self._holds &= (terms.is_phrase & self._may_name[terms.words].all(1))[:, None]
        # Among sentences, "Wow, super app" is a verdict and gives no reason.
        typical = np.average(terms.lengths, weights=terms.lengths + 1e-9) if len(self._rows) else 0
        self._says_why = terms.lengths > min(_VERDICT, typical / 4)
        self._kinds = kinds(answers.sides) if self._terms.names else {}
        self._candidates = {kind: self._leaning(kind) for kind in self._kinds}
        self._taken = {kind: self._cover(kind) for kind in self._kinds}

    def largest(self) -> list[Theme]:
        return [self._theme(family, kind) for kind, own in self._taken.items() for family in own]

    def sought(self, answers: Answers, period: str | None) -> list[Theme]:
        """Further themes that stand out in a group or on one side of a split, or in a period."""
        taken = [family for families in self._taken.values() for family in families]
        families = {f[0]: (f, kind) for kind, own in self._candidates.items() for f in own}
        leaning = np.isin(np.arange(len(self._posts)), list(families))
        words = self._may_name & (~self._terms.is_phrase | self._holds.any(1))
        found = self._standing_out(answers.stratum, 0 * answers.stratum, leaning, taken)
        if "split" in answers.rows:
            found += self._standing_out(
                answers.rows["split"].cat.codes, answers.stratum, leaning, taken
            )
        if period:
            found += self._standing_out(
                answers.periods(period).codes, answers.stratum, words, taken
            )
        # Any term might have been picked. Counting the one of rank r as r * (1 + ln n) tests allows
        # for all n of them, and goes easiest on the frequent ones.
        order = np.lexsort([-self._posts, ~words, ~leaning])
        tests = (1 + order.argsort()) * (1 + np.log(max(len(order), 1)))
        return [
            self._theme(*families.get(term, ((term,), OTHER)))._replace(
                role="sought", tests=tests[term]
            )
            for term in dict.fromkeys(found)
        ]

    def _leaning(self, kind: str) -> dict[Family, tuple[float, float]]:
        """The families of terms that could be themes, each with its lift and its rarity."""
        terms, weights = self._terms, self._weights * self._says_why
        label = "positive" if kind == PRAISE else "negative"
        on_side = weights * (self._sides == self._kinds[kind])
        posts, hits = weights @ terms.occurs + 1e-9, on_side @ terms.occurs
        # Long reviews complain more than short ones, which would give every word in them a lift.
        fifth = np.searchsorted(np.quantile(terms.lengths, [0.2, 0.4, 0.6, 0.8]), terms.lengths)
        usual = np.bincount(fifth, on_side) / np.maximum(np.bincount(fifth, weights), 1e-9)
        usual = np.clip(usual, min(on_side.sum() / weights.sum(), _MOST_USUAL), _MOST_USUAL)
        expected = weights * usual[fifth] @ terms.occurs
        lift, rarity = (
            (hits - expected) / (posts - expected + 1),
            self._at_large.rarity(on_side, label),
        )
        elsewhere = (posts - hits + 1) / ((weights - on_side).sum() + 1)
        is_subject = (posts > _SUBJECT * weights.sum()) & (hits < 2 * elsewhere * on_side.sum())
        is_fit = self._may_name & ~is_subject & (rarity > _LEAST_RARITY) & (hits >= 3)
        # "Not working" leans further than both its words, and its everyday word leans in any text.
        says_more = (lift >= lift[terms.words].max(1) + _LEAST_LIFT) & self._may_name[
            terms.words
        ].any(1)
        says_more &= (self._may_name | self._at_large.leans(label))[terms.words].all(1)
        is_fit &= ~terms.is_phrase | self._holds.any(1) | says_more
        chance = special.betainc(hits, posts - hits + 1, np.minimum(expected / posts, 0.5))
        found = np.flatnonzero(_discoveries(chance, is_fit) & (lift > _LEAST_LIFT))
        largest = self._subjects(found[np.argsort(-hits[found], kind="stable")][:_CANDIDATES])
        return {
            family: (lift[family[0]], rarity[family[0]])
            for family in self._meanings.families(largest)
        }

    def _subjects(self, found: Indices) -> Indices:
        """Without opinions, and without the words that one of its phrases stands in for."""
        words = self._terms.words[found]
        is_opinion = self._meanings.are_opinions(words.ravel()).reshape(-1, 2).any(1)
        return found[~is_opinion & ~np.isin(found, words[self._holds[found] & ~np.c_[is_opinion]])]

    def _cover(self, kind: str) -> list[Family]:
        figures, taken = self._candidates[kind], list[Family]()
        most = _COMPLAINTS if kind == COMPLAINT else _OTHER_KINDS
        merits = {f: lift * min(rarity, _MOST_RARITY) ** 2 for f, (lift, rarity) in figures.items()}
        is_on_side = self._sides == self._kinds[kind]
        posts = {family: self._terms.posts(list(family)) for family in merits}
        posts, worth = {f: own[is_on_side[own]] for f, own in posts.items()}, self._weights.copy()
        while merits and len(taken) < 2 * most:
            best = max(merits, key=lambda family: merits[family] * worth[posts[family]].sum())
            del merits[best]
            if all(np.isin(posts[best], posts[other]).mean() < _WITHIN for other in taken):
                taken.append(best)
                worth[posts[best]] = _COVERED * self._weights[posts[best]]
        # "Fix" adds nothing to "bug" and "crash", but "delete" does to the vaguer "account".
        for family in sorted(taken, key=lambda family: figures[family][0]):
            is_told = np.zeros(len(worth), bool)
            for other in taken[:most]:
                if figures[other][0] > figures[family][0] and len(posts[other]) > _MOSTLY * len(
                    posts[family]
                ):
                    is_told[posts[other]] = True
            by_chance = np.average(is_told, weights=self._terms.lengths * is_on_side)
            is_repeat = is_told[posts[family]].mean() > by_chance + _REPEATS * (1 - by_chance)
            if is_repeat and not self._holds[family[0]].any():
                taken.remove(family)
        return taken[:most]

    def _standing_out(
        self, parts: Indices, strata: Indices, is_allowed: np.ndarray, taken: list[Family]
    ) -> list[int]:
        """The terms most in excess in one of `parts`, apart from those that a theme explains."""
        parts, strata = np.asarray(parts)[self._rows], strata[self._rows]
        allowed, posts = np.flatnonzero(is_allowed), np.arange(len(parts))
        if not len(allowed) or len(np.unique(parts)) < 2:
            return []
        in_part, in_stratum = (
            sparse.csr_array((self._weights, (x, posts))) for x in (parts, strata)
        )
        occurs = self._terms.occurs[:, allowed]
        hits = (in_part @ occurs).tocoo()
        part, term, count = (values[hits.data >= 4] for values in (hits.row, hits.col, hits.data))
        sizes = (in_part @ in_stratum.sign().T).toarray()
        rates = (in_stratum @ occurs).toarray().T / np.maximum(sizes.sum(0), 1e-9)
        expected = (sizes[part] * rates[term]).sum(1)
        z = g_test(count, sizes.sum(1)[part], self._posts[allowed[term]], sizes.sum(), expected)
        best = np.argsort(-z)[: min(_CANDIDATES, np.sum(z >= _STANDS_OUT))]
        best = best[np.isin(allowed[term[best]], self._subjects(allowed[term[best]]))]
        found, is_known = list[int](), np.zeros(len(parts), bool)
        known = {word for family in taken for word in [*family, *self._terms.words[list(family)].flat]}
        for candidate, at in zip(allowed[term[best]].tolist(), part[best], strict=True):
            own = self._terms.posts([candidate])
            own = own[parts[own] == at]
            if candidate not in known and is_known[own].mean() < _MOSTLY and len(found) < _SOUGHT:
                found.append(candidate)
                known.add(candidate)
                is_known[own] = True
            elif candidate in known:
                is_known[own] = True
        return found

    def _names_its_group(self, answers: Answers) -> np.ndarray:
        """A brand's name is no complaint about that brand."""
        named = np.zeros(len(self._posts), bool)
        words = np.array([name.lstrip("#").replace(" ", "") for name in self._terms.names], object)
        for number, group in enumerate(answers.largest_groups):
            inside = self._weights * (answers.group[self._rows] == number) @ self._terms.occurs
            mostly = np.flatnonzero(2 * inside > self._posts)
            name = "".join(filter(str.isalnum, "".join(group.values()).casefold()))
            named[[term for term in mostly if words[term] in name]] = True
        return named | named[self._terms.words].any(1)

    def _theme(self, family: Family, kind: str) -> Theme:
        """With the usual spellings of its terms, and the phrases that they often stand in.

        Its name has its synonyms, as in bag/luggage, but not what derives from them.
        """
        terms = self._terms
        holding = terms.is_phrase & np.isin(terms.words, family).any(1)
        holding &= self._may_name[terms.words].all(1) & (
            self._posts >= _OFTEN * self._posts[family[0]]
        )
        usual = terms.usual_spellings(list(family)).sort_values(
            "size", ascending=False, kind="stable"
        )
        phrases = sorted(np.flatnonzero(holding), key=lambda term: -self._posts[term])[:2]
        words = [
            *(terms.names[t] for t in family),
            *usual["spelling"],
            *(terms.names[t] for t in phrases),
        ]
        heads = {terms.names[term][:3]: terms.names[term] for term in reversed(family)}
        name = "/".join(word for word in words[: len(family)] if word in heads.values())
        return Theme(name, tuple(dict.fromkeys(words))[:_MOST_WORDS], kind)


def _discoveries(p_values: Floats, is_tested: np.ndarray) -> np.ndarray:
    """Benjamini and Hochberg's procedure."""
    rising = np.sort(p_values[is_tested])
    passing = rising[
        rising <= _FALSE_DISCOVERIES * np.arange(1, len(rising) + 1) / max(len(rising), 1)
    ]
    return is_tested & (p_values <= passing.max(initial=-1))
