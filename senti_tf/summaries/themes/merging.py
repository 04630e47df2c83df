"""Gathers a noun's forms and close synonyms into one theme."""

import collections
import re
from collections.abc import Sequence

import numpy as np

from senti_tf.inference.word_vectors import WordVectors
from senti_tf.summaries.themes.terms import Terms

_ENDING = re.compile(r"(?<=\w{3})(?:ies|ied|e?s|ed|ings?|ations?|ments?|e|(?<![aeou])y)$")
_SAME_FAMILY = 0.4  # the cosine that parts "delay" and "delayed" from "wine" and "wins"
_SYNONYMS = 0.55
_SHARED_VECTOR = 0.99  # as the models give to all first names, and to all nationalities
_RAREST_FORM = 0.02  # of the commonest one's rows
_MOST_FORMS, _MOST_SYNONYMS = 6, 3


def merge(nouns: Sequence[str], terms: Terms, vectors: WordVectors) -> list[list[str]]:
    """Each of `nouns` ends up in one list of terms, which begins with its commonest noun."""
    by_stem = collections.defaultdict(list)
    for name in terms.names:
        by_stem[_stem(name)].append(name)
    families: list[list[str]] = []
    taken: set[str] = set()
    for noun in sorted(nouns, key=terms.row_count, reverse=True):
        if noun not in taken:
            free = [name for name in by_stem[_stem(noun)] if name not in taken]
            families.append([noun, *(name for name in free if _is_form(name, noun, vectors))])
            taken.update(families[-1])
    return [_trimmed(family, terms) for family in _with_synonyms(families, terms, vectors)]


def _stem(term: str) -> str:
    return re.sub(r"(\w)\1$", r"\1", _ENDING.sub("", re.sub("[ -]", "", term)))


def _is_form(term: str, noun: str, vectors: WordVectors) -> bool:
    short, long = sorted((re.sub("[ -]", "", name) for name in (term, noun)), key=len)
    is_plural = long in (short + "s", re.sub("y$", "ies", short)) and long != short
    if " " in term + noun or not (term in vectors and noun in vectors):
        return term != noun and (is_plural or short == long)
    return term != noun and (is_plural or float(vectors[term] @ vectors[noun]) >= _SAME_FAMILY)


def _with_synonyms(
    families: list[list[str]], terms: Terms, vectors: WordVectors
) -> list[list[str]]:
    """Joins the closest families first, unless the texts tell them apart.

    Vectors alone put "lunch" as near to "dinner" as "bag" to "luggage".
    """
    heads = np.array([vectors[family[0]] for family in families], ndmin=2)
    cosines = np.triu(heads @ heads.T, 1)
    close = np.argwhere((cosines >= _SYNONYMS) & (cosines < _SHARED_VECTOR)).tolist()
    joined = [[number] for number in range(len(families))]  # by family, those that it is one with

    def words(number: int) -> list[str]:
        return [word for member in joined[number] for word in families[member]]

    for i, j in sorted(close, key=lambda pair: -cosines[*pair]):
        both = sorted({*joined[i], *joined[j]})
        if len(both) <= _MOST_SYNONYMS and not terms.are_listed_together(words(i), words(j)):
            for member in both:
                joined[member] = both
    return [words(number) for number in range(len(families)) if joined[number][0] == number]


def _trimmed(family: list[str], terms: Terms) -> list[str]:
    spellings: dict[str, str] = {}  # a mention ignores spaces and hyphens, so one of each will do
    for name in [family[0], *sorted(family[1:], key=terms.row_count, reverse=True)]:
        if terms.row_count(name) >= _RAREST_FORM * terms.row_count(family[0]):
            spellings.setdefault(re.sub("[ -]", "", name), name)
    return list(spellings.values())[:_MOST_FORMS]
