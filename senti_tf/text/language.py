"""Tells each text's language, by naive Bayes over its distinct words. See docs/languages.md.

A language's lead is how many powers of ten likelier the words are in it than in English.
"""

from collections.abc import Iterable, Sequence

import numpy as np
import tensorflow as tf

from senti_tf.errors import UserError
from senti_tf.text import language_evidence, packing, patterns, tokenizer
from senti_tf.text.language_evidence import MOST_FOR_A_WORD
from senti_tf.text.styles import Style
from senti_tf.text.tokens import Spellings
from senti_tf.text.vocabulary import RESERVED, UNKNOWN_ID, Vocabulary

ENGLISH, UNTOLD = 0, 1  # into `names()`
# The lead that a language needs. It takes more to withhold an answer than to read a text otherwise.
_LEAD_IF_LEARNT, _LEAD_IF_NOT = 1.2, MOST_FOR_A_WORD + 0.1
_WEIGHT_OF_CAPITALS = 0.5  # of a word all in capitals, which may be an abbreviation
_MOST_FOR_NAMES = 2.0  # all of a text's capitalised words together
# A lone letter of another script, such as ツ, is mostly part of a face.
_WORD = r"[\pL\pM]{2,}|[\p{Latin}\p{Han}]|n't|'[a-z]+"
_STRAY_SHARE, _STRAY_TEXTS, _ENOUGH_TEXTS = 0.02, 4, 300  # see `languages_learnt`
_BYTES_TO_READ, _FEWEST_WORDS_TO_READ = 100, 3
_SCREEN_UNIT, _SCREEN_DISCOUNT = 0.25, 0.6
_SCREEN_LEAD = int((_LEAD_IF_LEARNT - _SCREEN_DISCOUNT) / _SCREEN_UNIT)


def names() -> list[str]:
    """ISO 639-1 codes. One such as hi-Latn is a language in letters that are not its own."""
    return language_evidence.load().languages


def codes() -> list[str]:
    return [name.partition("-")[0] for name in names()]


def _leads_needed(learnt: Sequence[str]) -> np.ndarray:
    if unknown := sorted({*learnt} - {*names()}):
        known = ", ".join(sorted(filter(None, names())))
        raise UserError(f'There is no language "{unknown[0]}". Use any of: {known}.')
    needed = [_LEAD_IF_LEARNT if name in learnt else _LEAD_IF_NOT for name in names()]
    return np.array([0, *needed[1:]], np.float32)


