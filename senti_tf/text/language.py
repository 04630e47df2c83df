"""Tells which texts are in a language that a model has not learnt. See docs/languages.md.

Each word is evidence, in powers of ten, for each language against English. A language's lead is
the sum over a text's distinct words. `pipelines.languages` makes the evidence.
"""

import functools
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf
from numpy.typing import NDArray

from senti_tf.errors import UserError
from senti_tf.text import markup, packing, patterns, tokenizer
from senti_tf.text.vocabulary import RESERVED, UNKNOWN_ID, Vocabulary
from senti_tf.text.word_lookup import Words

ENGLISH = "en"
EVIDENCE_FILE = Path(__file__).with_name("language_evidence.npz")
STORED_UNIT = 0.05  # the file holds whole numbers of these
# No word in Latin letters counts for more, nor do all of a text's names together.
MOST_FOR_A_WORD = 2.0
_LEAD_TO_WITHHOLD = MOST_FOR_A_WORD + STORED_UNIT / 4
_WEIGHT_OF_CAPITALS = 0.5
_UNLISTED_WORD = 1.3  # before its spelling has a say
_FOR_A_BYTE_OF_OTHER_SCRIPT = 0.4
_LONGEST_LETTER_BYTES = 3  # a lone letter, such as ツ, is mostly part of a face
_STRAY_SHARE, _STRAY_TEXTS = 0.03, 4  # so few training texts teach a model no language

# Where each script begins in Unicode. Languages that are not in Latin letters go by their script.
_SCRIPTS = {
    **{0x370: "Greek", 0x400: "Cyrillic", 0x530: "Armenian", 0x590: "Hebrew", 0x600: "Arabic"},
    **{0x900: "Devanagari", 0x980: "Bengali", 0xA00: "Gurmukhi", 0xA80: "Gujarati"},
    **{0xB00: "Odia", 0xB80: "Tamil", 0xC00: "Telugu", 0xC80: "Kannada", 0xD00: "Malayalam"},
    **{0xD80: "Sinhala", 0xE00: "Thai", 0xE80: "Lao", 0xF00: "Tibetan", 0x1000: "Myanmar"},
    **{0x10A0: "Georgian", 0x1100: "Hangul", 0x1200: "Ethiopic", 0x13A0: "other"},
    **{0x1D00: "Latin", 0x1F00: "Greek", 0x2000: "other", 0x3000: "Han and kana"},
    **{0x3130: "Hangul", 0x3190: "Han and kana", 0xA000: "other", 0xAC00: "Hangul"},
    **{0xF900: "Han and kana", 0xFB50: "Arabic", 0xFF00: "Han and kana", 0x10000: "other"},
}
_NOT_WORDS = "|".join(
    [
        patterns.URL,
        r"\w+\.(?:com|org|net)\b|[@#$][\pL\pN_]+|:\w+:|[A-Za-z]*\d[A-Za-z\d]*",
        r"\b(?i:http|url|rt)\b|\b(?i:[cdjlmnst])'|\B'|'\B",
        r"[A-Z][a-zà-ž]+(?: (?:de|la|del|da|di|dos|van|von|der|el|al|bin))+ [A-Z][a-zà-ž]+",
        r"[^\pL\pM' ]",
    ]
)
_OTHER_SCRIPT = r"[^\p{Latin}\x{300}-\x{36f}' ]+"

# Tokens that stand for a name or a handle, and those that are part of a word.
_SCREENED_AS = {RESERVED[UNKNOWN_ID]: "", "author": "", "n't": "don't", "'s": "it's"}
_SCREENED_AS |= {ending: f"i{ending}" for ending in ("'m", "'d", "'ve", "'ll")} | {"'re": "we're"}
# The most that an unknown token is likely to count for, by its first byte.
_MOST_BY_FIRST_BYTE = np.zeros(256, np.float32)
_MOST_BY_FIRST_BYTE[ord("A") : ord("Z") + 1] = MOST_FOR_A_WORD * _WEIGHT_OF_CAPITALS
_MOST_BY_FIRST_BYTE[ord("a") : ord("z") + 1] = MOST_FOR_A_WORD
_MOST_BY_FIRST_BYTE[0xC3:0xF0] = 10 * MOST_FOR_A_WORD  # in Chinese, one token is a whole clause
_MOST_BY_FIRST_BYTE[0xE2] = 0  # signs

_SPELLED_BYTES = 18
# By byte: 0 for the edge of a word, then a to z, the apostrophe, and any other letter.
_SYMBOLS = [*[0] * 39, 27, *[0] * 57, *range(1, 27), *[0] * 5, *[28] * 128]
_SYMBOL_COUNT = 29
TRIGRAMS = _SYMBOL_COUNT**3


