"""Fits `NgramScorer`: TF-IDF of character n-grams, and a linear SVM for each class.

The maths is that of scikit-learn's `TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5),
binary=True)` and `LinearSVC()`.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import scipy.optimize
import scipy.sparse
import tensorflow as tf
from numpy.typing import NDArray

from senti_tf.datasets.records import GoldRows
from senti_tf.layers import ngram_scorer
from senti_tf.models.weights import Weights
from senti_tf.text import patterns, tokenizer

_MOST_NGRAMS = 200_000
_ROWS_AT_ONCE = 1_000


def _batches(texts: NDArray[Any]) -> Iterator[tf.Tensor]:
    for start in range(0, len(texts), _ROWS_AT_ONCE):
        batch = tf.constant(texts[start : start + _ROWS_AT_ONCE], tf.string)
        yield tokenizer.cut(batch, patterns.MAX_CHARACTERS)


def _holds(texts: NDArray[Any], keys: NDArray[Any]) -> scipy.sparse.csr_array:
    """1 where a text holds an n-gram: [texts, keys]."""
    parts = []
    for batch in _batches(texts):
        at = tuple(np.asarray(i, np.int32) for i in ngram_scorer.present(batch, tf.constant(keys)))
        ones = np.ones(len(at[0]), np.float32)
        parts.append(scipy.sparse.csr_array((ones, at), (len(batch), len(keys))))
    return scipy.sparse.vstack(parts)


def common_ngrams(texts: NDArray[Any], min_count: int = 1) -> NDArray[np.int64]:
    """The sorted hashes of those that at least so many texts hold. 0 keeps it from being empty."""
    found = [np.unique(ngram_scorer.ngrams(batch)[0]) for batch in _batches(texts)]
    keys = np.unique(np.concatenate([[0], *found]))
    counts = _holds(texts, keys).sum(axis=0)
    commonest = np.argsort(-counts, kind="stable")[:_MOST_NGRAMS]
    return np.union1d([0], keys[commonest[counts[commonest] >= min_count]])


def _features(holds: scipy.sparse.csr_array, idf: NDArray[Any]) -> scipy.sparse.csr_array:
    """Rows of length 1, and then a column of ones for the bias."""
    lengths = np.sqrt(np.maximum(holds @ idf**2, 1e-12))
    scaled = scipy.sparse.diags_array(1 / lengths) @ holds @ scipy.sparse.diags_array(idf)
    return scipy.sparse.hstack([scaled, np.ones((len(lengths), 1))], format="csr")


def _svm(x: scipy.sparse.csr_array, y: NDArray[Any], start: NDArray[Any]) -> NDArray[Any]:
    """The w with the least |w - start|² / 2 + Σ max(0, 1 - y x·w)², where y is 1 or -1."""
    within_margin = x

    def loss(w: NDArray[Any]) -> tuple[float, NDArray[Any]]:
        nonlocal within_margin
        slack = np.maximum(1 - y * (x @ w), 0)
        within_margin, moved = x[slack > 0], w - start
        gradient = moved - 2 * within_margin.T @ (y * slack)[slack > 0]
        return moved @ moved / 2 + slack @ slack, gradient

    def curvature(_: NDArray[Any], step: NDArray[Any]) -> NDArray[Any]:
        return step + 2 * (within_margin.T @ (within_margin @ step))

    return scipy.optimize.minimize(loss, start, method="Newton-CG", jac=True, hessp=curvature).x


def fit(rows: GoldRows, classes: int, keys: NDArray[Any], old: Weights | None = None) -> Weights:
    """With `old` weights for the same classes, it moves them no more than the rows require."""
    keys = np.union1d(keys, old["scorer__keys"]) if old else keys
    holds = _holds(rows.texts, keys)
    idf = 1 + np.log((1 + len(rows.texts)) / (1 + holds.sum(axis=0, dtype=np.float64)))
    start = np.zeros((len(keys) + 1, classes))
    if old:
        at = np.searchsorted(keys, old["scorer__keys"])
        idf[at], start[-1] = old["scorer__idf"], old["scorer__bias"]
        start[at] = old["scorer__kernel"] / idf[at, None]
    x = _features(holds, idf)
    w = np.stack([_svm(x, np.where(rows.gold == c, 1, -1), start[:, c]) for c in range(classes)], 1)
    fitted = {"idf": idf, "kernel": w[:-1] * idf[:, None], "bias": w[-1]}
    return {"scorer__keys": keys} | {f"scorer__{n}": fitted[n].astype(np.float32) for n in fitted}


def logits(fitted: Weights, texts: NDArray[Any]) -> NDArray[Any]:
    scorer = ngram_scorer.NgramScorer(*fitted["scorer__kernel"].shape)
    scorer.set_weights([fitted[f"scorer__{weight.name}"] for weight in scorer.weights])
    return np.concatenate([scorer(batch) for batch in _batches(texts)])


def cross_validated(
    fit_to: Callable[[GoldRows], Weights], rows: GoldRows, folds: NDArray[Any]
) -> NDArray[Any]:
    """Each row's logits, from weights that were fitted to the other folds."""
    answers = [
        logits(fit_to(GoldRows(*(part[folds != fold] for part in rows))), rows.texts[folds == fold])
        for fold in np.unique(folds)
    ]
    return np.concatenate(answers)[np.argsort(np.argsort(folds, kind="stable"))]
