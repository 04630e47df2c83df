"""Word vectors through gensim: read from a file, fetched by name, learnt or shortened."""

import contextlib
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import smart_open
from gensim.models import KeyedVectors, Word2Vec
from numpy.typing import NDArray

from senti_tf.errors import UserError

# The spread of U[-0.25, 0.25], which the paper chose to match its pretrained vectors.
PAPER_STD = 0.25 / np.sqrt(3)
_PCA_SAMPLE = 30_000


def locate(file_or_name: str | Path) -> Path:
    """A file as it is; anything else without a dot or a slash is a gensim-data name."""
    path = Path(file_or_name).expanduser()
    if path.is_file():
        return path
    if path.suffix or len(path.parts) > 1:
        raise UserError(f"{path}: no such file of word vectors. Check the path in --embeddings.")
    import gensim.downloader

    try:
        with contextlib.redirect_stdout(sys.stderr):  # gensim prints its progress
            return Path(gensim.downloader.load(str(file_or_name), return_path=True))
    except (ValueError, OSError) as error:
        raise UserError(
            f'"{file_or_name}" is not a file, and gensim-data did not provide it ({error}). Give '
            "--embeddings a word2vec or GloVe file, or a name such as word2vec-google-news-300."
        ) from error


def load(path: Path, limit: int) -> KeyedVectors:
    """Reads word2vec binary, word2vec text or GloVe text, each perhaps compressed."""
    try:
        with smart_open.open(path, "rb") as file:
            first, second = file.readline(1 << 16).split(), file.readline(1 << 16).split()
        has_header = len(first) == 2 and all(field.isdigit() for field in first)
        is_text = not has_header or (
            len(second) == int(first[1]) + 1 and all(field.isascii() for field in second[1:])
        )
        vectors = KeyedVectors.load_word2vec_format(
            path,
            binary=not is_text,
            no_header=not has_header,
            limit=limit,
            unicode_errors="replace",
        )
        if not vectors.vectors.size or not np.isfinite(vectors.vectors.sum()):
            raise ValueError("it has no vectors, or some that are not finite")
    except (ValueError, EOFError, TypeError, OSError) as error:
        raise UserError(
            f"{path} cannot be read as word vectors ({error}). Give a complete word2vec binary, "
            "word2vec text or GloVe text file."
        ) from error
    return vectors


def learn(sentences: Iterable[list[str]], dim: int, seed: int) -> KeyedVectors:
    """`sentences` is read several times. One worker keeps the result repeatable."""
    model = Word2Vec(vector_size=dim, min_count=1, seed=seed, workers=1)
    model.build_vocab(sentences)
    if not len(model.wv):
        raise UserError("The training texts hold no words. Check --text_column.")
    model.train(sentences, total_examples=model.corpus_count, epochs=model.epochs)
    # On little text the vectors stay tiny and all point one way, which a network learns from badly.
    table = model.wv.vectors - model.wv.vectors.mean(axis=0)
    table /= np.maximum(table.std(axis=1, keepdims=True), 1e-12)
    model.wv.vectors = (table * PAPER_STD).astype(np.float32)
    return model.wv


def principal_components(table: NDArray[Any], size: int) -> NDArray[Any]:
    """Fitted on the first rows, which are the common words. A row of zeros stays one."""
    if size == table.shape[1]:
        return table.copy()
    has_vector = np.asarray(table.any(axis=1))
    sample = table[np.flatnonzero(has_vector)[:_PCA_SAMPLE]]
    _, axes = np.linalg.eigh(np.atleast_2d(np.cov(sample, rowvar=False, bias=True)))
    projection = axes[:, ::-1][:, :size].astype(np.float32)
    return (table - sample.mean(axis=0)) @ projection * has_vector[:, None]
