"""What a word says about the language of its text. `pipelines.languages` makes the file.

Frequencies are on the Zipf scale: log10 of uses in a billion words.
"""

import functools
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf
from numpy.typing import NDArray

from senti_tf.text import packing

FILE = Path(__file__).with_name("language_evidence.npz")
NOTICE = FILE.with_name("NOTICE")  # the terms ask that it goes wherever the evidence does
STORED_UNIT = 1 / 16  # the file holds whole numbers of these
TRIGRAMS = 8_191
MOST_FOR_A_WORD = 3.0  # any language borrows a word now and then
_SPELLED_BYTES = 20
_BYTES_OF_A_WORD = 5
_SPELLING_WEIGHT, _MOST_FOR_SPELLING = 0.3, 1.5
_NEVER = -100.0

# Where each script begins in Unicode. One that has a single main language goes by its code.
SCRIPTS = {
    **{0: "Latin", 0x370: "el", 0x400: "Cyrillic", 0x530: "hy", 0x590: "he", 0x600: "Arabic"},
    **{0x700: "other", 0x900: "Devanagari", 0x980: "bn", 0xA00: "pa", 0xA80: "gu", 0xB00: "or"},
    **{0xB80: "ta", 0xC00: "te", 0xC80: "kn", 0xD00: "ml", 0xD80: "si", 0xE00: "th", 0xE80: "lo"},
    **{0xF00: "bo", 0x1000: "my", 0x10A0: "ka", 0x1100: "ko", 0x1200: "am", 0x13A0: "other"},
    **{0x1780: "km", 0x1800: "other", 0x1D00: "Latin", 0x1F00: "el", 0x2000: "other"},
    **{0x3000: "Han", 0x3130: "ko", 0x3190: "Han", 0xA000: "other", 0xAC00: "ko", 0xF900: "Han"},
    **{0xFB50: "Arabic", 0xFF00: "Han", 0x10000: "other"},
}
SCRIPT_NAMES = [*dict.fromkeys(SCRIPTS.values()), "kana"]  # which Japanese mixes with Han


class Stored(NamedTuple):
    """A word has an entry for each language that lists it. Entries are sorted by their keys."""

    languages: NDArray[Any]  # English, then "" for any that has no name here, then the others
    unlisted: NDArray[Any]  # float32 [scripts, languages]: how common a word is if not listed
    keys: NDArray[Any]  # int32 [entries], see `word_keys`
    columns: NDArray[Any]  # int8 [entries], into `languages`
    values: NDArray[Any]  # int8 [entries], its frequency
    trigrams: NDArray[Any]  # int8 [TRIGRAMS + 1, the first few languages], log10 of their shares


def word_keys(words: tf.Tensor) -> tf.Tensor:
    """Sorted hashes can be searched as they are, where a table would take time to load."""
    return tf.cast(tf.strings.to_hash_bucket_fast(words, 2**31 - 1), tf.int32)


def trigram_ids(words: tf.Tensor) -> tf.Tensor:
    """Of bytes, so one Han character or three Latin. int32 [words, trigrams]; 0 past the end."""
    spelled = tf.cast(tf.io.decode_raw(" " + words, tf.uint8, fixed_length=_SPELLED_BYTES), "int32")
    before, byte, after = spelled[:, :-2], spelled[:, 1:-1], spelled[:, 2:]
    return (((before * 263 + byte) * 263 + after) % TRIGRAMS + 1) * tf.minimum(byte, 1)


def scripts(words: tf.Tensor) -> tf.Tensor:
    """By the first letter, into SCRIPT_NAMES. UTF-8 sorts as the letters that it encodes do."""
    starts = [int.from_bytes(chr(start).encode().ljust(3, b"\0")[:3]) for start in SCRIPTS]
    leading = tf.cast(tf.io.decode_raw(words, tf.uint8, fixed_length=3), tf.int32)
    numbers = tf.reduce_sum(leading * [2**16, 2**8, 1], 1)
    found = packing.search(tf.raw_ops.UpperBound, tf.constant(starts[1:]), numbers)
    by_first = tf.gather(list(map(SCRIPT_NAMES.index, SCRIPTS.values())), found)
    has_kana = tf.strings.regex_full_match(words, r"[\p{Han}々]*[\p{Hiragana}\p{Katakana}].*")
    return tf.where(has_kana, SCRIPT_NAMES.index("kana"), by_first)


