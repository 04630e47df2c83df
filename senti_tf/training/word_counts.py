"""Counts the words that a model may learn. Models get shared, so no secret is among them."""

import collections
import html
import re
from collections.abc import Iterable

import numpy as np
import tensorflow as tf

from senti_tf.datasets.sampling import repeat_key
from senti_tf.text import patterns, tokenizer

_SECRET = re.compile(
    r"""
    \d{3} | (?:\d\D*){5}         # a card or phone number, or one group of its digits
    | ^(?=.*\d).{7}              # an id, a postcode or a key
    | \w@\w | [^\W_]{2}_+[^\W_]  # an e-mail address, or a handle without its sign
    | (?:[a-z][A-Z]{2}.*){2}     # a key made of letters
    | .{32}
    """,
    re.VERBOSE,
)
# Respelling reads these well from their parts, so they need to be frequent to get their own row.
RESPELLABLE = re.compile(r"^#.|\w-\w|(.)\1\1")
_RESPELLABLE_WEIGHT = 0.1
_ESCAPED_EMOJI = re.compile(f"{patterns.ESCAPED_EMOJI}({patterns.EMOJI_NUMBER})")


def count_words(batches: Iterable[tf.Tensor], modern_text: bool) -> dict[str, float]:
    """For each vocabulary key, the number of different texts that hold it."""
    seen: set[int] = set()
    counts: dict[str, float] = collections.defaultdict(float)
    for texts in batches:
        tokens = tokenizer.tokenize(texts)
        spellings, which = tf.unique(tokens.values)
        keys = tokenizer.vocabulary_keys(spellings, modern_text).numpy()
        words = [
            _weighted_word(key.decode(), spelling.decode(), modern_text)
            for key, spelling in zip(keys, spellings.numpy(), strict=True)
        ]
        ends = np.cumsum(tokens.counts(texts))
        for text, indices in zip(texts.numpy(), np.split(which.numpy(), ends), strict=False):
            if (fingerprint := hash(repeat_key(text.decode()))) not in seen:
                seen.add(fingerprint)
                for word, weight in dict(words[index] for index in indices).items():
                    counts[word] += weight
    return {word: count for word, count in counts.items() if count}


def _weighted_word(key: str, spelling: str, modern_text: bool) -> tuple[str, float]:
    if escaped := _ESCAPED_EMOJI.fullmatch(key):
        return html.unescape(f"&#{escaped[1]};"), 1
    if _SECRET.search(key if spelling.startswith("@") else spelling):
        return spelling, 0
    return key, _RESPELLABLE_WEIGHT if modern_text and RESPELLABLE.search(spelling) else 1
