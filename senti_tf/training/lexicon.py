"""Chooses the vocabulary, and the vectors that its words start from."""

import collections
import dataclasses
import itertools
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import tensorflow as tf
from gensim.models import KeyedVectors
from numpy.typing import NDArray

from senti_tf.config import Config
from senti_tf.datasets.vectors import principal_components
from senti_tf.text import identities, patterns, pieces, respelling
from senti_tf.text.encoder import topic_key
from senti_tf.text.styles import Style
from senti_tf.text.vocabulary import RESERVED, UNKNOWN_ID, Vocabulary
from senti_tf.training.word_counts import RESPELLABLE

Counts = Mapping[str, float]

_MIN_MACHINE_COUNT = 5
_NAME_SIMILARITY = 0.48


def _strings(tensor: tf.Tensor) -> list[str]:
    return [value.decode() for value in tensor.numpy()]


def vector_rows(vectors: KeyedVectors, style: Style) -> dict[str, int]:
    """Each key's row. Where case is folded, the most frequent casing wins."""
    rows: dict[str, int] = {}
    for word, row in vectors.key_to_index.items():
        rows.setdefault(word.lower() if style.folds_case else word, row)
    return rows


def _frequent_pretrained(rows: Mapping[str, int], config: Config) -> list[str]:
    """Frequent pretrained words that the tokenizer can produce."""
    words = list(itertools.islice(rows, config.pretrained_words))
    if (style := Style.of(config)).respells:
        words = [word for word in words if word.isalpha() and not RESPELLABLE.search(word)]
    whole = set(_strings(style.keys(style.tokenize(tf.constant(words, tf.string)).values)))
    return [word for word in words if word in whole]


def _names_among(words: Sequence[str], vectors: KeyedVectors, rows: Mapping[str, int]) -> list[str]:
    """Words that are usually capitalised and lie near the listed names."""
    proper = [word for word in words if word in rows and vectors.index_to_key[rows[word]].istitle()]
    seeds = [name.title() for name in identities.NAMES if name.title() in vectors]
    if not proper or len(seeds) < 2:
        return []
    seed_vectors = np.stack([vectors.get_vector(name, norm=True) for name in seeds])
    candidates = np.stack([vectors.get_vector(rows[word], norm=True) for word in proper])
    second_nearest = np.sort(candidates @ seed_vectors.T, axis=1)[:, -2]
    return list(itertools.compress(proper, second_nearest > _NAME_SIMILARITY))


def _escaped_spellings(word: str) -> list[str]:
    """What the tokenizer makes of an emoji's HTML entities."""
    numbers = [f"{ord(word)}", f"x{ord(word):x}", f"x{ord(word):X}"] if len(word) == 1 else []
    return [patterns.ESCAPED_EMOJI + n for n in numbers if re.fullmatch(patterns.EMOJI_NUMBER, n)]


def _with_fallbacks(vocabulary: Vocabulary, style: Style, rows: Mapping[str, int]) -> Vocabulary:
    """Adds the keys that the encoder tries second. Each leads to its most frequent word."""
    ids, aliases = vocabulary.ids(), dict(vocabulary.aliases)
    words = [word for word in ids if " " not in word and not pieces.spelling(word)]
    aliases |= {key: ids[word] for word in words for key in _escaped_spellings(word)}
    if style.respells:
        squeezed = _strings(respelling.squeezed_keys(tf.constant(words)))
        for word, key in zip(words, squeezed, strict=True):
            aliases.setdefault(key, ids[word])
    else:
        for word in sorted(words, key=lambda word: not word.islower()):
            if word in rows:
                aliases.setdefault(topic_key(word.lower()), ids[word])
    return dataclasses.replace(vocabulary, aliases=aliases)


def corpus_words(
    gold: Counts, machine: Counts, rows: Mapping[str, int], config: Config
) -> list[str]:
    """The most frequent first. Ties are alphabetical, since the order of a text would show."""
    total = collections.Counter(gold) + collections.Counter(machine)
    wanted = [
        word
        for word, count in sorted(total.items(), key=lambda item: (-item[1], item[0]))
        if gold.get(word, 0) >= config.min_count
        or count >= (1 if word in rows else _MIN_MACHINE_COUNT)
    ]
    # Gold words are the last to be left out.
    kept = set(sorted(wanted, key=lambda word: word not in gold)[: config.corpus_words])
    return [word for word in wanted if word in kept]


def build_vocabulary(
    gold: Counts, machine: Counts, vectors: KeyedVectors, rows: Mapping[str, int], config: Config
) -> Vocabulary:
    words = [*corpus_words(gold, machine, rows, config), *_frequent_pretrained(rows, config)]
    stands_for: dict[str, str] = {}
    if config.tie_identities:
        names = [*identities.NAMES, *_names_among(words, vectors, rows)]
        stands_for = dict.fromkeys(names, RESERVED[UNKNOWN_ID])
        stands_for |= {word: group[0] for group in identities.GROUPS for word in group}
    words = list(dict.fromkeys([*RESERVED, *(stands_for.get(w, w) for w in [*words, *stands_for])]))
    ids = Vocabulary(words, {}).ids()
    aliases = {word: ids[shared] for word, shared in stands_for.items() if word not in ids}
    return _with_fallbacks(Vocabulary(words, aliases), Style.of(config), rows)


def extend_vocabulary(base: Vocabulary, words: Iterable[str], style: Style) -> Vocabulary:
    """Appends those of the words that a trained model lacks. Its own ids do not move."""
    known = base.ids()
    new = [word for word in dict.fromkeys(words) if word not in known]
    return _with_fallbacks(dataclasses.replace(base, words=base.words + new), style, {})


def starting_vectors(
    pretrained: NDArray[Any], dim: int, topic_dim: int, seed: int
) -> tuple[NDArray[Any], NDArray[Any]]:
    """The embedding's first value and the frozen topic table.

    `pretrained` has a row for each word, zeros where there is no vector. Those words are drawn
    from a uniform distribution of the same variance.
    """
    has_vector = np.asarray(pretrained.any(axis=1))

    table = principal_components(pretrained, dim)
    limit = np.sqrt(3) * table[has_vector].std()
    draws = np.random.default_rng(seed).uniform(-limit, limit, table[~has_vector].shape)
    table[~has_vector] = draws
    return table, principal_components(pretrained, topic_dim).astype(np.float16)