class Evidence:
    def __init__(self) -> None:
        with np.load(FILE) as file:
            stored = Stored(**file)
        self.languages: list[str] = stored.languages.tolist()
        unlisted = np.where(stored.unlisted > 0, stored.unlisted, _NEVER).astype(np.float32)
        # A graph captures tensors, and so holds each once, however many signatures use it.
        with tf.init_scope():
            self._unlisted = tf.constant(unlisted)
            self._keys, self._columns, self._values, self._trigrams = map(tf.constant, stored[2:])

    def __call__(self, words: tf.Tensor, script: tf.Tensor) -> tf.Tensor:
        """How much likelier each lower-case word is than in English, float32 [words, languages]."""
        word, column, listed = self._entries(words)
        frequencies = tf.gather(self._unlisted, script)
        is_written_so = tf.cast(frequencies > 0, tf.float32)
        is_listed = packing.count_by_row(tf.ones_like(word), word, words) > 0
        rest = tf.where(~is_listed)
        by_spelling = self._spelling(tf.gather_nd(words, rest), tf.gather_nd(frequencies, rest))
        frequencies = tf.tensor_scatter_nd_update(frequencies, rest, by_spelling)
        frequencies = tf.tensor_scatter_nd_update(frequencies, tf.stack([word, column], 1), listed)
        least = tf.reduce_max(frequencies, 1, keepdims=True) - MOST_FOR_A_WORD
        frequencies = tf.maximum(frequencies, least)
        # In another script one token can be a whole clause, so each of its bytes counts.
        further_words = tf.cast(tf.strings.length(words), tf.float32) / _BYTES_OF_A_WORD - 1
        for_script = tf.where(script > 0, further_words * MOST_FOR_A_WORD, 0)[:, None]
        return frequencies - frequencies[:, :1] + for_script * is_written_so

    def is_listed(self, words: tf.Tensor, languages: tf.Tensor) -> tf.Tensor:
        """Whether each is a common word of the language beside it."""
        word, column, _ = self._entries(words)
        return packing.count_by_row(tf.equal(column, tf.gather(languages, word)), word, words) > 0

    def _entries(self, words: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
        """Which word each is for, the language's column, and the frequency."""
        keys = word_keys(words)
        first = packing.search(tf.raw_ops.LowerBound, self._keys, keys)
        limit = packing.search(tf.raw_ops.UpperBound, self._keys, keys)
        at = packing.ranges(first, limit)
        column = tf.cast(packing.gather_scalars(self._columns, at), tf.int32)
        value = tf.cast(packing.gather_scalars(self._values, at), tf.float32) * STORED_UNIT
        return packing.row_ids(limit - first), column, value

    def _spelling(self, words: tf.Tensor, frequencies: tf.Tensor) -> tf.Tensor:
        """Lowers the frequency in each language that the word looks less like than the best."""
        width, ids = self._trigrams.shape[1], tf.transpose(trigram_ids(words))
        shares = tf.reduce_sum(tf.cast(tf.gather(self._trigrams, ids), tf.float32), 0)
        shares = tf.where(frequencies[:, :width] > 0, shares * STORED_UNIT, 10 * _NEVER)
        behind = _SPELLING_WEIGHT * (shares - tf.reduce_max(shares, 1, keepdims=True))
        behind = tf.pad(behind, [[0, 0], [0, len(self.languages) - width]], constant_values=-1)
        return frequencies + tf.maximum(behind, -_MOST_FOR_SPELLING)


load = functools.cache(Evidence)
