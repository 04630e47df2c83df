"""From raw texts and topics to the integers that the members read."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import tensorflow as tf

from senti_tf.text import clauses, language, mentions, packing, patterns, positions, tokenizer
from senti_tf.text.styles import Style
from senti_tf.text.tokens import CONTINUES, Tokens
from senti_tf.text.vocabulary import RESERVED, UNKNOWN_ID, Vocabulary
from senti_tf.text.word_lookup import WordLookup

# Punctuation, links and mentions occur in every language, so they say nothing about `known`.
_TELLS_LANGUAGE = [
    float(word == RESERVED[UNKNOWN_ID] or (word.isalpha() and word not in ("url", "author")))
    for word in RESERVED
] + [1.0]
_UNMARKED_LINE_END = r"([\pL\pN])[ \r]*\n\s*([^\s\p{Ll}])"
_BYTES_OF_A_LONG_TEXT = 5 * positions.SHORT_TEXT


def topic_key(word: str | tf.Tensor) -> str | tf.Tensor:
    """In a vocabulary that keeps case, leads from a lower-case word to one that has a vector."""
    return "topic " + word


class Encoded(NamedTuple):
    texts: tf.Tensor  # string [batch], as far as they are read
    ids: tf.Tensor  # int32 [tokens]
    positions: tf.Tensor | None  # int32 [tokens], see `positions.positions`; None without topics
    lengths: tf.Tensor  # int32 [batch]
    topic_ids: tf.Tensor  # int32 [topic words], packed
    topic_lengths: tf.Tensor  # int32 [distinct topics], each alternative by itself
    topic_index: tf.Tensor | None  # int32 [batch], into the distinct topics; None without topics
    known: tf.Tensor  # float32 [batch]
    truncated: tf.Tensor  # bool [batch]
    topic_mentioned: tf.Tensor  # bool [batch]
    language: tf.Tensor  # int32 [batch], into `language.names()`
    other_language: tf.Tensor  # bool [batch]


def _known_share(tokens: Tokens) -> tf.Tensor:
    telling = packing.gather_scalars(_TELLS_LANGUAGE, tf.minimum(tokens.ids, len(RESERVED)))
    telling = tf.where(tf.equal(tokens.joins, CONTINUES), 0.0, telling)
    # One pass gives both counts: a text's unknown words, then its known ones.
    places = 2 * tokens.rows + tf.cast(tokens.known, tf.int32)
    counts = tf.math.unsorted_segment_sum(telling, places, 2 * tf.size(tokens.lengths))
    return counts[1::2] / tf.maximum(counts[0::2] + counts[1::2], 1.0)


class TextEncoder:
    """`languages` are those that the model has learnt; it marks the texts in any other.

    Without `topic_words`, it spares the work of looking up a topic's own words.
    """

    def __init__(
        self,
        vocabulary: Path | Vocabulary,
        style: Style,
        languages: Sequence[str] = ("en",),
        mark_mentions: bool = False,
        topic_words: bool = True,
    ) -> None:
        self.style, self._mark_mentions, self._topic_words = style, mark_mentions, topic_words
        self.lookup = WordLookup(vocabulary, style, languages)
        self.finder = mentions.Finder(self.lookup.vocabulary, style)
        self.roles = clauses.Roles(self.lookup.vocabulary)
        self._is_other = [style.tells_language and n not in languages for n in language.names()]

    def __call__(
        self, texts: tf.Tensor, topics: tf.Tensor | None = None, languages: tf.Tensor | None = None
    ) -> Encoded:
        """Takes string [batch]. An empty topic gives the same as none. See `WordLookup` too."""
        kept = tokenizer.cut(texts, patterns.MAX_CHARACTERS)
        plain = self.style.strip_tags(kept)
        if topics is not None and self._mark_mentions:
            plain = _with_lines_as_sentences(plain, topics)
        tokens = self.lookup(plain, languages, spelled=topics is not None)
        encoded = Encoded(
            texts=kept,
            ids=tokens.ids,
            positions=None,
            lengths=tokens.lengths,
            topic_ids=tf.zeros([0], tf.int32),
            topic_lengths=tf.zeros([1], tf.int32),
            topic_index=None,
            known=_known_share(tokens),
            truncated=tf.strings.length(kept) < tf.strings.length(texts),
            topic_mentioned=tf.zeros_like(tokens.lengths, tf.bool),
            language=tokens.languages,
            other_language=tf.gather(self._is_other, tokens.languages),
        )
        if topics is None:
            return encoded
        found = self.find(tokens, topics)
        encoded = encoded._replace(topic_mentioned=found.mentioned)
        if self._mark_mentions:
            encoded = self._near_mentions(encoded, tokens, found)
        return self._with_topic_words(encoded, found) if self._topic_words else encoded

    def find(self, tokens: Tokens, topics: tf.Tensor) -> mentions.Mentions:
        return self.finder(tokens, tokenizer.cut(topics, patterns.MAX_TOPIC_CHARACTERS))

    def _near_mentions(self, encoded: Encoded, tokens: Tokens, found: mentions.Mentions) -> Encoded:
        """Of a long text that mentions its topic, only the sentences about that are left."""
        columns = tokens.ids, self.roles(tokens), tokens.rows, found.inside
        is_cut = found.mentioned & (tokens.lengths > positions.SHORT_TEXT)

        def cut() -> tuple[tf.Tensor, ...]:
            is_near = positions.around_mentions(tokens, columns[1], found.inside)
            is_kept = is_near | ~tf.gather(is_cut, tokens.rows)
            lengths, at = packing.count_by_row(is_kept, tokens.rows, is_cut), tf.where(is_kept)
            return lengths, *(tf.gather_nd(column, at) for column in columns)

        whole = tokens.lengths, *columns
        lengths, ids, roles, rows, inside = packing.cond_as_loop(
            tf.reduce_any(is_cut, 0), cut, whole
        )
        codes = positions.positions(roles, rows, inside, found.has_topic)
        return encoded._replace(ids=ids, lengths=lengths, positions=codes)

    def _with_topic_words(self, encoded: Encoded, found: mentions.Mentions) -> Encoded:
        def thoroughly(odd: tf.Tensor) -> tf.Tensor:
            return tf.strings.lower(self.style.normalize(odd), "utf-8")

        is_odd = ~tf.strings.regex_full_match(found.names, patterns.NORMAL_ASCII)
        names = tf.strings.lower(tokenizer.rewrite_where(is_odd, thoroughly, found.names))
        words = tokenizer.split(tf.strings.regex_replace(names, r"'s\b|[\pP$]", " "), " \t")
        keys = words.values if self.style.folds_case else topic_key(words.values)
        return encoded._replace(
            topic_ids=tf.maximum(self.lookup.table.lookup(keys), UNKNOWN_ID),
            topic_lengths=words.counts(names),
            topic_index=found.name_index,
        )


def _with_lines_as_sentences(texts: tf.Tensor, topics: tf.Tensor) -> tf.Tensor:
    """The points of a list seldom end in a full stop, and a line break is no token."""
    is_long = (tf.strings.length(texts) > _BYTES_OF_A_LONG_TEXT) & tf.not_equal(topics, "")
    return tokenizer.rewrite_where(
        is_long, lambda long: tf.strings.regex_replace(long, _UNMARKED_LINE_END, r"\1 . \2"), texts
    )
