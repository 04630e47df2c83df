"""How common words and phrases are in text at large. `pipelines.themes.at_large` counts them."""

import functools
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from senti_tf.summaries.statistics.g_test import Floats
from senti_tf.summaries.themes.terms import Terms

FILE = Path(__file__).with_name("at_large.parquet")
LABELS = ("negative", "positive")
RAREST = 1e-5  # Terms under this frequency are not listed, and are taken to have it.
_LEANS = 1.8


@functools.cache
def table(language: str) -> pd.DataFrame:
    """By spelling: its frequency in `negative` and in `positive` text, and if it `is_everyday`.

    The row " " has the frequency of a phrase that is not listed.
    """
    found = pq.read_table(FILE, filters=[("language", "=", language)])
    return found.to_pandas().set_index("spelling")


class AtLarge:
    """Each post is set against text in its own language."""

    def __init__(self, terms: Terms) -> None:
        self._terms, languages = terms, terms.languages
        self._found = [
            table(name).reindex(terms.spellings["spelling"]) for name in languages.categories
        ]
        # So common in any text that it names no subject by itself, as `die` is in German posts.
        self.is_everyday, posts = np.zeros(len(terms.names), bool), terms.occurs.sum(0)
        for number, found in enumerate(self._found):
            is_there = 4 * ((languages.codes == number) @ terms.occurs) > posts
            self.is_everyday |= is_there & (self._by_term(found["is_everyday"].eq(True)) > 0)

    def rarity(self, weights: Floats, label: str) -> Floats:
        """The logarithm of how much commoner each term is in the weighted posts than at large."""
        terms, expected = self._terms, 1e-6
        tokens = np.bincount(terms.languages.codes, weights * terms.lengths, len(self._found))
        for number, language in enumerate(terms.languages.categories):
            least = np.where(terms.is_phrase, table(language)[label].get(" ", 10 * RAREST), 0)
            listed = self._by_term(self._found[number][label].fillna(0))
            expected += tokens[number] * np.maximum(listed, least).clip(RAREST)
        return np.log((weights @ terms.counts + 1e-9) / expected)

    def leans(self, label: str) -> np.ndarray:
        """Whether each term is clearly commoner in such text than in the opposite, as "not" is."""
        sums = [
            self._by_term(sum(found[name].fillna(0) for found in self._found)) for name in LABELS
        ]
        return sums[LABELS.index(label)] > _LEANS * np.min(sums, 0)

    def _by_term(self, by_spelling: pd.Series) -> np.ndarray:
        return np.bincount(self._terms.spellings["term"], by_spelling, len(self._terms.names))