def _word_leads(words: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """float32 [words, languages], and which words may be names."""
    lowered, script = tokenizer.lower(words), language_evidence.scripts(words)
    has_capitals = tf.not_equal(words, lowered) & tf.equal(script, 0)
    is_name = has_capitals & tf.strings.regex_full_match(words, r".*\p{Ll}.*")
    weights = tf.where(has_capitals & ~is_name, _WEIGHT_OF_CAPITALS, 1.0)
    is_word = tf.strings.regex_full_match(words, _WORD) & tf.not_equal(lowered, "url")
    leads = language_evidence.load()(lowered, script) * tf.where(is_word, weights, 0)[:, None]
    return leads, is_name


def leads(words: tf.Tensor, which: tf.Tensor, rows: tf.Tensor, texts: tf.Tensor) -> tf.Tensor:
    """float32 [texts, languages]. `which` and `rows` give each token's word and its text."""
    by_word, is_name = _word_leads(words)
    pairs, _ = tf.unique(tf.cast(rows, tf.int64) * 2**32 + tf.cast(which, tf.int64))
    which, rows = tf.cast(pairs & (2**32 - 1), tf.int32), tf.cast(pairs // 2**32, tf.int32)
    is_name = packing.gather_scalars(is_name, which)

    def total(chosen: tf.Tensor) -> tf.Tensor:
        at = tf.where(chosen)
        taken = tf.gather_nd(which, at), tf.gather_nd(rows, at)
        return tf.sparse.segment_sum(by_word, *taken, num_segments=tf.size(texts))

    of_names = total(is_name)
    largest = tf.maximum(tf.reduce_max(of_names, 1, keepdims=True), _MOST_FOR_NAMES)
    return total(~is_name) + of_names * (_MOST_FOR_NAMES / largest)


def _sample(is_word: tf.Tensor, rows: tf.Tensor, texts: tf.Tensor) -> tf.Tensor:
    """The tokens to read: all of a short text's words, every second of a longer one, and so on."""
    counts = packing.count_by_row(is_word, rows, texts)
    steps = tf.strings.length(texts) // _BYTES_TO_READ + 1
    steps = tf.maximum(tf.minimum(steps, counts // _FEWEST_WORDS_TO_READ), 1)
    limits = tf.cumsum(counts)
    taken = packing.ranges(limits - counts, limits, steps)
    return tf.gather(tf.where(is_word), taken)


class Identifier:
    """Most texts are plainly English by their ids alone. Only the rest are read word by word."""

    def __init__(self, vocabulary: Vocabulary, learnt: Sequence[str]) -> None:
        self._needed = _leads_needed(learnt)
        # The most that an unknown token is likely to count for, by its first byte.
        by_byte = np.zeros(256)
        by_byte[ord("A") : ord("Z") + 1] = _MOST_FOR_NAMES
        by_byte[ord("a") : ord("z") + 1] = MOST_FOR_A_WORD
        by_byte[0xC3:0xF0] = 10 * MOST_FOR_A_WORD
        by_byte[0xE2] = 0  # signs
        stand_ins = {RESERVED[UNKNOWN_ID]: ".", "author": ".", "url": "."}
        words = tf.constant([stand_ins.get(word, word) for word in vocabulary.words])
        by_id = np.max(_word_leads(words)[0][:, 1:], axis=1)
        # No one language is the best for every word, so their sum overstates its lead.
        is_word = np.array([word.isalpha() and word not in stand_ins for word in vocabulary.words])
        by_id -= _SCREEN_DISCOUNT * is_word
        most = np.round(np.r_[by_byte[::-1], by_id] / _SCREEN_UNIT)
        most[256:][(most[256:] == 0) & is_word] = -1  # so that 0 marks what is no word
        self._most_by_id = tf.constant(most.clip(-127, 127), tf.int8)

    def __call__(
        self, ids: tf.Tensor, spellings: Spellings, rows: tf.Tensor, texts: tf.Tensor
    ) -> tf.Tensor:
        """int32 [batch], into `names()`. An unknown token's id is -1 - its first byte."""
        most = packing.gather_scalars(self._most_by_id, ids + 256)
        doubtful = packing.count_by_row(most, rows, texts) > _SCREEN_LEAD

        def read_doubtful() -> tf.Tensor:
            at = _sample(
                packing.gather_scalars(doubtful, rows) & tf.not_equal(most, 0), rows, texts
            )
            chosen, number = tf.where(doubtful), tf.cumsum(tf.cast(doubtful, tf.int32)) - 1
            own_rows = packing.gather_scalars(number, tf.gather_nd(rows, at))
            words, which = spellings.distinct(at)
            found = leads(words, which, own_rows, chosen) - self._needed
            return tf.tensor_scatter_nd_update(english, chosen, tf.argmax(found, 1, tf.int32))

        english = tf.fill(tf.shape(texts), ENGLISH)
        return packing.cond_as_loop(tf.reduce_any(doubtful, 0), read_doubtful, english)


def languages_learnt(
    batches: Iterable[tf.Tensor], style: Style, before: Sequence[str] = ()
) -> list[str]:
    """English, those `before`, and each that more than a few stray texts are in."""
    learnt, count, found = list(before or [names()[ENGLISH]]), 0, []

    def withheld(all_leads: np.ndarray) -> np.ndarray:
        told = np.argmax(all_leads - _leads_needed(learnt), 1)
        return all_leads[~np.isin(np.take(names(), told), learnt)]

    for texts in batches:
        count += len(texts)
        tokens = style.tokenize(tokenizer.cut(texts, patterns.MAX_CHARACTERS))
        words, which = tf.unique(tokens.values)
        found.append(withheld(leads(words, which, tf.cast(tokens.rows, tf.int32), texts).numpy()))
    left = np.concatenate(found)
    while len(left):
        texts_by_language = np.bincount(np.argmax(left - _leads_needed(learnt), 1))
        if texts_by_language.max() <= np.clip(_STRAY_SHARE * count, _STRAY_TEXTS, _ENOUGH_TEXTS):
            break
        learnt.append(names()[texts_by_language.argmax()])
        left = withheld(left)
    return learnt
