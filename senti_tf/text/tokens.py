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

    def at(self, tokens: tf.Tensor) -> tf.Tensor:
        index, count = packing.gather_scalars(self.index, tokens), tf.size(self.chunks)
        is_other = tf.where(index >= count)
        others = tf.gather(self.others, tf.gather_nd(index, is_other) - count)
        spelled = tf.gather(self.chunks, tf.minimum(index, count - 1))
        return tf.tensor_scatter_nd_update(spelled, is_other, others)


class Tokens(NamedTuple):
    """A packed batch."""

    ids: tf.Tensor  # int32 [tokens]
    known: tf.Tensor  # bool [tokens]
    joins: tf.Tensor  # int32 [tokens]
    spellings: Spellings  # a word's first piece has all of its spelling, and the later ones ""
    rows: tf.Tensor  # int32 [tokens]
    lengths: tf.Tensor  # int32 [batch]
    languages: tf.Tensor  # int32 [batch], into `language.names()`
