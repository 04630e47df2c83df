"""What the model knows of single words: which are bare opinions, and which are synonyms."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING

import numpy as np

from senti_tf.inference.word_vectors import WordVectors
from senti_tf.summaries.answers.table import Indices
from senti_tf.summaries.statistics.g_test import Floats
from senti_tf.summaries.themes import at_large
from senti_tf.summaries.themes.terms import Terms

if TYPE_CHECKING:
    from senti_tf.inference.predictor import Predictor

_COMMON_WORDS = 2000
_NEUTRAL, _LEANING, _STRONG = 0.3, 0.6, 0.87  # scores of a word by itself
_SAME_TROUBLE, _SAME_THING, _NEAR = 0.35, 0.42, 0.45  # cosines, between vectors this wide:
_WIDTH = 128
_MOST_SYNONYMS = 3
_word_vectors = functools.lru_cache(1)(WordVectors)  # They take longer to load than a small file.


class Meanings:
    def __init__(self, model: Predictor, terms: Terms) -> None:
        self._model, self._terms = model, terms
        self._verdicts = functools.cache(self._common_verdicts)

    def are_opinions(self, words: Indices) -> np.ndarray:
        """As "useless" is: common words with a strong score by themselves, and their neighbours."""
        scores = self._scores([self._terms.names[word] for word in words])
        found, leaning = np.zeros(len(words), bool), np.flatnonzero(np.abs(scores) >= _LEANING)
        for at, vector in zip(leaning, self._vectors(words[leaning]), strict=True):
            names, vectors, signs = self._verdicts(self._terms.language(words[at]))
            nearest = _cosines(vectors[signs * scores[at] > 0], vector).max(initial=0)
            found[at] = nearest >= _NEAR or self._terms.names[words[at]] in names
        return found

    def families(self, terms: Indices) -> list[tuple[int, ...]]:
        """Joins each term to the first before it that is its synonym, or derives from it.

        Vectors alone put "refund" as near to "payment" as "bag" to "luggage". So synonyms must also
        stand beside the same words in these posts, and two things must not be listed, as "lunch and
        dinner" are. "Bugs and glitches" only adds weight.
        """
        names = np.array([self._terms.names[term] for term in terms], str)
        vectors = self._vectors(terms)
        shortest = self._terms.usual_spellings(terms.tolist()).groupby("term")["spelling"].min()
        roots = np.array([name[: max(4, len(name) - 2)] for name in shortest[terms]], str)
        derives = np.strings.startswith(names[:, None], roots)  # "buggy" from "bug"
        # The models give all first names one vector, and all places another.
        in_use = self._terms.likeness_in_use(terms) * (vectors @ vectors.T < 0.99)
        likeness = _cosines(vectors, vectors) * np.where(derives | derives.T, 1, in_use)
        is_thing = np.abs(self._scores(names.tolist())) < _NEUTRAL
        are_one = np.where(
            is_thing[:, None] | is_thing,
            (likeness >= _SAME_THING) & ~self._terms.are_listed_together(terms),
            likeness >= _SAME_TROUBLE,
        )
        families: dict[int, list[int]] = {}
        for at, term in enumerate(terms.tolist()):
            heads = (h for h in families if are_one[at, h] and len(families[h]) < _MOST_SYNONYMS)
            families.setdefault(next(heads, at), []).append(term)
        return list(map(tuple, families.values()))

    def _vectors(self, terms: Indices) -> Floats:
        """Of unit length: the mean over each term's usual spellings. A phrase's is all zeros."""
        forms, sums = self._terms.usual_spellings(terms.tolist()), dict[int, Floats]()
        languages = forms["term"].map({term: self._terms.language(term) for term in terms})
        for language, own in forms.groupby(languages):
            vectors = _word_vectors(self._model).vectors(own["spelling"].tolist(), language)
            for term, uses, vector in zip(own["term"], own["size"], vectors, strict=True):
                sums[term] = sums.get(term, 0) + np.sqrt(uses) * vector
        found = np.array([sums[term] for term in terms]) if sums else np.zeros((0, 1))
        return found / (np.linalg.norm(found, axis=1, keepdims=True) + 1e-9)

    def _common_verdicts(self, language: str) -> tuple[list[str], Floats, Floats]:
        """Their spellings, their vectors, and the signs of their scores."""
        known = at_large.table(language)[list(at_large.LABELS)].max(axis=1)
        words = known[~known.index.str.contains(" ")].nlargest(_COMMON_WORDS).index.tolist()
        strong = np.flatnonzero(np.abs(scores := self._scores(words)) >= _STRONG)
        names = [words[at] for at in strong]
        return names, _word_vectors(self._model).vectors(names, language), np.sign(scores[strong])

    def _scores(self, words: list[str]) -> Floats:
        scores = self._model.predict(words, any_language=True).scores if words else None
        return np.zeros(len(words)) if scores is None else scores


def _cosines(vectors: Floats, others: Floats) -> Floats:
    """Narrow vectors lie near one another by chance, so theirs count for less."""
    return vectors @ others.T * np.sqrt(min(1, vectors.shape[1] / _WIDTH))
