"""Chooses the word pieces for other languages, and writes their vectors from an encoder's table."""

import collections
import itertools
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import regex
import tensorflow as tf
from gensim.models import KeyedVectors
from numpy.typing import NDArray

from senti_tf.atomic import atomic_output
from senti_tf.datasets.vectors import principal_components
from senti_tf.text import language, pieces
from senti_tf.text.styles import MODERN
from senti_tf.text.vocabulary import CONTINUATION, RESERVED, WORD_START, Vocabulary
from senti_tf.text.word_lookup import WordLookup

_PIECES, _DIMENSIONS = 60_000, 192
_LISTED_WORDS, _TEXTS_A_CALL = 30_000, 10_000
_WEIGHT_OF_ENGLISH = 0.3  # other languages borrow its words
_LETTERS = regex.compile(r"[\p{L}\p{M}]+").fullmatch


def _all_pieces(encoder: str) -> tuple[list[str], NDArray[Any]]:
    """In this package's spelling. Pieces that differ only in case share their mean vector."""
    import transformers

    table = transformers.AutoModel.from_pretrained(encoder).get_input_embeddings().weight
    rows = collections.defaultdict(list)
    ids = transformers.AutoTokenizer.from_pretrained(encoder).get_vocab()
    for piece in sorted(ids, key=ids.__getitem__):
        letters = piece.removeprefix("▁").replace("İ", "i").lower()
        mark = WORD_START if piece.startswith("▁") else CONTINUATION
        if _LETTERS(letters):
            rows[letters if pieces.IS_UNSPACED(letters) else mark + letters].append(ids[piece])
    vectors = table.detach().numpy()
    return list(rows), np.stack([vectors[own].mean(axis=0) for own in rows.values()])


def _weighted_texts(
    texts: Mapping[str, Sequence[str]],
) -> Iterator[tuple[Sequence[str], NDArray[Any]]]:
    """Each language's corpora, and its word list for what small corpora lack."""
    import wordfreq

    for own in texts.values():
        yield own, np.ones(len(own))
    for code in [*texts, "en"]:
        listed = dict(itertools.islice(wordfreq.get_frequency_dict(code).items(), _LISTED_WORDS))
        yield list(listed), np.array(list(listed.values()))


def write(encoder: str, texts: Mapping[str, Sequence[str]], path: Path) -> None:
    """`texts` are by language. Each language has an equal say in which pieces are kept."""
    keys, vectors = _all_pieces(encoder)
    lookup = WordLookup(Vocabulary([*RESERVED, *keys], {}), MODERN, ["en"])
    shares = []
    for own, weights in _weighted_texts(texts):
        uses = np.zeros(len(RESERVED) + len(keys))
        for start in range(0, len(own), _TEXTS_A_CALL):
            part = tf.constant(own[start : start + _TEXTS_A_CALL])
            tokens = lookup(part, tf.fill(tf.shape(part), language.UNTOLD))
            np.add.at(uses, tokens.ids.numpy(), weights[start + tokens.rows.numpy()])
        shares.append(uses[len(RESERVED) :] / uses.sum())
    shares[-1] *= _WEIGHT_OF_ENGLISH
    kept = np.argsort(-np.sum(shares, axis=0), kind="stable")[:_PIECES]

    chosen = KeyedVectors(_DIMENSIONS)
    chosen.add_vectors([keys[at] for at in kept], principal_components(vectors[kept], _DIMENSIONS))
    with atomic_output(path) as unfinished:
        chosen.save_word2vec_format(str(unfinished), binary=True)