class Evidence(NamedTuple):
    """A word has an entry for each language that lists it. Entries are sorted by their keys."""

    languages: NDArray[Any]  # English comes first
    keys: NDArray[Any]  # int32 [entries], see `word_keys`
    columns: NDArray[Any]  # int8 [entries], into `languages`
    values: NDArray[Any]  # int8 [entries]
    trigrams: NDArray[Any]  # int8 [TRIGRAMS], see `spelling_evidence`


def word_keys(words: tf.Tensor) -> tf.Tensor:
    """Sorted hashes can be searched as they are, where a table would take time to load."""
    return tf.cast(tf.strings.to_hash_bucket_fast(words, 2**31 - 1), tf.int32)


def trigram_ids(words: tf.Tensor) -> tf.Tensor:
    """int32 [words, trigrams], with 0 past a word's end."""
    spelled = tf.io.decode_raw(" " + words, tf.uint8, fixed_length=_SPELLED_BYTES)
    symbols = packing.gather_scalars(_SYMBOLS, tf.cast(spelled, tf.int32))
    before, letter, after = symbols[:, :-2], symbols[:, 1:-1], symbols[:, 2:]
    return ((before * _SYMBOL_COUNT + letter) * _SYMBOL_COUNT + after) * tf.minimum(letter, 1)


def spelling_evidence(words: tf.Tensor, trigrams: tf.Tensor) -> tf.Tensor:
    """For lower-case words that English does not list: how little they look like its rare ones."""
    values = tf.cast(tf.gather(trigrams, trigram_ids(words)), tf.float32) * STORED_UNIT
    return tf.clip_by_value(_UNLISTED_WORD + tf.reduce_sum(values, 1), 0, MOST_FOR_A_WORD)


class _Identifier:
    def __init__(self) -> None:
        with np.load(EVIDENCE_FILE) as file:
            evidence = Evidence(**file)
        scripts = dict.fromkeys(script for script in _SCRIPTS.values() if script != "Latin")
        self.languages: list[str] = [*evidence.languages.tolist(), *scripts]
        # A graph captures tensors, and so holds each once, however many signatures use it.
        self._keys, self._columns, self._values, self._trigrams = map(tf.constant, evidence[1:])

    def leads(self, texts: tf.Tensor) -> tf.Tensor:
        """Each language's lead over English, float32 [texts, languages]."""
        spaced = tf.strings.regex_replace(markup.normalize(texts), _NOT_WORDS, " ")
        words, rows = tokenizer.split(tf.strings.regex_replace(spaced, _OTHER_SCRIPT, r" \0 "), " ")
        lowered = tf.strings.lower(words, "utf-8")
        keys, scripts = word_keys(lowered), self._script_columns(words)

        has_capitals = tf.not_equal(words, lowered) & tf.equal(scripts, 0)
        is_name = has_capitals & tf.strings.regex_full_match(words, ".*[a-z].*")
        distinct, which = tf.unique(rows * 2**31 + tf.cast(keys, tf.int64))
        repeats = tf.gather(packing.count_by_row(tf.ones_like(which), which, distinct), which)
        weights = tf.where(has_capitals, _WEIGHT_OF_CAPITALS, 1.0) / tf.cast(repeats, tf.float32)

        # A text's names are summed apart from its other words.
        parts = 2 * tf.cast(rows, tf.int32) + tf.cast(is_name, tf.int32)
        width, part_count = len(self.languages), 2 * tf.size(texts)
        word, column, value = self._entries(lowered, keys, scripts)
        value *= tf.gather(weights, word)
        sums = tf.math.unsorted_segment_sum(
            value, tf.gather(parts, word) * width + column, part_count * width
        )
        sums = tf.reshape(sums, [-1, 2, width])
        sums -= sums[:, :, :1]  # English's column
        return sums[:, 0] + tf.minimum(sums[:, 1], MOST_FOR_A_WORD)

    def _script_columns(self, words: tf.Tensor) -> tf.Tensor:
        """By the first letter; 0 for Latin. UTF-8 sorts as the letters that it encodes do."""
        places = [2**16, 2**8, 1]
        starts = [int.from_bytes(chr(start).encode().ljust(3, b"\0")[:3]) for start in _SCRIPTS]
        columns = [0 if s == "Latin" else self.languages.index(s) for s in _SCRIPTS.values()]
        leading = tf.cast(tf.io.decode_raw(words, tf.uint8, fixed_length=3), tf.int32)
        found = packing.search(
            tf.raw_ops.UpperBound, tf.constant(starts), tf.reduce_sum(leading * places, 1)
        )
        return tf.gather([0, *columns], found)

    def _entries(
        self, lowered: tf.Tensor, keys: tf.Tensor, scripts: tf.Tensor
    ) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
        """Each piece of evidence: which word it is from, the language's column, and its value."""
        first = packing.search(tf.raw_ops.LowerBound, self._keys, keys)
        limit = packing.search(tf.raw_ops.UpperBound, self._keys, keys)
        at, word = packing.ranges(first, limit), packing.row_ids(limit - first)
        column = tf.cast(tf.gather(self._columns, at), tf.int32)
        value = tf.cast(tf.gather(self._values, at), tf.float32) * STORED_UNIT

        # A word that English lacks counts against it by its spelling, or else for its script.
        rest = packing.indices_where(
            tf.equal(packing.count_by_row(tf.equal(column, 0), word, keys), 0)
        )
        spelled, script = tf.gather(lowered, rest), tf.gather(scripts, rest)
        size = tf.cast(tf.strings.length(spelled), tf.float32)
        for_script = tf.where(size > _LONGEST_LETTER_BYTES, size * _FOR_A_BYTE_OF_OTHER_SCRIPT, 0)
        rest_value = tf.where(script > 0, for_script, -spelling_evidence(spelled, self._trigrams))
        return (
            tf.concat([word, rest], 0),
            tf.concat([column, script], 0),
            tf.concat([value, rest_value], 0),
        )

    def margins(self, leads: tf.Tensor, learnt: Sequence[str]) -> tf.Tensor:
        """By how much the likeliest other language leads the likeliest of those `learnt`."""
        is_learnt = [language in learnt for language in self.languages]
        others, ours = tf.where(is_learnt, -np.inf, leads), tf.where(is_learnt, leads, -np.inf)
        return tf.reduce_max(others, 1) - tf.reduce_max(ours, 1)


