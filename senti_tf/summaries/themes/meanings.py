"""What the model knows of single words: which are bare opinions, and which are synonyms."""

import functools

import numpy as np

from senti_tf.inference.predictor import Predictor
from senti_tf.inference.word_vectors import WordVectors
from senti_tf.summaries.statistics.g_test import Floats, Indices
from senti_tf.summaries.themes import at_large
from senti_tf.summaries.themes.terms import Terms

_COMMON_WORDS = 2000
_NEUTRAL, _LEANING, _STRONG = 0.3, 0.6, 0.87  # scores of a word by itself
_DERIVED, _SYNONYMS, _NEAR = 0.3, 0.4, 0.45  # cosines, between vectors this wide:
_WIDTH = 128
_MOST_SYNONYMS, _ROOT = 3, 5  # terms, and letters
_word_vectors = functools.lru_cache(1)(WordVectors)  # They take longer to load than a small file.


class Meanings:
    def __init__(self, model: Predictor, terms: Terms) -> None:
        self._model, self._terms = model, terms
        self._verdicts = functools.cache(self._common_verdicts)

    def are_opinions(self, words: Indices) -> np.ndarray:
        """As "useless" is: common words with a strong score by themselves, and their neighbours."""
        written = [self._terms.names[word] for word in words]
        scores, found = self._scores(written), np.zeros(len(words), bool)
        leaning = np.flatnonzero(np.abs(scores) >= _LEANING)
        vectors = self._vectors(words[leaning], [written[at] for at in leaning])
        for at, vector in zip(leaning, vectors, strict=True):
            names, verdicts, signs = self._verdicts(self._terms.language(words[at]))
            nearest = (verdicts[signs * scores[at] > 0] @ vector).max(initial=0) * _trust(vector)
            found[at] = nearest >= _NEAR or written[at] in names
        return found

    def families(self, terms: Indices) -> list[tuple[int, ...]]:
        """Joins each term to the first before it that is its synonym, or derives as "buggy" does.

        Vectors alone put "refund" as near to "payment" as "bag" to "luggage". So synonyms must also
        stand beside the same words in these posts, and two things must not be listed, as "lunch and
        dinner" are. "Bugs and glitches" only adds weight.
        """
        if not len(terms):
            return []
        forms = self._terms.usual_spellings(terms.tolist()).set_index("term").loc[terms, "spelling"]
        firsts = np.flatnonzero(~forms.index.duplicated())

        def of_closest_forms(values: np.ndarray) -> np.ndarray:
            return np.maximum.reduceat(np.maximum.reduceat(values, firsts, 0), firsts, 1)

        vectors = self._vectors(forms.index.to_numpy(), forms.tolist())
        cosines = of_closest_forms(vectors @ vectors.T)
        # The models give all first names one vector, and all places another.
        likeness = cosines * _trust(vectors) * self._terms.likeness_in_use(terms) * (cosines < 0.99)
        is_thing = np.abs(self._scores(forms.iloc[firsts].tolist())) < _NEUTRAL
        are_things = np.outer(is_thing, is_thing)
        are_one = (likeness >= _SYNONYMS) & ~(are_things & self._terms.are_listed_together(terms))

        def begin_alike(least: int, ending: int) -> np.ndarray:
            roots = [form[: max(least, len(form) - ending)] for form in forms]
            found = of_closest_forms(np.strings.startswith(forms.to_numpy(str)[:, None], roots))
            return found | found.T

        are_one |= begin_alike(4, 1) & (cosines >= np.where(are_things, _SYNONYMS, _DERIVED))
        # Outside English many words have no vector, and a long shared beginning has to do.
        is_long = [
            len(self._terms.names[term]) >= _ROOT and self._terms.language(term) != "en"
            for term in terms
        ]
        are_one |= begin_alike(_ROOT, 2) & np.outer(is_long, is_long)
        families: dict[int, list[int]] = {}
        for at, term in enumerate(terms.tolist()):
            heads = (h for h in families if are_one[at, h] and len(families[h]) < _MOST_SYNONYMS)
            families.setdefault(next(heads, at), []).append(term)
        return list(map(tuple, families.values()))

    def _vectors(self, terms: Indices, spellings: list[str]) -> Floats:
        """Each in its term's language. A phrase's is all zeros."""
        languages = np.array([self._terms.language(term) for term in terms])
        found = dict[int, Floats]()
        for language in set(languages):
            own = np.flatnonzero(languages == language)
            vectors = _word_vectors(self._model).vectors([spellings[at] for at in own], language)
            found |= dict(zip(own, vectors, strict=True))
        return np.array([found[at] for at in range(len(terms))])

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


def _trust(vectors: Floats) -> float:
    """Narrow vectors lie near one another by chance, so their cosines count for less."""
    return np.sqrt(min(1, vectors.shape[-1] / _WIDTH))
