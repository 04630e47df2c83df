"""Cuts words into the vocabulary's pieces, by greedy longest match (Wu and others, 2016).

All words advance together, one piece a step. A piece is looked up as one integer, a weighted sum
of its code points, so a step is a few vector ops and makes no string.
"""

from typing import Any, NamedTuple

import numpy as np
import regex
import tensorflow as tf

from senti_tf.text import packing, patterns
from senti_tf.text.vocabulary import CONTINUATION, MISSING, UNKNOWN_ID, WORD_START, Vocabulary

LONGEST, LONGEST_UNSPACED = 10, 5  # characters; a longer piece is only ever a whole word
_MOST_STEPS = 64  # a longer word is cut in stretches of this many characters, side by side
_ID_BITS = 24  # a match has its size above these, so the longest piece is the largest number
_WEIGHTS = np.random.RandomState(0).randint(2**37, 2**38, LONGEST, np.int64)
IS_UNSPACED = regex.compile(f"[{patterns.UNSPACED}]+").fullmatch


class Cut(NamedTuple):
    ids: tf.Tensor  # int32 [pieces]
    counts: tf.Tensor  # int32 [words]
    spellings: tf.Tensor  # string [pieces]


def spelling(key: str) -> str:
    """What a key stands for in a line of words that each begin with `WORD_START`; else ""."""
    is_piece = key.startswith((WORD_START, CONTINUATION)) or IS_UNSPACED(key)
    return key.removeprefix(CONTINUATION) if is_piece and len(key) > (key == WORD_START) else ""


class PieceCutter(tf.Module):
    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        matches = {0: UNKNOWN_ID}  # a table may not be empty
        for key, piece_id in vocabulary.ids().items():
            if 0 < len(spelled := spelling(key)) <= LONGEST:
                number = int(_WEIGHTS[: len(spelled)] @ list(map(ord, spelled)))
                matches[number] = len(spelled) << _ID_BITS | piece_id
        entries = tf.constant(list(matches), tf.int64), tf.constant(list(matches.values()))
        self.table = tf.lookup.StaticHashTable(
            tf.lookup.KeyValueTensorInitializer(*entries), UNKNOWN_ID
        )

    def __call__(self, words: tf.Tensor, unspaced: bool) -> Cut:
        """Takes lower-case words, or else runs of a script without spaces.

        A letter that no piece begins with is unknown, and in a word so is all that follows it.
        """
        line = tf.strings.reduce_join(WORD_START + words, 0, keepdims=True)
        characters = tf.raw_ops.UnicodeDecode(input=line, input_encoding="UTF-8").char_values
        is_mark = tf.equal(characters, ord(WORD_START))
        marks = packing.indices_where(is_mark)
        numbers = tf.cumsum(tf.cast(is_mark, tf.int32))  # of each character's word, from 1
        bounds = tf.concat([marks, tf.shape(characters)], 0)
        stretches = packing.ranges(marks + int(unspaced), bounds[1:], _MOST_STEPS)
        ends = tf.minimum(tf.gather(bounds, tf.gather(numbers, stretches)), stretches + _MOST_STEPS)
        matches = self._longest_matches(characters, stretches, ends, unspaced)

        starts = tf.where(matches >= 0)
        owners = tf.gather_nd(numbers, starts) - 1
        counts = packing.count_by_row(tf.ones_like(owners), owners, words)
        if unspaced:
            letters = tf.gather_nd(characters, tf.where(~is_mark))
            splits = packing.indices_where(matches >= 0) - owners - 1
            spellings = tf.raw_ops.UnicodeEncode(
                input_values=letters,
                input_splits=tf.concat([splits, tf.shape(letters)], 0),
                output_encoding="UTF-8",
            )
        else:
            spellings = tf.fill(tf.shape(owners), "")
        return Cut(tf.gather_nd(matches, starts) & (2**_ID_BITS - 1), counts, spellings)

    def _longest_matches(
        self, characters: tf.Tensor, starts: tf.Tensor, ends: tf.Tensor, unspaced: bool
    ) -> tf.Tensor:
        """For each character, the size and id of the piece that starts there, or MISSING."""
        width = LONGEST_UNSPACED if unspaced else LONGEST
        padded = tf.pad(tf.cast(characters, tf.int64), [[0, width]])
        offsets = np.arange(width, dtype=np.int32)[:, None]

        def advance(at: tf.Tensor, ends: tf.Tensor, matches: tf.Tensor) -> Any:
            places = at + offsets  # [width, words]
            keys = tf.cumsum(packing.gather_scalars(padded, places) * _WEIGHTS[:width, None])
            best = tf.reduce_max(tf.where(places < ends, self.table.lookup(keys), UNKNOWN_ID), 0)
            matches = tf.tensor_scatter_nd_update(matches, tf.expand_dims(at, 1), best)
            sizes = tf.bitwise.right_shift(best, _ID_BITS)
            at += tf.maximum(sizes, 1) if unspaced else tf.where(best > 0, sizes, _MOST_STEPS)
            unfinished = tf.where(at < ends)
            return tf.gather_nd(at, unfinished), tf.gather_nd(ends, unfinished), matches

        start = starts, ends, tf.fill(tf.shape(characters), MISSING)
        shapes = (tf.TensorShape([None]),) * len(start)
        return tf.while_loop(lambda at, *_: tf.size(at) > 0, advance, start, shapes)[2]
