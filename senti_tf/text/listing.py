"""A text's words and mentions as strings, for the `tokens` signature."""

import tensorflow as tf

from senti_tf.text import clauses, forms, language, patterns, tokenizer
from senti_tf.text.encoder import TextEncoder
from senti_tf.text.tokens import CONTINUES


def list_words(encoder: TextEncoder, texts: tf.Tensor, topics: tf.Tensor) -> dict[str, tf.Tensor]:
    """Every output is [batch]. Words and stems have a space between them; marks are 0 or 1."""
    kept = tokenizer.cut(texts, patterns.MAX_CHARACTERS)
    # A reply has to be valid UTF-8, whatever the request was.
    valid = tf.strings.unicode_transcode(kept, "UTF-8", "UTF-8")
    tokens = encoder.lookup(encoder.style.strip_tags(valid))
    found = encoder.find(tokens, topics)
    at = tf.where(tf.not_equal(tokens.joins, CONTINUES))
    rows, (words, which) = tf.gather_nd(tokens.rows, at), tokens.spellings.distinct(at)

    def joined(strings: tf.Tensor, separator: str) -> tf.Tensor:
        return tf.strings.unsorted_segment_join(strings, rows, tf.size(texts), separator)

    def marks(by_token: tf.Tensor) -> tf.Tensor:
        return joined(tf.where(tf.gather_nd(by_token, at), "1", "0"), "")

    return {
        "words": joined(tf.gather(words, which), " "),
        "stems": joined(_stems(encoder, words, which, tf.gather(tokens.languages, rows)), " "),
        "in_mention": marks(found.inside),
        "parts_clauses": marks((encoder.roles(tokens) & clauses.HARD) > 0),
        "topic_mentioned": found.mentioned,
        "language": tf.gather(language.codes(), tokens.languages),
    }


def _stems(
    encoder: TextEncoder, words: tf.Tensor, which: tf.Tensor, languages: tf.Tensor
) -> tf.Tensor:
    """An English word's is the first of its possible bases that the vocabulary has."""
    count, grammar = len(language.names()), encoder.finder.forms
    pairs, which = tf.unique(tf.cast(which, tf.int64) * count + tf.cast(languages, tf.int64))
    words, languages = tf.gather(words, pairs // count), tf.cast(pairs % count, tf.int32)
    lowered = tokenizer.lower(tf.strings.regex_replace(words, r"^#(.)", r"\1"))
    keeps_accents = tf.gather(grammar.setting("keeps_accents", False), languages)
    keys = tf.where(keeps_accents, lowered, forms.without_accents(lowered))

    bases = grammar.bases(keys)
    is_base = tf.not_equal(bases, keys) & (encoder.lookup.table.lookup(bases) > 0)
    first = tf.stack(
        [tf.argmax(tf.cast(is_base, tf.int32), 0, tf.int32), tf.range(tf.size(keys))], 1
    )
    english = tf.where(tf.reduce_any(is_base, 0), tf.gather_nd(bases, first), keys)
    is_english = tf.equal(languages, language.ENGLISH)
    return tf.gather(tf.where(is_english, english, grammar.stems(keys, languages)), which)
