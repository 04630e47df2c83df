"""The string ops that the tokenizer is made of. `styles` puts them together."""

from collections.abc import Callable
from typing import NamedTuple

import tensorflow as tf

from senti_tf.text import packing, patterns


class Pieces(NamedTuple):
    """What a vector of strings was split into, end to end."""

    values: tf.Tensor  # string [pieces]
    rows: tf.Tensor  # int64 [pieces], the string that each came from

    def counts(self, strings: tf.Tensor) -> tf.Tensor:
        """int32 [strings]"""
        return packing.count_by_row(tf.ones_like(self.rows, tf.int32), self.rows, strings)


def cut(texts: tf.Tensor, characters: int) -> tf.Tensor:
    def by_characters() -> tf.Tensor:
        # Cutting bytes first bounds invalid UTF-8 too, where one "character" may be of any length.
        bounded = tf.strings.substr(texts, 0, 4 * characters)
        return tf.strings.substr(bounded, 0, characters, "UTF8_CHAR")

    is_long = tf.reduce_max(tf.strings.length(texts), 0) > characters
    return packing.cond_as_loop(is_long, by_characters, texts)


def rewrite_where(
    needed: tf.Tensor, rewrite: Callable[[tf.Tensor], tf.Tensor], strings: tf.Tensor
) -> tf.Tensor:
    """Runs a slow rewrite on those strings alone that need it."""
    at = tf.where(needed)
    return tf.tensor_scatter_nd_update(strings, at, rewrite(tf.gather_nd(strings, at)))


def rewrite_as_one(rewrite: Callable[[tf.Tensor], tf.Tensor], strings: tf.Tensor) -> tf.Tensor:
    """For strings with no space. RE2 takes as long to start on a string as to read a tweet."""
    joined = rewrite(tf.strings.reduce_join(strings, 0, keepdims=True, separator=" "))
    # The added space keeps a lone empty string, which the split would drop.
    parts = tf.raw_ops.StringSplit(input=joined + " ", delimiter=" ", skip_empty=False).values
    return tf.slice(parts, [0], tf.shape(strings))


def normalize(texts: tf.Tensor) -> tf.Tensor:
    """Resolves HTML entities, curly quotes, emoji modifiers and odd spaces."""
    for pattern, replacement in patterns.REWRITES:
        texts = tf.strings.regex_replace(texts, pattern, replacement)
    return texts


def split(strings: tf.Tensor, at: str) -> Pieces:
    """Splits at any of the bytes in `at`, and drops empty pieces."""
    sparse = tf.raw_ops.StringSplit(input=strings, delimiter=at)
    return Pieces(sparse.values, sparse.indices[:, 0])


def split_into_chunks(texts: tf.Tensor) -> Pieces:
    """No pattern reaches across a space, so what lies between two can be read by itself."""
    return split(texts, " ")


def first_bytes(strings: tf.Tensor) -> tf.Tensor:
    """uint8 [strings]; 0 for an empty one."""
    return tf.reshape(tf.io.decode_raw(strings, tf.uint8, fixed_length=1), [-1])


def has_sigil(tokens: tf.Tensor, sigil: str) -> tf.Tensor:
    """Which tokens are @mentions or #hashtags, as opposed to the bare sign."""
    return tf.equal(first_bytes(tokens), ord(sigil)) & (tf.strings.length(tokens) > 1)


def lower(words: tf.Tensor) -> tf.Tensor:
    """In any script, for strings with no space. Turkish İ becomes a plain i."""

    def all_at_once(joined: tf.Tensor) -> tf.Tensor:
        return tf.strings.lower(tf.strings.regex_replace(joined, "İ", "i"), "utf-8")

    return rewrite_as_one(all_at_once, words)


def is_unspaced(tokens: tf.Tensor) -> tf.Tensor:
    return tf.strings.regex_full_match(tokens, f"[{patterns.UNSPACED}]+")


def is_spaced_word(tokens: tf.Tensor) -> tf.Tensor:
    return tf.strings.regex_full_match(tokens, rf"(?:[^\PL{patterns.UNSPACED}]|\pM)+")


def fence_unspaced(strings: tf.Tensor) -> tf.Tensor:
    """Puts tabs around each character of a script without spaces."""
    return tf.strings.regex_replace(strings, f"[{patterns.UNSPACED}]", "\t\\0\t")
