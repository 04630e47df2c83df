"""Where a text mentions its topic, and where each word stands in relation to that."""

import tensorflow as tf

from senti_tf.text import packing, tokenizer, vocabulary
from senti_tf.text.word_lookup import Words

NO_TOPIC, NOT_MENTIONED, MENTION = range(3)
_FIRST_RELATIVE = 3
_BUCKET_OF_DISTANCE = (0, 0, 1, 2, 3, 3, 4, 4, 4, 5)
_BUCKETS = _BUCKET_OF_DISTANCE[-1] + 1
_HARD = 3  # a hard break counts as this many soft ones, and more than that makes no difference
POSITIONS = _FIRST_RELATIVE + (_HARD + 1) * _BUCKETS * 2

_BREAK_OF_ID = [
    _HARD if word in vocabulary.HARD_BREAKS else int(word in vocabulary.SOFT_BREAKS)
    for word in vocabulary.RESERVED
]
# A place adds up tokens, breaks and rows, each in its own bits, so one subtraction compares all.
_BREAK_BITS = 16
_OTHER_ROW = 2**31 - 1  # more than the breaks of `patterns.MAX_CHARACTERS` can come to
_NOWHERE = 2**62
_LOWER_CASE = 0x20


def squash(strings: tf.Tensor) -> tf.Tensor:
    """Removes spaces and punctuation, `@`, `#` and `$` included. ASCII capitals may remain."""
    return tokenizer.rewrite_where(
        ~tf.strings.regex_full_match(strings, "[A-Za-z0-9]*"),
        lambda odd: tf.strings.regex_replace(tf.strings.lower(odd, "utf-8"), r"[\pP\s$]+", ""),
        strings,
    )


def _initials(strings: tf.Tensor) -> tf.Tensor:
    return tf.bitwise.bitwise_or(tokenizer.first_bytes(strings), _LOWER_CASE)


def find(words: Words, rows: tf.Tensor, squashed_topics: tf.Tensor) -> tf.Tensor:
    """Marks, as bool [tokens], each run of whole tokens that spells its row's lower-case topic."""
    others, which = tf.unique(words.other_spellings)
    keys, plain_count = tf.concat([words.chunks, squash(others)], 0), tf.size(words.chunks)
    index = packing.gather_scalars(
        tf.concat([tf.range(plain_count), plain_count + which], 0), words.index
    )
    sizes = packing.gather_scalars(tf.strings.length(keys), index)
    ends = tf.cumsum(sizes)

    # Integers rule out nearly every start, which leaves few strings to compare.
    wanted_initials = packing.gather_scalars(_initials(squashed_topics), rows)
    first = packing.indices_where(
        tf.equal(packing.gather_scalars(_initials(keys), index), wanted_initials) & (sizes > 0)
    )
    first_rows = tf.gather(rows, first)
    wanted = tf.gather(squashed_topics, first_rows)
    last = tf.raw_ops.LowerBound(
        sorted_inputs=ends[None],
        values=(tf.gather(ends - sizes, first) + tf.strings.length(wanted))[None],
    )[0]
    limit = tf.minimum(last + 1, tf.gather(tf.cumsum(words.lengths), first_rows))

    covered, candidate = packing.ranges(first, limit), packing.row_ids(limit - first)
    spelled = tf.strings.unsorted_segment_join(
        tf.gather(keys, tf.gather(index, covered)), candidate, tf.size(first)
    )
    matches = tf.cast(tf.gather(tf.equal(tf.strings.lower(spelled), wanted), candidate), tf.int32)
    return tf.math.unsorted_segment_sum(matches, covered, tf.size(rows)) > 0


def _position(apart: tf.Tensor, side: int) -> tf.Tensor:
    """From the difference of two places; `POSITIONS` or more where their rows differ."""
    apart = tf.cast(tf.minimum(apart, _OTHER_ROW), tf.int32)
    crossed = tf.minimum(tf.bitwise.right_shift(apart, _BREAK_BITS), _HARD)
    crossed += tf.cast(tf.equal(apart, _OTHER_ROW), tf.int32)
    distance = tf.minimum(apart & (2**_BREAK_BITS - 1), len(_BUCKET_OF_DISTANCE) - 1)
    by_distance = [_FIRST_RELATIVE + 2 * bucket + side for bucket in _BUCKET_OF_DISTANCE]
    return crossed * (2 * _BUCKETS) + packing.gather_scalars(by_distance, distance)


def positions(
    ids: tf.Tensor, rows: tf.Tensor, inside: tf.Tensor, has_topic: tf.Tensor
) -> tf.Tensor:
    """Codes each token's side, distance and clause breaks from the nearest mention.

    Takes int32 [tokens] twice, bool [tokens] and bool [batch]; returns int32 [tokens].
    """
    steps = tf.constant([1 + (breaks << _BREAK_BITS) for breaks in _BREAK_OF_ID], tf.int64)
    places = tf.cumsum(packing.gather_scalars(steps, tf.minimum(ids, len(_BREAK_OF_ID) - 1)))
    places += tf.cast(rows, tf.int64) * _OTHER_ROW

    mentions = tf.concat([[-_NOWHERE], tf.gather_nd(places, tf.where(inside)), [_NOWHERE]], 0)
    seen = tf.cumsum(tf.cast(inside, tf.int32))
    code = tf.minimum(
        _position(places - packing.gather_scalars(mentions, seen), side=0),
        _position(packing.gather_scalars(mentions[1:], seen) - places, side=1),
    )
    unrelated = packing.gather_scalars(tf.where(has_topic, NOT_MENTIONED, NO_TOPIC), rows)
    return tf.where(inside, MENTION, tf.where(code < POSITIONS, code, unrelated))
