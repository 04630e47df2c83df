"""New texts from old ones, by swapping words for their neighbours among the word vectors.

A neighbour may mean the opposite, so the teacher labels each result afresh. A student then meets
rare words in the kind of sentence that it will be asked about.
"""

import random
import re

import numpy as np
from gensim.models import KeyedVectors

_WORD = re.compile(r"(?<![\w@#/.&'’])[A-Za-z]{3,}(?![\w/'’]|://)")
_COMMON_WORDS = 200  # these carry the grammar, so they stay
_NEIGHBOURS = 40
_SWAP_SHARE = 0.4
_WORDS_PER_PRODUCT = 1_000


class Reworder:
    def __init__(self, vectors: KeyedVectors, seed: int) -> None:
        self._chance = random.Random(seed)
        rare = vectors.index_to_key[_COMMON_WORDS:]
        self._words = [word for word in rare if _WORD.fullmatch(word)]
        self._rows = {word: row for row, word in enumerate(self._words)}
        unit = vectors[self._words]
        unit /= np.linalg.norm(unit, axis=1, keepdims=True)
        self._nearest = np.concatenate(
            [
                np.argpartition(-part @ unit.T, _NEIGHBOURS, axis=1)[:, :_NEIGHBOURS].copy()
                for part in np.split(unit, range(_WORDS_PER_PRODUCT, len(unit), _WORDS_PER_PRODUCT))
            ]
        )

    def __call__(self, text: str, topic: str) -> tuple[str, str]:
        """A word that is swapped in the text is swapped in the topic too."""
        swaps = {
            word.lower(): self._words[self._chance.choice(self._nearest[self._rows[word]])]
            for word in _WORD.findall(text)
            if word in self._rows and self._chance.random() < _SWAP_SHARE
        }

        def swap(word: re.Match[str]) -> str:
            return swaps.get(word[0].lower(), word[0])

        return _WORD.sub(swap, text), _WORD.sub(swap, topic)
