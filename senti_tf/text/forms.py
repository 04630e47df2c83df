"""A word's inflected forms, by the endings that the model's grammar gives for each language."""

import functools
import tomllib
import unicodedata
from typing import Any

import tensorflow as tf

from senti_tf.text import language, language_evidence, packing, tokenizer
from senti_tf.text.vocabulary import Vocabulary

_LAST_WITH_ACCENT = 0x2000
_SAME_LETTERS = {"ı": "i", "đ": "d", "ł": "l", "ø": "o", "ة": "ه", "ى": "ي"}
_SHORTEST_STEM = 3
# So short a name could be in a longer word by chance, unless the rest is a word too.
_SHORTEST_IN_COMPOUND, _UNMISTAKABLE = 3, 7


@functools.cache
def _plain_letters() -> tf.Tensor:
    def plain(letter: str) -> int:
        base = unicodedata.normalize("NFD", _SAME_LETTERS.get(letter, letter))[0]
        return ord(base if letter.isalpha() and base < "\u0700" else letter)

    with tf.init_scope():
        return tf.constant([plain(chr(point)) for point in range(_LAST_WITH_ACCENT)], tf.int16)


def without_accents(words: tf.Tensor) -> tf.Tensor:
    def rewrite(joined: tf.Tensor) -> tf.Tensor:
        points = tf.raw_ops.UnicodeDecode(input=joined, input_encoding="UTF-8").char_values
        plain = packing.gather_scalars(_plain_letters(), tf.minimum(points, _LAST_WITH_ACCENT - 1))
        points = tf.where(points < _LAST_WITH_ACCENT, tf.cast(plain, tf.int32), points)
        return tf.raw_ops.UnicodeEncode(
            input_values=points, input_splits=[0, tf.size(points)], output_encoding="UTF-8"
        )

    return tokenizer.rewrite_as_one(rewrite, words)


def _letters(words: tf.Tensor) -> tf.Tensor:
    return tf.strings.length(words, "UTF8_CHAR")


def _split_at(words: tf.Tensor, place: tf.Tensor, unit: str) -> tuple[tf.Tensor, tf.Tensor]:
    start, sizes = tf.zeros_like(place), tf.strings.length(words, unit)
    place = tf.maximum(tf.minimum(place, sizes), 0)
    return tf.strings.substr(words, start, place, unit), tf.strings.substr(
        words, place, sizes, unit
    )


class Forms:
    """Words are in lower case and without accents. Each comes with its language, as int32."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._grammar = tomllib.loads(vocabulary.grammar)
        english = self._grammar["en"]
        self._rules, self._invariant = english["rules"], english["only_look_inflected"]
        self._shortest = self.setting("shortest_stem", _SHORTEST_STEM)
        self._has_compounds = self.setting("compounds", False)
        self._unmistakable = self.setting("unmistakable", _UNMISTAKABLE)
        # A mention may then start inside a word.
        self.is_loose = self._has_compounds | (self.setting("prefixes", "") != "")

    def setting(self, name: str, default: Any) -> tf.Tensor:
        """By language."""
        own = (self._grammar.get(code, {}) for code in language.names())
        return tf.constant([grammar.get(name, default) for grammar in own])

    def stems(self, words: tf.Tensor, languages: tf.Tensor) -> tf.Tensor:
        """Without endings and prefixes. English has too many exceptions for that: see `bases`."""

        def any_of(kind: str, form: str) -> str:
            listed = {code: own[kind] for code, own in self._grammar.items() if kind in own}
            return "|".join(form.format(code=code, affix=listed[code]) for code in listed)

        # One pattern serves all languages, since each word carries its language's code.
        codes, shortest = (
            tf.gather(language.names(), languages),
            tf.gather(self._shortest, languages),
        )
        head, tail = _split_at(words, shortest, "UTF8_CHAR")
        endings = any_of("endings", "(?:{affix}) {code}")
        words = head + tf.strings.regex_replace(tail + " " + codes, f"(?:{endings}| [^ ]*)$", "")
        head, tail = _split_at(words, _letters(words) - shortest, "UTF8_CHAR")
        prefixes = any_of("prefixes", "{code} (?:{affix})")
        return tf.strings.regex_replace(codes + " " + head, f"^(?:{prefixes}|[^ ]* )", "") + tail

    def bases(self, words: tf.Tensor) -> tf.Tensor:
        """What English words may be forms of: string [rules + 1, words], ending with themselves."""
        bases = [tf.strings.regex_replace(words, *rule) for rule in self._rules]
        is_invariant = tf.strings.regex_full_match(words, self._invariant.replace(" ", "|"))
        return tf.where(is_invariant, words, tf.stack([*bases, words]))

    def mention(self, words: tf.Tensor, names: tf.Tensor, languages: tf.Tensor) -> tf.Tensor:
        """Whether each word is a form of the name beside it, or a compound with it."""
        is_english = tf.equal(languages, language.ENGLISH)
        english, others = tf.where(is_english), tf.where(~is_english)
        first, second = (self.bases(tf.gather_nd(side, english)) for side in (words, names))
        agree = tf.reduce_any(tf.equal(first[:, None], second[None]), axis=[0, 1])
        found = tf.tensor_scatter_nd_update(is_english, english, agree)

        def with_others() -> tf.Tensor:
            pairs = [tf.gather_nd(column, others) for column in (words, names, languages)]
            agree = self._share_stem(*pairs) | self._is_compound(*pairs)
            return tf.tensor_scatter_nd_update(found, others, agree)

        return packing.cond_as_loop(tf.size(others) > 0, with_others, found)

    def _share_stem(self, words: tf.Tensor, names: tf.Tensor, languages: tf.Tensor) -> tf.Tensor:
        stems = self.stems(words, languages)
        # What was taken for the start of an ending may be the end of the name.
        start, _ = _split_at(words, tf.strings.length(names), "BYTE")
        holds_name = tf.equal(start, names) & (_letters(stems) <= _letters(names))
        return holds_name | tf.equal(stems, self.stems(names, languages))

    def _is_compound(self, words: tf.Tensor, names: tf.Tensor, languages: tf.Tensor) -> tf.Tensor:
        size = tf.strings.length(names)
        rest = tf.strings.length(words) - size
        (start, after), (before, end) = (_split_at(words, at, "BYTE") for at in (size, rest))
        other = tf.where(tf.equal(start, names), after, before)
        unlinked = tf.strings.regex_replace(other, "^(?:s|n)|(?:s|e?n)$", "")
        is_listed = functools.partial(language_evidence.load().is_listed, languages=languages)
        is_word = is_listed(other) | (is_listed(unlinked) & (_letters(unlinked) > 3))
        is_unmistakable = size >= tf.gather(self._unmistakable, languages)
        return (
            tf.gather(self._has_compounds, languages)
            & (tf.equal(start, names) | tf.equal(end, names))
            & (tf.minimum(size, rest) >= _SHORTEST_IN_COMPOUND)
            & ((is_word & (rest > _SHORTEST_IN_COMPOUND)) | is_unmistakable)
        )
