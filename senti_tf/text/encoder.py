"""From raw texts and topics to the integers that the members read."""

from pathlib import Path
from typing import NamedTuple

import tensorflow as tf

from senti_tf.text import mentions, packing, patterns, tokenizer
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
    topic_lengths: tf.Tensor  # int32 [distinct topics]
    topic_index: tf.Tensor | None  # int32 [batch], into the distinct topics; None without topics
    known: tf.Tensor  # float32 [batch]
    truncated: tf.Tensor  # bool [batch]
    topic_mentioned: tf.Tensor  # bool [batch]


def _known_share(words: Words, rows: tf.Tensor) -> tf.Tensor:
    telling = packing.gather_scalars(_TELLS_LANGUAGE, tf.minimum(words.ids, len(RESERVED)))
    known, total = (
        tf.math.unsorted_segment_sum(marks, rows, tf.size(words.lengths))
        for marks in (telling * tf.cast(words.known, tf.float32), telling)
    )
    return known / tf.maximum(total, 1.0)


def _lower_case(topics: tf.Tensor) -> tf.Tensor:
    def thoroughly(odd: tf.Tensor) -> tf.Tensor:
        return tf.strings.lower(tokenizer.normalize(odd), "utf-8")

    is_odd = ~tf.strings.regex_full_match(topics, patterns.NORMAL_ASCII)
    return tf.strings.lower(tokenizer.rewrite_where(is_odd, thoroughly, topics))


class TextEncoder:
    """Without `topic_words`, it spares the work of looking up a topic's own words."""

    def __init__(
        self,
        vocabulary: Path | Vocabulary,
        modern_text: bool,
        mark_mentions: bool,
        topic_words: bool = True,
    ) -> None:
        self._modern_text = modern_text
        self._mark_mentions = mark_mentions
        self._topic_words = topic_words
        self.lookup = WordLookup(vocabulary, modern_text)

    def __call__(self, texts: tf.Tensor, topics: tf.Tensor | None = None) -> Encoded:
        """Takes string [batch]. An empty topic gives the same as none."""
        kept = tokenizer.cut(texts, patterns.MAX_CHARACTERS)
        words = self.lookup(kept)
        rows = packing.row_ids(words.lengths)
        encoded = Encoded(
            ids=words.ids,
            positions=None,
            lengths=words.lengths,
            topic_ids=tf.zeros([0], tf.int32),
            topic_lengths=tf.zeros([1], tf.int32),
            topic_index=None,
            known=_known_share(words, rows),
            truncated=tf.strings.length(kept) < tf.strings.length(texts),
            topic_mentioned=tf.zeros_like(words.lengths, tf.bool),
        )
        return encoded if topics is None else self._add_topics(encoded, words, rows, topics)

    def _add_topics(
        self, encoded: Encoded, words: Words, rows: tf.Tensor, topics: tf.Tensor
    ) -> Encoded:
        topics, topic_index = tf.unique(tokenizer.cut(topics, patterns.MAX_TOPIC_CHARACTERS))
        topics = _lower_case(topics)
        squashed = tf.gather(mentions.squash(topics), topic_index)
        inside = mentions.find(words, rows, squashed)
        encoded = encoded._replace(
            topic_mentioned=packing.count_by_row(inside, rows, words.lengths) > 0
        )
        if self._mark_mentions:
            has_topic = tf.strings.length(squashed) > 0
            positions = mentions.positions(words.ids, rows, inside, has_topic)
            encoded = encoded._replace(positions=positions)
        if not self._topic_words:
            return encoded
        pieces = tokenizer.split(tf.strings.regex_replace(topics, r"'s\b|[\pP$]", " "), " \t")
        keys = pieces.values if self._modern_text else topic_key(pieces.values)
        return encoded._replace(
            topic_ids=tf.maximum(self.lookup.table.lookup(keys), UNKNOWN_ID),
            topic_lengths=pieces.counts(topics),
            topic_index=topic_index,
        )
