"""Where a text mentions its topic, and where each word stands in relation to that."""

import tensorflow as tf

from senti_tf.text import inflection, packing, tokenizer, vocabulary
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


class Finder:
    """Finds the runs of whole tokens that spell a name, ignoring case, spaces and punctuation."""

    def __init__(self, words: Words, rows: tf.Tensor) -> None:
        others, which = tf.unique(words.other_spellings)
        self._keys, plain_count = (
            tf.concat([words.chunks, squash(others)], 0),
            tf.size(words.chunks),
        )
        self._index = packing.gather_scalars(
            tf.concat([tf.range(plain_count), plain_count + which], 0), words.index
        )
        sizes = packing.gather_scalars(tf.strings.length(self._keys), self._index)
        self._ends = tf.cumsum(sizes)
        self._starts, self._has_letters = self._ends - sizes, sizes > 0
        self._initials = packing.gather_scalars(_initials(self._keys), self._index)
        self._rows, self._row_limits = rows, tf.cumsum(words.lengths)

    def exactly(self, names: tf.Tensor) -> tf.Tensor:
        """Takes a squashed, lower-case name for each row. Marks its mentions, as bool [tokens]."""
        first, rows = self._possible_starts(names)
        wanted = tf.gather(names, rows)
        spelled, limit = self._runs(first, rows, tf.strings.length(wanted))
        return self._marks(first, tf.where(tf.equal(spelled, wanted), limit, first))

    def in_any_form(self, names: tf.Tensor, stems: tf.Tensor) -> tf.Tensor:
        """The same, but the last word may have another number or tense."""
        first, rows = self._possible_starts(names)
        wanted, stems = tf.gather(names, rows), tf.gather(stems, rows)
        stem_sizes = tf.strings.length(stems)
        spelled, limit = self._runs(first, rows, stem_sizes)
        is_exact = tf.equal(spelled, wanted)
        has_stem = tf.equal(tf.strings.substr(spelled, tf.zeros_like(first), stem_sizes), stems)
        near = tf.where(has_stem & ~is_exact)
        found = tf.where(is_exact, limit, first)

        def with_near_ones() -> tf.Tensor:
            start, row, name, form, form_limit = (
                tf.gather_nd(vector, near) for vector in (first, rows, wanted, spelled, limit)
            )
            # What looked like an ending may be a token of its own, as in "Model S".
            whole, whole_limit = self._runs(start, row, tf.strings.length(name))
            end = tf.where(inflection.are_forms_of_one_word(form, name), form_limit, start)
            end = tf.where(tf.equal(whole, name), whole_limit, end)
            return tf.tensor_scatter_nd_update(found, near, end)

        return self._marks(first, packing.cond_as_loop(tf.size(near) > 0, with_near_ones, found))

    def _possible_starts(self, names: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """Tokens, and their rows. Integers rule out nearly all, so few strings are compared."""
        wanted = packing.gather_scalars(_initials(names), self._rows)
        first = packing.indices_where(tf.equal(self._initials, wanted) & self._has_letters)
        return first, tf.gather(self._rows, first)

    def _runs(
        self, first: tf.Tensor, rows: tf.Tensor, sizes: tf.Tensor
    ) -> tuple[tf.Tensor, tf.Tensor]:
        """The spelling and limit of the shortest run from `first` with `sizes` bytes or more."""
        ends = tf.gather(self._starts, first) + sizes
        last = packing.search(tf.raw_ops.LowerBound, self._ends, ends)
        limit = tf.minimum(last + 1, tf.gather(self._row_limits, rows))
        keys = tf.gather(self._keys, tf.gather(self._index, packing.ranges(first, limit)))
        spelled = tf.strings.unsorted_segment_join(
            keys, packing.row_ids(limit - first), tf.size(first)
        )
        return tf.strings.lower(spelled), limit

    def _marks(self, first: tf.Tensor, limit: tf.Tensor) -> tf.Tensor:
        covered = packing.ranges(first, limit)
        return packing.count_by_row(tf.ones_like(covered), covered, self._rows) > 0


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
