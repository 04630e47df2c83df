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
        ids = {0: MISSING}  # a table may not be empty
        for key, piece_id in vocabulary.ids().items():
            if 0 < len(spelled := spelling(key)) <= LONGEST:
                ids[int(_WEIGHTS[: len(spelled)] @ list(map(ord, spelled)))] = piece_id
        entries = tf.constant(list(ids), tf.int64), tf.constant(list(ids.values()), tf.int32)
        self.table = tf.lookup.StaticHashTable(
            tf.lookup.KeyValueTensorInitializer(*entries), MISSING
        )

    def __call__(self, words: tf.Tensor, unspaced: bool) -> Cut:
        """Takes lower-case words, or else runs of a script without spaces.

        A letter that no piece begins with is unknown, and in a word so is all that follows it.
        """
        line = tf.strings.reduce_join(WORD_START + words, 0, keepdims=True)
        characters = tf.raw_ops.UnicodeDecode(input=line, input_encoding="UTF-8").char_values
        is_mark = tf.equal(characters, ord(WORD_START))
        marks = packing.indices_where(is_mark)
        limits = tf.concat([marks, [tf.size(characters)]], 0)[1:]
        ids = self._longest_matches(characters, marks + int(unspaced), limits, unspaced)

        starts = packing.indices_where(ids >= 0)
        owners = packing.gather_scalars(tf.cumsum(tf.cast(is_mark, tf.int32)), starts) - 1
        counts = packing.count_by_row(tf.ones_like(owners), owners, words)
        if unspaced:
            letters = tf.gather_nd(characters, tf.where(~is_mark))
            spellings = tf.raw_ops.UnicodeEncode(
                input_values=letters,
                input_splits=tf.concat([starts - owners - 1, [tf.size(letters)]], 0),
                output_encoding="UTF-8",
            )
        else:
            spellings = tf.fill(tf.shape(starts), "")
        return Cut(packing.gather_scalars(ids, starts), counts, spellings)

    def _longest_matches(
        self, characters: tf.Tensor, starts: tf.Tensor, limits: tf.Tensor, unspaced: bool
    ) -> tf.Tensor:
        """For each character, the id of the piece that starts there, or MISSING."""
        width = LONGEST_UNSPACED if unspaced else LONGEST
        padded = tf.pad(tf.cast(characters, tf.int64), [[0, width]])
        stretches = tf.raw_ops.RaggedRange(starts=starts, limits=limits, deltas=_MOST_STEPS)
        at = stretches.rt_dense_values
        per_word = tf.cast(stretches.rt_nested_splits, tf.int32)
        ends = tf.gather(limits, packing.row_ids(per_word[1:] - per_word[:-1]))
        sizes = tf.range(1, width + 1)[:, None]

        def advance(at: tf.Tensor, ends: tf.Tensor, ids: tf.Tensor) -> Any:
            window = packing.gather_scalars(padded, at + (sizes - 1))  # [width, words]
            found = self.table.lookup(tf.cumsum(window * _WEIGHTS[:width, None]))
            found = tf.where(at + sizes <= ends, found, MISSING)
            # With its size in the high bits, the longest piece is the largest number.
            best = tf.reduce_max(tf.where(found < 0, UNKNOWN_ID, sizes * 2**24 + found), 0)
            ids = tf.tensor_scatter_nd_update(ids, at[:, None], best & (2**24 - 1))
            at += tf.where(best > 0, best // 2**24, 1 if unspaced else _MOST_STEPS)
            unfinished = tf.where(at < ends)
            return tf.gather_nd(at, unfinished), tf.gather_nd(ends, unfinished), ids

        start = at, tf.minimum(ends, at + _MOST_STEPS), tf.fill(tf.shape(characters), MISSING)
        shapes = (tf.TensorShape([None]),) * len(start)
        return tf.while_loop(lambda at, *_: tf.size(at) > 0, advance, start, shapes)[2]
