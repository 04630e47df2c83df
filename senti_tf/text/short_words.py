"""The shortcut that most chunks take: a short, common word is looked up as one integer.

No pattern splits a run of ASCII letters, so the tokenizer would come to the same id.
"""

import tensorflow as tf

from senti_tf.text import packing
from senti_tf.text.vocabulary import MISSING, Vocabulary

_BYTES = 8
_WORDS = 20_000  # rarer ones would add more to the saved graph than they save


def _masks(fold_case: bool) -> list[int]:
    """The bits to set in a chunk of each length; the last is for any that is too long.

    Bit 5 makes a letter lower-case and no other byte a letter. Set on one side of the chunk's end
    and not the other, it also keeps a final NUL apart from the padding.
    """
    inside, beyond = (b"\x20", b"\0") if fold_case else (b"\0", b"\x20")
    masks = ((inside * length).ljust(_BYTES, beyond) for length in range(_BYTES + 1))
    return [*(int.from_bytes(mask, "little") for mask in masks), -1]


def as_integers(chunks: tf.Tensor, fold_case: bool) -> tf.Tensor:
    """int64 [chunks]"""
    packed = tf.reshape(tf.io.decode_raw(chunks, tf.int64, fixed_length=_BYTES), [-1])
    lengths = tf.minimum(tf.strings.length(chunks), _BYTES + 1)
    return packed | packing.gather_scalars(tf.constant(_masks(fold_case), tf.int64), lengths)


def table(vocabulary: Vocabulary, fold_case: bool) -> tf.lookup.StaticHashTable:
    """From `as_integers` to int32 ids."""
    ids = vocabulary.ids()
    short = [word for word in ids if word.isascii() and word.isalpha() and len(word) <= _BYTES]
    if fold_case:
        short = [word for word in short if word.islower()]
    words = sorted(short, key=ids.__getitem__)[:_WORDS]
    keys = as_integers(tf.constant(words), fold_case)
    values = tf.constant([ids[word] for word in words], tf.int32)
    return tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(keys, values), MISSING)
