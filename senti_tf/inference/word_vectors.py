"""A model's word vectors, for telling which words are alike."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from senti_tf.inference.predictor import Predictor
from senti_tf.text import vocabulary

_COMMON_WORDS = 20_000


class WordVectors:
    def __init__(self, model: Predictor) -> None:
        words = vocabulary.Vocabulary.load(model.path / "assets" / vocabulary.FILE_NAME)
        self._ids, table = words.ids(), model.word_table()
        self._table = np.zeros((len(words), 1)) if table is None else table
        starts = (n for n, word in enumerate(words.words) if word.startswith(vocabulary.WORD_START))
        self._first_piece = next(starts, 0) if words.has_pieces else 0

    def ids(self, words: Sequence[str], language: str) -> NDArray[np.intp]:
        """Of lower-case words. A word that the model has no single row for gets 0."""
        if language == "en" or not self._first_piece:
            return np.array([self._ids.get(word, 0) for word in words], np.intp)
        # A word of a script without spaces has no mark.
        whole = (self._ids.get(vocabulary.WORD_START + w, self._ids.get(w, 0)) for w in words)
        return np.array([at * (at >= self._first_piece) for at in whole], np.intp)

    def vectors(self, words: Sequence[str], language: str) -> NDArray[np.float64]:
        """Unit vectors, whose dot product is their cosine. An unknown word's is all zeros."""
        first, ids = 0 if language == "en" else self._first_piece, self.ids(words, language)
        # Training stretches the few directions that carry sentiment. Whitening undoes that.
        common = _unit(self._table[first : first + _COMMON_WORDS])
        variances, directions = np.linalg.eigh(np.atleast_2d(np.cov(common.T)))
        whiten = directions / np.sqrt(np.maximum(variances, 1e-9))
        return _unit((_unit(self._table[ids]) - common.mean(0)) @ whiten) * (ids > 0)[:, None]


def _unit(vectors: NDArray[Any]) -> NDArray[np.float64]:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
