"""The bundled model's word vectors, for telling which words are alike."""

import functools

import numpy as np
from numpy.typing import NDArray

from senti_tf.inference.manifest import find_model
from senti_tf.inference.session import Session
from senti_tf.text import vocabulary

_TABLE = "embedding/codes_1"  # the CNN's, in int8; a row's scale changes no direction
_COMMON_WORDS = 20_000


class WordVectors:
    """Unit vectors, whose dot product is their cosine. An unknown word's is all zeros."""

    def __init__(self, model: str) -> None:
        folder = find_model(model)
        words = vocabulary.Vocabulary.load(folder / "assets" / vocabulary.FILE_NAME)
        self._ids = words.ids()
        self._codes = Session(folder, threads=1).int8_table(_TABLE, len(words))
        # Training stretches the few directions that carry sentiment. Whitening undoes that.
        common = _unit(self._codes[:_COMMON_WORDS])
        variances, directions = np.linalg.eigh(np.cov(common.T))
        self._centre, self._whiten = common.mean(0), directions / np.sqrt(variances)

    def __contains__(self, word: str) -> bool:
        return word in self._ids

    def __getitem__(self, word: str) -> NDArray[np.float64]:
        if word not in self._ids:
            return np.zeros(len(self._centre))
        return _unit((_unit(self._codes[self._ids[word]]) - self._centre) @ self._whiten)

    def usual_frequency(self, word: str) -> float:
        """Its share of the words in text at large, by Zipf's law from its rank."""
        return 0.1 / (1 + self._ids.get(word, len(self._codes)))


@functools.cache
def bundled_vectors() -> WordVectors:
    return WordVectors("default")


def _unit(vectors: NDArray[np.number]) -> NDArray[np.float64]:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
