"""A batch of texts as tokens, in the form that the steps of reading hand on."""

from typing import NamedTuple

import tensorflow as tf

from senti_tf.text import packing, tokenizer

# How a token stands to the one before it. A hashtag's words and a compound's parts are JOINED, as
# are the pieces of a script without spaces. A later piece of an ordinary word CONTINUES it.
APART, JOINED, CONTINUES = range(3)


class Spellings(NamedTuple):
    """Each token as it was written. Strings are slow to copy, so this only points at them."""

    index: tf.Tensor  # int32 [tokens], into `chunks` and then `others`
    chunks: tf.Tensor  # string; `index` names only those that are all ASCII letters
    others: tf.Tensor  # string

    @staticmethod
    def empty() -> "Spellings":
        return Spellings(tf.zeros([0], tf.int32), *[tf.zeros([0], tf.string)] * 2)

    def spliced(self, new: tf.Tensor, index: tf.Tensor) -> "Spellings":
        """`index` is into these tokens and then the `new` strings, as `packing.splice` gives it."""
        first = tf.size(self.chunks) + tf.size(self.others)
        places = tf.concat([self.index, first + tf.range(tf.size(new))], 0)
        others = tf.concat([self.others, new], 0)
        return Spellings(packing.gather_scalars(places, index), self.chunks, others)

    def first_bytes(self) -> tf.Tensor:
        """uint8 [tokens]"""
        firsts = [tokenizer.first_bytes(strings) for strings in (self.chunks, self.others)]
        return packing.gather_scalars(tf.concat(firsts, 0), self.index)

    def distinct(self, at: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """`tf.unique` of the spellings `at`, [tokens, 1]. Most repeats go quickly, as ints."""
        places, which = tf.unique(tf.gather_nd(self.index, at))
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
