"""The tweet tokenizer. Training and the exported graph both run these ops."""

from collections.abc import Callable
from typing import NamedTuple

import tensorflow as tf

from senti_tf.text import packing, patterns


class Tokens(NamedTuple):
    """A packed batch. Each spelling is stored once, so that work on strings is done once."""

    spellings: tf.Tensor  # string [distinct]
    index: tf.Tensor  # int32 [tokens], into `spellings`
    lengths: tf.Tensor  # int32 [batch]


def cut(texts: tf.Tensor, characters: int) -> tf.Tensor:
    # Cutting bytes first bounds invalid UTF-8 too, where one "character" may be of any length.
    return tf.strings.substr(
        tf.strings.substr(texts, 0, 4 * characters), 0, characters, "UTF8_CHAR"
    )


def rewrite_unless(
    plain: str, rewrite: Callable[[tf.Tensor], tf.Tensor], strings: tf.Tensor
) -> tf.Tensor:
    """Spares a slow rewrite the strings, most of them, that the pattern `plain` matches."""
    odd = packing.true_at(~tf.strings.regex_full_match(strings, plain))
    return packing.replace_at(strings, odd, rewrite(tf.gather(strings, odd)))


def normalize(texts: tf.Tensor) -> tf.Tensor:
    """Resolves HTML entities, curly quotes, emoji modifiers and odd spaces."""

    def rewrite(odd: tf.Tensor) -> tf.Tensor:
        for pattern, replacement in patterns.REWRITES:
            odd = tf.strings.regex_replace(odd, pattern, replacement)
        return odd

    return rewrite_unless(patterns.PLAIN_ROW, rewrite, texts)


def split_on_spaces(texts: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """Returns the pieces, string [pieces], and their number in each text, int32 [batch]."""
    split = tf.raw_ops.StringSplitV2(input=texts, sep="")
    rows = split.indices[:, 0]
    lengths = tf.math.unsorted_segment_sum(tf.ones_like(rows, tf.int32), rows, tf.size(texts))
    return split.values, lengths


def tokenize(texts: tf.Tensor) -> Tokens:
    """Splits string [batch]. URLs become `url`; @mentions stay until `mask_mentions`."""
    texts = tf.strings.regex_replace(normalize(texts), patterns.URL, " url ")
    pieces, lengths = split_on_spaces(tf.strings.regex_replace(texts, patterns.SET_APART, r" \0 "))
    spellings, index = tf.unique(pieces)
    return Tokens(spellings, index, lengths)


def first_bytes(strings: tf.Tensor) -> tf.Tensor:
    """int32 [strings]; 0 for an empty one."""
    return tf.cast(tf.reshape(tf.io.decode_raw(strings, tf.uint8, fixed_length=1), [-1]), tf.int32)


def has_sigil(spellings: tf.Tensor, sigil: str) -> tf.Tensor:
    """Which spellings are @mentions or #hashtags, as opposed to the bare sign."""
    return tf.equal(first_bytes(spellings), ord(sigil)) & (tf.strings.length(spellings) > 1)


def mask_mentions(spellings: tf.Tensor) -> tf.Tensor:
    return tf.where(has_sigil(spellings, "@"), "author", spellings)


def vocabulary_keys(spellings: tf.Tensor, modern_text: bool) -> tf.Tensor:
    """The form in which a vocabulary lists each spelling."""
    keys = mask_mentions(spellings)
    if not modern_text:
        return keys
    start = tf.cast(has_sigil(spellings, "#"), tf.int32)
    return tf.strings.lower(tf.strings.substr(keys, start, tf.fill(tf.shape(start), -1)))
