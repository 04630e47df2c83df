"""Where a text mentions its topic, and where each word stands in relation to that."""

import tensorflow as tf

from senti_tf.text import packing, vocabulary
from senti_tf.text.tokenizer import Tokens, first_bytes, rewrite_unless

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


def squash(strings: tf.Tensor) -> tf.Tensor:
    """Removes what a match ignores: case, spaces and punctuation, `@`, `#` and `$` included."""
    return rewrite_unless(
        "[a-z0-9]*",
        lambda odd: tf.strings.regex_replace(tf.strings.lower(odd, "utf-8"), r"[\pP\s$]+", ""),
        tf.strings.lower(strings),
    )


def find(tokens: Tokens, rows: tf.Tensor, squashed_topics: tf.Tensor) -> tf.Tensor:
    """Marks, as bool [tokens], each run of whole tokens that spells its row's topic."""
    keys = squash(tokens.spellings)
    sizes = tf.gather(tf.strings.length(keys), tokens.index)
    ends = tf.cumsum(sizes)

    # Integers rule out nearly every start, which leaves few strings to compare.
    initials = tf.gather(first_bytes(keys), tokens.index)
    first = packing.true_at(
        tf.equal(initials, tf.gather(first_bytes(squashed_topics), rows)) & (sizes > 0)
    )
    wanted = tf.gather(squashed_topics, tf.gather(rows, first))
    last = tf.raw_ops.LowerBound(
        sorted_inputs=ends[None],
        values=(tf.gather(ends - sizes, first) + tf.strings.length(wanted))[None],
    )[0]
    limit = tf.minimum(last + 1, tf.gather(tf.cumsum(tokens.lengths), tf.gather(rows, first)))

    covered, candidate = packing.ranges(first, limit), packing.row_ids(limit - first)
    spelled = tf.strings.unsorted_segment_join(
        tf.gather(keys, tf.gather(tokens.index, covered)), candidate, tf.size(first)
    )
    matches = tf.cast(tf.gather(tf.equal(spelled, wanted), candidate), tf.int32)
    return tf.math.unsorted_segment_sum(matches, covered, tf.size(rows)) > 0


def positions(
    ids: tf.Tensor, rows: tf.Tensor, inside: tf.Tensor, has_topic: tf.Tensor
) -> tf.Tensor:
    """Codes each token's side, distance and clause breaks from the nearest mention.

    Takes int32 [tokens] twice, bool [tokens] and bool [batch]; returns int32 [tokens].
    """
    here = tf.range(tf.size(ids))
    breaks = tf.gather(_BREAK_OF_ID, tf.minimum(ids, len(_BREAK_OF_ID) - 1))
    breaks_so_far = tf.cumsum(breaks)

    # The mentions on either side, [2, tokens]. Where there is none, token 0 stands in.
    mentions = tf.pad(packing.true_at(inside), [[1, 1]])
    seen = tf.cumsum(tf.cast(inside, tf.int32))
    nearest = tf.gather(mentions, tf.stack([seen, seen + 1]))
    side = tf.constant([[0], [1]])
    real = tf.equal(tf.gather(rows, nearest), rows) & tf.stack(
        [seen > 0, seen < tf.size(mentions) - 2]
    )

    crossed = tf.minimum(tf.abs(breaks_so_far - tf.gather(breaks_so_far, nearest)), _HARD)
    distance = tf.minimum(tf.abs(here - nearest), len(_BUCKET_OF_DISTANCE) - 1)
    codes = (crossed * _BUCKETS + tf.gather(_BUCKET_OF_DISTANCE, distance)) * 2 + side
    code = tf.reduce_min(tf.where(real, codes + _FIRST_RELATIVE, POSITIONS), axis=0)
    unrelated = tf.gather(tf.where(has_topic, NOT_MENTIONED, NO_TOPIC), rows)
    return tf.where(inside, MENTION, tf.where(code < POSITIONS, code, unrelated))
