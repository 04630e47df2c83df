"""From raw texts and topics to the integers that the members read."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import tensorflow as tf

from senti_tf.text import inflection, markup, mentions, packing, patterns, tokenizer
from senti_tf.text.language import LanguageCheck
from senti_tf.text.vocabulary import RESERVED, UNKNOWN_ID, Vocabulary
from senti_tf.text.word_lookup import WordLookup, Words

# Punctuation, links and mentions occur in every language, so they say nothing about `known`.
_TELLS_LANGUAGE = [
    float(word == RESERVED[UNKNOWN_ID] or (word.isalpha() and word not in ("url", "author")))
    for word in RESERVED
] + [1.0]


def topic_key(word: str | tf.Tensor) -> str | tf.Tensor:
    """In a vocabulary that keeps case, leads from a lower-case word to one that has a vector."""
    return "topic " + word


class Encoded(NamedTuple):
    ids: tf.Tensor  # int32 [tokens]
    positions: tf.Tensor | None  # int32 [tokens], see `mentions.positions`; None without topics
    lengths: tf.Tensor  # int32 [batch]
    topic_ids: tf.Tensor  # int32 [topic words], packed
    topic_lengths: tf.Tensor  # int32 [distinct topics], each alternative by itself
    topic_index: tf.Tensor | None  # int32 [batch], into the distinct topics; None without topics
    known: tf.Tensor  # float32 [batch]
    truncated: tf.Tensor  # bool [batch]
    topic_mentioned: tf.Tensor  # bool [batch]
    other_language: tf.Tensor  # bool [batch]


class _Mentions(NamedTuple):
    inside: tf.Tensor  # bool [tokens]
    mentioned: tf.Tensor  # bool [batch]
    has_topic: tf.Tensor  # bool [batch]
    names: tf.Tensor  # string [names]
    name_index: tf.Tensor  # int32 [batch], the name that stands for each row's topic


def _known_share(words: Words, rows: tf.Tensor) -> tf.Tensor:
    telling = packing.gather_scalars(_TELLS_LANGUAGE, tf.minimum(words.ids, len(RESERVED)))
    # One pass gives both counts: a text's unknown words, then its known ones.
    places = 2 * rows + tf.cast(words.known, tf.int32)
    counts = tf.math.unsorted_segment_sum(telling, places, 2 * tf.size(words.lengths))
    return counts[1::2] / tf.maximum(counts[0::2] + counts[1::2], 1.0)


def _lower_case(topics: tf.Tensor, normalize: Callable[[tf.Tensor], tf.Tensor]) -> tf.Tensor:
    def thoroughly(odd: tf.Tensor) -> tf.Tensor:
        return tf.strings.lower(normalize(odd), "utf-8")

    is_odd = ~tf.strings.regex_full_match(topics, patterns.NORMAL_ASCII)
    return tf.strings.lower(tokenizer.rewrite_where(is_odd, thoroughly, topics))


def _find_exactly(
    words: Words, rows: tf.Tensor, topics: tf.Tensor, topic_index: tf.Tensor
) -> _Mentions:
    squashed = tf.gather(mentions.squash(topics), topic_index)
    inside = mentions.Finder(words, rows).exactly(squashed)
    mentioned = packing.count_by_row(inside, rows, words.lengths) > 0
    return _Mentions(inside, mentioned, tf.strings.length(squashed) > 0, topics, topic_index)


def _find_alternatives(
    words: Words, rows: tf.Tensor, topics: tf.Tensor, topic_index: tf.Tensor
) -> _Mentions:
    """Looks for each name of `price|cost` in turn. The first one mentioned stands for the topic."""
    pieces = tokenizer.split(topics, "|")
    names = tf.concat([[""], pieces.values], 0)  # the first is for a row that has no more
    squashed = mentions.squash(names)
    stems = inflection.stems(squashed)
    counts = pieces.counts(topics)
    limits = tf.gather(tf.cumsum(counts), topic_index) + 1
    firsts = limits - tf.gather(counts, topic_index)
    finder = mentions.Finder(words, rows)

    def find_next(at: tf.Tensor, found: _Mentions) -> Any:
        index = tf.where(at < limits, at, 0)
        wanted = tf.gather(squashed, index)
        inside = finder.in_any_form(wanted, tf.gather(stems, index))
        mentioned = packing.count_by_row(inside, rows, words.lengths) > 0
        return at + 1, found._replace(
            inside=found.inside | inside,
            mentioned=found.mentioned | mentioned,
            has_topic=found.has_topic | tf.not_equal(wanted, ""),
            name_index=tf.where(
                (mentioned & ~found.mentioned) | ~found.has_topic, index, found.name_index
            ),
        )

    no_rows = tf.zeros_like(topic_index, tf.bool)
    start = firsts, _Mentions(tf.zeros_like(words.known), no_rows, no_rows, names, 0 * topic_index)
    shapes = tf.nest.map_structure(lambda _: tf.TensorShape([None]), start)
    return tf.while_loop(lambda at, _: tf.reduce_any(at < limits, 0), find_next, start, shapes)[1]


class TextEncoder:
    """Without `topic_words`, it spares the work of looking up a topic's own words.

    Given `languages`, it marks the texts that are in none of them.
    """

    def __init__(
        self,
        vocabulary: Path | Vocabulary,
        modern_text: bool,
        mark_mentions: bool,
        topic_words: bool = True,
        languages: Sequence[str] = (),
    ) -> None:
        self._modern_text = modern_text
        self._mark_mentions = mark_mentions
        self._topic_words = topic_words
        self.lookup = WordLookup(vocabulary, modern_text)
        self.languages = list(languages)
        self._language_check = None
        if languages:
            words = Vocabulary.load(vocabulary) if isinstance(vocabulary, Path) else vocabulary
            self._language_check = LanguageCheck(words, languages)

    def __call__(self, texts: tf.Tensor, topics: tf.Tensor | None = None) -> Encoded:
        """Takes string [batch]. An empty topic gives the same as none."""
        kept = tokenizer.cut(texts, patterns.MAX_CHARACTERS)
        plain = markup.strip_tags(kept) if self._modern_text else kept
        words = self.lookup(plain)
        rows, no_rows = packing.row_ids(words.lengths), tf.zeros_like(words.lengths, tf.bool)
        check = self._language_check
        encoded = Encoded(
            ids=words.ids,
            positions=None,
            lengths=words.lengths,
            topic_ids=tf.zeros([0], tf.int32),
            topic_lengths=tf.zeros([1], tf.int32),
            topic_index=None,
            known=_known_share(words, rows),
            truncated=tf.strings.length(kept) < tf.strings.length(texts),
            topic_mentioned=no_rows,
            other_language=check(plain, words, rows) if check else no_rows,
        )
        return encoded if topics is None else self._add_topics(encoded, words, rows, topics)

    def _add_topics(
        self, encoded: Encoded, words: Words, rows: tf.Tensor, topics: tf.Tensor
    ) -> Encoded:
        topics, topic_index = tf.unique(tokenizer.cut(topics, patterns.MAX_TOPIC_CHARACTERS))
        find = _find_alternatives if self._modern_text else _find_exactly
        found = find(words, rows, _lower_case(topics, self.lookup.normalize), topic_index)
        encoded = encoded._replace(topic_mentioned=found.mentioned)
        if self._mark_mentions:
            positions = mentions.positions(words.ids, rows, found.inside, found.has_topic)
            encoded = encoded._replace(positions=positions)
        if not self._topic_words:
            return encoded
        spaced = tf.strings.regex_replace(found.names, r"'s\b|[\pP$]", " ")
        pieces = tokenizer.split(spaced, " \t")
        keys = pieces.values if self._modern_text else topic_key(pieces.values)
        return encoded._replace(
            topic_ids=tf.maximum(self.lookup.table.lookup(keys), UNKNOWN_ID),
            topic_lengths=pieces.counts(found.names),
            topic_index=found.name_index,
        )
