"""A batch of texts as tokens, in the form that the steps of reading hand on."""

from typing import NamedTuple

import tensorflow as tf

from senti_tf.text import packing

# How a token stands to the one before it. A hashtag's words and a compound's parts are JOINED, as
# are the pieces of a script without spaces. A later piece of an ordinary word CONTINUES it.
APART, JOINED, CONTINUES = range(3)


class Spellings(NamedTuple):
    """Each token as it was written. Strings are slow to copy, so this only points at them."""

    index: tf.Tensor  # int32 [tokens], into `chunks` and then `others`
    chunks: tf.Tensor  # string; `index` names only those that are all ASCII letters
    others: tf.Tensor  # string

    def distinct(self, tokens: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """`tf.unique` of these tokens' spellings. Most repeats go as integers, which is quick."""
        places, which = tf.unique(packing.gather_scalars(self.index, tokens))
        count = tf.size(self.chunks)
        plain, others = tf.where(places < count), tf.where(places >= count)
        spelled = [
            tf.gather(self.chunks, tf.gather_nd(places, plain)),
            tf.gather(self.others, tf.gather_nd(places, others) - count),
        ]
        words, numbers = tf.unique(tf.concat(spelled, 0))
        numbers = tf.tensor_scatter_nd_update(places, tf.concat([plain, others], 0), numbers)
        return words, packing.gather_scalars(numbers, which)


class Tokens(NamedTuple):
    """A packed batch."""

    ids: tf.Tensor  # int32 [tokens]
    known: tf.Tensor  # bool [tokens]
    joins: tf.Tensor  # int32 [tokens]
    spellings: Spellings  # a word's first piece has all of its spelling, and the later ones ""
    rows: tf.Tensor  # int32 [tokens]
    lengths: tf.Tensor  # int32 [batch]
    languages: tf.Tensor  # int32 [batch], into `language.names()`
