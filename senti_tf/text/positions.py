"""Where each token stands in relation to its topic's mentions, and which are near enough."""

import string

import tensorflow as tf

from senti_tf.text import clauses, packing
from senti_tf.text.clauses import HARD
from senti_tf.text.tokens import Tokens

NO_TOPIC, NOT_MENTIONED, MENTION = range(3)
_FIRST_RELATIVE = 3
_BUCKET_OF_DISTANCE = (0, 0, 1, 2, 3, 3, 4, 4, 4, 5)
_BUCKETS = _BUCKET_OF_DISTANCE[-1] + 1
POSITIONS = _FIRST_RELATIVE + (HARD + 1) * _BUCKETS * 2
SHORT_TEXT = 48  # tokens; such a text is read whole, and nothing further from a mention is read

# A place adds up tokens, breaks and rows, each in its own bits, so one subtraction compares all.
_BREAK_BITS = 16
_OTHER_ROW = 2**31 - 1  # more than the breaks of `patterns.MAX_CHARACTERS` can come to
_NOWHERE = 2**62


def _only_seems_to_open(tokens: Tokens, opens: tf.Tensor) -> tf.Tensor:
    """Where a writer starts sentences with capitals, none starts in "ca. 2" or "Amazon.com"."""
    is_small = [chr(byte) in string.ascii_lowercase + string.digits for byte in range(256)]
    small = opens & tf.gather(is_small, tf.cast(tokens.spellings.first_bytes(), tf.int32))
    some, every = (packing.count_by_row(of, tokens.rows, tokens.lengths) for of in (small, opens))
    return small & tf.gather(2 * some < every, tokens.rows)


def around_mentions(tokens: Tokens, roles: tf.Tensor, inside: tf.Tensor) -> tf.Tensor:
    """The tokens of each sentence with a mention, and of the next if it goes on with that one.

    Takes int32 [tokens] and bool [tokens]; returns bool [tokens].
    """
    rows, lengths = tokens.rows, tokens.lengths
    is_end = tf.cast((roles & clauses.ENDS_SENTENCE) > 0, tf.int32)
    # Each row leaves a number unused, so that no sentence follows one of another row.
    sentences = tf.cumsum(is_end, exclusive=True) + 2 * rows + 1
    numbers = tf.range(tf.reduce_sum(is_end) + 2 * tf.size(lengths) + 1)
    is_about = packing.count_by_row(inside, sentences, numbers) > 0
    opens = tf.not_equal(sentences, tf.pad(sentences, [[1, 0]])[:-1])
    refers_back = (opens & ((roles & clauses.REFERS_BACK) > 0)) | _only_seems_to_open(tokens, opens)
    goes_on = packing.count_by_row(refers_back, sentences, numbers) > 0
    is_about |= goes_on & tf.concat([[False], is_about[:-1]], 0)

    # A text with no full stops is one long sentence.
    seen, at = tf.pad(tf.cumsum(tf.cast(inside, tf.int32)), [[1, 0]]), tf.range(tf.size(rows))
    limits = tf.cumsum(lengths)
    first = tf.maximum(at - SHORT_TEXT, tf.gather(limits - lengths, rows))
    limit = tf.minimum(at + SHORT_TEXT + 1, tf.gather(limits, rows))
    return tf.gather(is_about, sentences) & (tf.gather(seen, limit) > tf.gather(seen, first))


def _position(apart: tf.Tensor, side: int) -> tf.Tensor:
    """From the difference of two places; `POSITIONS` or more where their rows differ."""
    apart = tf.cast(tf.minimum(apart, _OTHER_ROW), tf.int32)
    crossed = tf.minimum(tf.bitwise.right_shift(apart, _BREAK_BITS), HARD)
    crossed += tf.cast(tf.equal(apart, _OTHER_ROW), tf.int32)
    distance = tf.minimum(apart & (2**_BREAK_BITS - 1), len(_BUCKET_OF_DISTANCE) - 1)
    by_distance = [_FIRST_RELATIVE + 2 * bucket + side for bucket in _BUCKET_OF_DISTANCE]
    return crossed * (2 * _BUCKETS) + packing.gather_scalars(by_distance, distance)


def positions(
    roles: tf.Tensor, rows: tf.Tensor, inside: tf.Tensor, has_topic: tf.Tensor
) -> tf.Tensor:
    """Codes each token's side, distance and clause breaks from the nearest mention.

    Takes int32 [tokens] twice, bool [tokens] and bool [batch]; returns int32 [tokens].
    """
    places = tf.cumsum(tf.cast(1 + (roles & HARD) * 2**_BREAK_BITS, tf.int64))
    places += tf.cast(rows, tf.int64) * _OTHER_ROW

    mentions = tf.concat([[-_NOWHERE], tf.gather_nd(places, tf.where(inside)), [_NOWHERE]], 0)
    seen = tf.cumsum(tf.cast(inside, tf.int32))
    code = tf.minimum(
        _position(places - packing.gather_scalars(mentions, seen), side=0),
        _position(packing.gather_scalars(mentions[1:], seen) - places, side=1),
    )
    unrelated = packing.gather_scalars(tf.where(has_topic, NOT_MENTIONED, NO_TOPIC), rows)
    return tf.where(inside, MENTION, tf.where(code < POSITIONS, code, unrelated))