_identifier = functools.cache(_Identifier)


class LanguageCheck:
    """Most texts are plainly in a learnt language by their ids alone. Only the rest are read."""

    def __init__(self, vocabulary: Vocabulary, learnt: Sequence[str]) -> None:
        self._identifier, self._learnt = _identifier(), learnt
        if unknown := sorted({*learnt} - {*self._identifier.languages}):
            known = ", ".join(self._identifier.languages)
            raise UserError(f'There is no language "{unknown[0]}". Use any of: {known}.')
        words = [_SCREENED_AS.get(word, word) for word in vocabulary.words]
        self._margins_by_token = tf.concat(
            [self._margins(tf.constant(words)), _MOST_BY_FIRST_BYTE], 0
        )
        self._words = len(words)

    def __call__(self, texts: tf.Tensor, words: Words, rows: tf.Tensor) -> tf.Tensor:
        """Which texts are in another language, as bool [batch]."""
        tokens = tf.where(words.known, words.ids, self._words + words.first_bytes)
        margins = packing.gather_scalars(self._margins_by_token, tokens)
        doubtful = tf.math.unsorted_segment_sum(margins, rows, tf.size(texts)) > _LEAD_TO_WITHHOLD

        def read_doubtful() -> tf.Tensor:
            at = tf.where(doubtful)
            is_other = self._margins(tf.gather_nd(texts, at)) > _LEAD_TO_WITHHOLD
            return tf.tensor_scatter_nd_update(doubtful, at, is_other)

        return packing.cond_as_loop(tf.reduce_any(doubtful, 0), read_doubtful, doubtful)

    def _margins(self, texts: tf.Tensor) -> tf.Tensor:
        return self._identifier.margins(self._identifier.leads(texts), self._learnt)


def languages_learnt(batches: Iterable[tf.Tensor], before: Sequence[str] = ()) -> list[str]:
    """English, those `before`, and as many more as it takes to answer nearly all of these texts."""
    identifier, learnt = _identifier(), list(before or [ENGLISH])

    def still_withheld(leads: tf.Tensor) -> tf.Tensor:
        return leads[identifier.margins(leads, learnt) > _LEAD_TO_WITHHOLD]

    count, found = 0, []
    for texts in batches:
        count += len(texts)
        kept = markup.strip_tags(tokenizer.cut(texts, patterns.MAX_CHARACTERS))
        found.append(still_withheld(identifier.leads(kept)))
    withheld = tf.concat(found, 0)
    while len(withheld) > max(_STRAY_SHARE * count, _STRAY_TEXTS):
        learnt.append(identifier.languages[np.bincount(np.argmax(withheld, 1)).argmax()])
        withheld = still_withheld(withheld)
    return learnt
