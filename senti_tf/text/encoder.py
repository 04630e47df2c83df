"""From raw texts and topics to the integers that the members read."""

from pathlib import Path
from typing import NamedTuple

import tensorflow as tf

from senti_tf.text import mentions, packing, patterns, respelling, tokenizer
from senti_tf.text.vocabulary import RESERVED, UNKNOWN_ID, Vocabulary

_MISSING = -1
_PAST_MOST_TOKENS = 2 * patterns.MAX_CHARACTERS
_SHORTEST_GUESS = 6  # shorter words share their consonants with too many others
# Punctuation, links and mentions occur in every language, so they say nothing about `known`.
_TELLS_LANGUAGE = [
    word == RESERVED[UNKNOWN_ID] or (word.isalpha() and word not in ("url", "author"))
    for word in RESERVED
] + [True]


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


class TextEncoder(tf.Module):
    def __init__(self, vocabulary_file: Path, modern_text: bool, mark_mentions: bool) -> None:
        super().__init__()
        self._modern_text = modern_text
        self._mark_mentions = mark_mentions
        self._hashtag_pattern = respelling.hashtag_pattern(Vocabulary.load(vocabulary_file).words)
        self.table = tf.lookup.StaticHashTable(
            tf.lookup.TextFileInitializer(str(vocabulary_file), tf.string, 0, tf.int64, 1),
            _MISSING,
        )

    def __call__(self, texts: tf.Tensor, topics: tf.Tensor | None = None) -> Encoded:
        """Takes string [batch]. An empty topic gives the same as none."""
        kept = tokenizer.cut(texts, patterns.MAX_CHARACTERS)
        tokens = tokenizer.tokenize(kept)
        ids = self._look_up(tokenizer.vocabulary_keys(tokens.spellings, self._modern_text))
        known = ids >= 0
        if self._modern_text:
            tokens, ids, known = self._respell(tokens, ids)
        ids = tf.maximum(ids, UNKNOWN_ID)
        telling = tf.gather(_TELLS_LANGUAGE, tf.minimum(ids, len(RESERVED)))
        ids, rows = packing.pick(ids, tokens.index), packing.row_ids(tokens.lengths)
        # One sum carries both counts, since each pass over the tokens is dear.
        marks = tf.cast(telling, tf.int32) * (1 + _PAST_MOST_TOKENS * tf.cast(known, tf.int32))
        counts = packing.count_by_row(packing.pick(marks, tokens.index), rows, tokens.lengths)
        known_count, telling_count = counts // _PAST_MOST_TOKENS, counts % _PAST_MOST_TOKENS
        encoded = Encoded(
            ids=ids,
            positions=None,
            lengths=tokens.lengths,
            topic_ids=tf.zeros([0], tf.int32),
            topic_lengths=tf.zeros([1], tf.int32),
            topic_index=None,
            known=tf.cast(known_count / tf.maximum(telling_count, 1), tf.float32),
            truncated=tf.strings.length(kept) < tf.strings.length(texts),
            topic_mentioned=tf.zeros_like(tokens.lengths, tf.bool),
        )
        return encoded if topics is None else self._add_topics(encoded, tokens, rows, topics)

    def _look_up(self, keys: tf.Tensor) -> tf.Tensor:
        return tf.cast(self.table.lookup(keys), tf.int32)

    def _nearest_words(self, spellings: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """Ids by spelling or with repeats dropped; and those with guesses added."""
        lowered = tf.strings.lower(spellings, "utf-8")
        exact = self._look_up(lowered)
        missed = packing.true_at(exact < 0)
        spellings, lowered = tf.gather(spellings, missed), tf.gather(lowered, missed)
        squeezed = respelling.squeezed_keys(lowered)
        close = self._look_up(squeezed)
        # A capital suggests a name, which must not borrow the feeling of a word that it resembles.
        may_guess = tf.equal(spellings, lowered) & (tf.strings.length(lowered) >= _SHORTEST_GUESS)
        hard = packing.true_at((close < 0) & may_guess)
        guesses = self._look_up(respelling.consonant_keys(tf.gather(squeezed, hard)))
        ids = packing.replace_at(exact, missed, close)
        return ids, packing.replace_at(ids, tf.gather(missed, hard), guesses)

    def _respell(
        self, tokens: tokenizer.Tokens, ids: tf.Tensor
    ) -> tuple[tokenizer.Tokens, tf.Tensor, tf.Tensor]:
        """Replaces each unknown token by its parts. Returns their ids, and which are no guess."""
        unknown = packing.true_at(ids < 0)
        parts, part_counts = respelling.split_compounds(
            tf.gather(tokens.spellings, unknown), self._hashtag_pattern
        )
        close, part_ids = self._nearest_words(parts)

        # The parts go after the old spellings; each token then expands to a range of spellings.
        old_count = tf.size(ids)
        starts = packing.replace_at(
            tf.range(old_count), unknown, old_count + tf.cumsum(part_counts, exclusive=True)
        )
        counts = packing.replace_at(tf.ones_like(ids), unknown, part_counts)
        starts, counts = packing.pick(starts, tokens.index), packing.pick(counts, tokens.index)
        expanded = tokenizer.Tokens(
            tf.concat([tokens.spellings, parts], 0),
            packing.ranges(starts, starts + counts),
            packing.count_by_row(counts, packing.row_ids(tokens.lengths), tokens.lengths),
        )
        return expanded, tf.concat([ids, part_ids], 0), tf.concat([ids, close], 0) >= 0

    def _add_topics(
        self, encoded: Encoded, tokens: tokenizer.Tokens, rows: tf.Tensor, topics: tf.Tensor
    ) -> Encoded:
        topics, topic_index = tf.unique(tokenizer.cut(topics, patterns.MAX_TOPIC_CHARACTERS))
        topics = tf.strings.lower(tokenizer.normalize(topics), "utf-8")
        squashed = tf.gather(mentions.squash(topics), topic_index)
        inside = mentions.find(tokens, rows, squashed)
        if self._mark_mentions:
            has_topic = tf.strings.length(squashed) > 0
            positions = mentions.positions(encoded.ids, rows, inside, has_topic)
            encoded = encoded._replace(positions=positions)
        words, topic_lengths = tokenizer.split_on_spaces(
            tf.strings.regex_replace(topics, r"'s\b|[\pP$]", " ")
        )
        topic_ids = self._look_up(words if self._modern_text else topic_key(words))
        return encoded._replace(
            topic_ids=tf.maximum(topic_ids, UNKNOWN_ID),
            topic_lengths=topic_lengths,
            topic_index=topic_index,
            topic_mentioned=packing.count_by_row(inside, rows, tokens.lengths) > 0,
        )
