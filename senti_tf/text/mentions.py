"""Where a text mentions its topic: a run of whole words that spells it, in any of its forms.

Words are compared by their keys, which have no case, accents or punctuation. In a script without
spaces, each character is a word.
"""

from typing import Any, NamedTuple

import tensorflow as tf

from senti_tf.text import forms, packing, tokenizer
from senti_tf.text.styles import Style
from senti_tf.text.tokens import APART, CONTINUES, Tokens
from senti_tf.text.vocabulary import HARD_BREAKS, SOFT_BREAKS, UNKNOWN_ID, Vocabulary

_LOWER_CASE = 0x2020
_PUNCTUATION = r"[\pP$]+"
_LAST_BREAK_ID = len(SOFT_BREAKS) + len(HARD_BREAKS)


class Mentions(NamedTuple):
    inside: tf.Tensor  # bool [tokens]
    mentioned: tf.Tensor  # bool [batch]
    has_topic: tf.Tensor  # bool [batch]
    names: tf.Tensor  # string [names]
    name_index: tf.Tensor  # int32 [batch], the name that stands for each row's topic


def word_keys(tokens: tf.Tensor) -> tokenizer.Pieces:
    """With their accents still. A token gives none, one or, without spaces, one a character."""

    def rewrite(joined: tf.Tensor) -> tf.Tensor:
        bare = tf.strings.regex_replace(joined, _PUNCTUATION, "")
        return tokenizer.fence_unspaced(tf.strings.regex_replace(bare, "ß", "ss"))

    return tokenizer.split(tokenizer.rewrite_as_one(rewrite, tokenizer.lower(tokens)), "\t")


def _initials(keys: tf.Tensor) -> tf.Tensor:
    """The first two bytes, as one number that is the same for ASCII in either case."""
    return tf.reshape(tf.io.decode_raw(keys, tf.int16, fixed_length=2), [-1]) | _LOWER_CASE


class _Names:
    """Topics, each as its words and as those joined."""

    def __init__(self, names: tf.Tensor, keeps_accents: tf.Tensor, style: Style) -> None:
        def keys_of(tokens: tokenizer.Pieces) -> tokenizer.Pieces:
            keys = word_keys(tokens.values)
            rows = tf.gather(tokens.rows, keys.rows)
            plain = forms.without_accents(keys.values)
            return tokenizer.Pieces(tf.where(tf.gather(keeps_accents, rows), keys[0], plain), rows)

        def part(joined: tf.Tensor) -> tf.Tensor:
            return tf.strings.regex_replace(joined, r"\p{Lu}\p{Ll}+|\pN+|\pP", "\t\\0\t")

        tokens = style.tokenize(names)
        words = keys_of(tokens)
        self.words, self.word_counts = tf.concat([words.values, [""]], 0), words.counts(names)
        self.first_words = tf.cumsum(self.word_counts, exclusive=True)
        self.joined = tf.strings.unsorted_segment_join(words.values, words.rows, tf.size(names))
        self.sizes = tf.strings.length(self.joined)
        self.starts = tf.cumsum(self.sizes, exclusive=True)
        self.has_punctuation = tf.strings.regex_full_match(names, r".*\pP.*")

        # A text may put a space wherever the name shows a joint, as in PlayStation or Wi-Fi.
        parts = tokenizer.split(tokenizer.rewrite_as_one(part, tokens.values), "\t")
        parts = keys_of(tokenizer.Pieces(parts.values, tf.gather(tokens.rows, parts.rows)))
        joints = tf.cumsum(tf.strings.length(parts.values), exclusive=True)
        every_byte = tf.range(tf.reduce_sum(self.sizes))
        self.is_joint = packing.count_by_row(tf.ones_like(joints), joints, every_byte) > 0


class _Words:
    """The words of a batch, which are its tokens less punctuation and later pieces."""

    def __init__(self, tokens: Tokens, keeps_accents: tf.Tensor) -> None:
        index, chunks, others = tokens.spellings
        others, which = tf.unique(others)
        keys, plain_count = word_keys(others), tf.size(chunks)
        counts = keys.counts(others)
        firsts = tf.gather(plain_count + tf.cumsum(counts, exclusive=True), which)
        firsts = packing.gather_scalars(tf.concat([tf.range(plain_count), firsts], 0), index)
        counts = tf.concat([tf.ones([plain_count], tf.int32), tf.gather(counts, which)], 0)
        counts = packing.gather_scalars(counts, index)
        index, self.owners = packing.ranges(firsts, firsts + counts), packing.row_ids(counts)

        self.rows = packing.gather_scalars(tokens.rows, self.owners)
        has_accents = packing.gather_scalars(keeps_accents, self.rows) & (index >= plain_count)
        self._index = index + tf.where(has_accents, tf.size(keys.values), 0)
        self._keys = tf.concat([chunks, forms.without_accents(keys.values), keys.values], 0)
        self.sizes = packing.gather_scalars(tf.strings.length(self._keys), self._index)
        self.initials = packing.gather_scalars(_initials(self._keys), self._index)
        self.ends = tf.cumsum(self.sizes)
        self.row_limits = tf.cumsum(packing.count_by_row(counts, tokens.rows, tokens.lengths))

    def keys(self, at: tf.Tensor) -> tf.Tensor:
        return tf.strings.lower(tf.gather(self._keys, tf.gather(self._index, at)))


class _Runs(NamedTuple):
    first: tf.Tensor  # int32 [runs], into the words
    limit: tf.Tensor
    rows: tf.Tensor

    def where(self, chosen: tf.Tensor) -> "_Runs":
        at = tf.where(chosen)
        return _Runs(*(tf.gather_nd(column, at) for column in self))

    def words(self) -> tuple[tf.Tensor, tf.Tensor]:
        """Each word of each run, and the run that it is in."""
        return packing.ranges(self.first, self.limit), packing.row_ids(self.limit - self.first)


class _Search:
    """For one name in each row, given as an index into `names`."""

    def __init__(self, tokens: Tokens, words: _Words, names: _Names, index: tf.Tensor) -> None:
        self._tokens, self._words, self._names, self._index = tokens, words, names, index

    def _of_name(self, by_name: tf.Tensor, rows: tf.Tensor) -> tf.Tensor:
        return tf.gather(by_name, tf.gather(self._index, rows))

    def starts(self) -> tf.Tensor:
        """Which words begin as the name does. Integers rule out nearly all, so it is quick."""
        words, names = self._words, self._names
        wanted = tf.where(names.sizes > 0, _initials(names.joined), 0)
        differences = words.initials - packing.gather_scalars(
            tf.gather(wanted, self._index), words.rows
        )
        return tf.equal(differences & tf.where(words.sizes > 1, tf.constant(-1, tf.int16), 0xFF), 0)

    def by_letters(self, starts: tf.Tensor) -> tuple[_Runs, tf.Tensor, tf.Tensor]:
        """Runs that are as long as the name and break only where it may; their keys; the name."""
        words, names, first = self._words, self._names, packing.indices_where(starts)
        rows, offsets = tf.gather(words.rows, first), words.ends - words.sizes
        ends = tf.gather(offsets, first) + self._of_name(names.sizes, rows)
        last = packing.search(tf.raw_ops.LowerBound, words.ends, ends)
        runs = _Runs(first, tf.minimum(last + 1, tf.gather(words.row_limits, rows)), rows)

        at, run = runs.words()
        shifts = self._of_name(names.starts, rows) - tf.gather(offsets, first)
        may_break = tf.gather(names.is_joint, tf.gather(offsets, at) + tf.gather(shifts, run))
        is_apart = tf.equal(tf.gather(self._tokens.joins, tf.gather(words.owners, at)), APART)
        runs = runs.where(tf.equal(packing.count_by_row(is_apart & ~may_break, run, first), 0))
        at, run = runs.words()
        spelled = tf.strings.unsorted_segment_join(words.keys(at), run, tf.size(runs.first))
        return runs, spelled, self._of_name(names.joined, runs.rows)

    def by_words(self, starts: tf.Tensor) -> tuple[_Runs, tf.Tensor, tf.Tensor, tf.Tensor]:
        """Runs of as many words as the name has; and for each word its run, its key, the name's."""
        words, names, first = self._words, self._names, packing.indices_where(starts)
        rows = tf.gather(words.rows, first)
        runs = _Runs(first, first + self._of_name(names.word_counts, rows), rows)
        runs = runs.where((runs.limit > first) & (runs.limit <= tf.gather(words.row_limits, rows)))
        at, run = runs.words()
        shifts = self._of_name(names.first_words, runs.rows) - runs.first
        return runs, run, words.keys(at), tf.gather(names.words, at + tf.gather(shifts, run))

    def _spans_a_break(self, runs: _Runs) -> tf.Tensor:
        """Where no space parts words, a comma does. Elsewhere names hold them: Washington, DC."""
        later, run = runs._replace(first=runs.first + 1).words()
        previous, own = (tf.gather(self._words.owners, at) for at in (later - 1, later))
        ids = tf.gather(self._tokens.ids, tf.maximum(own - 1, previous))
        is_break = (own - 1 > previous) & (ids > UNKNOWN_ID) & (ids <= _LAST_BREAK_ID)
        is_break &= tokenizer.is_unspaced(self._words.keys(later))
        is_expected = self._of_name(self._names.has_punctuation, runs.rows)
        return (packing.count_by_row(is_break, run, runs.first) > 0) & ~is_expected

    def marks(self, runs: _Runs) -> tf.Tensor:
        covered, _ = runs.where(~self._spans_a_break(runs)).words()
        return packing.count_by_row(tf.ones_like(covered), covered, self._words.rows) > 0


class Finder:
    def __init__(self, vocabulary: Vocabulary, style: Style) -> None:
        self._style, self.forms = style, forms.Forms(vocabulary)
        self._keeps_accents = self.forms.setting("keeps_accents", False)

    def __call__(self, tokens: Tokens, topics: tf.Tensor) -> Mentions:
        """Looks for each name of `price|cost` in turn. The first mentioned stands for the topic."""
        keeps_accents = tf.gather(self._keeps_accents, tokens.languages)
        topics, which = tf.unique(topics)
        distinct, topic_index = tf.unique(2 * which + tf.cast(keeps_accents, tf.int32))
        topics = tf.gather(topics, distinct // 2)
        alternatives = tokenizer.split(topics, "|" if self._style.finds_forms else "\0")
        spelled = tf.concat([[""], alternatives.values], 0)  # "" is for a row that has no more
        accented = tf.pad(tf.gather(distinct % 2, alternatives.rows), [[1, 0]]) > 0
        names, words = _Names(spelled, accented, self._style), _Words(tokens, keeps_accents)
        counts = alternatives.counts(topics)
        limits = tf.gather(tf.cumsum(counts), topic_index) + 1

        def find_next(at: tf.Tensor, found: Mentions) -> Any:
            index = tf.where(at < limits, at, 0)
            inside = self._find(_Search(tokens, words, names, index), words, tokens.languages)
            mentioned = packing.count_by_row(inside, words.rows, tokens.lengths) > 0
            is_first = (mentioned & ~found.mentioned) | ~found.has_topic
            return at + 1, found._replace(
                inside=found.inside | inside,
                mentioned=found.mentioned | mentioned,
                has_topic=found.has_topic | (tf.gather(names.sizes, index) > 0),
                name_index=tf.where(is_first, index, found.name_index),
            )

        no_rows, no_words = tf.zeros_like(keeps_accents), tf.zeros_like(words.rows, tf.bool)
        nothing = Mentions(no_words, no_rows, no_rows, spelled, 0 * topic_index)
        start = limits - tf.gather(counts, topic_index), nothing
        shapes = tf.nest.map_structure(lambda _: tf.TensorShape([None]), start)
        _, found = tf.while_loop(
            lambda at, _: tf.reduce_any(at < limits, 0), find_next, start, shapes
        )

        # From words back to tokens, with all the pieces of each.
        whole = tf.cumsum(tf.cast(tf.not_equal(tokens.joins, CONTINUES), tf.int32)) - 1
        marked = tf.gather(whole, tf.gather_nd(words.owners, tf.where(found.inside)))
        inside = packing.count_by_row(tf.ones_like(marked), marked, whole) > 0
        return found._replace(inside=packing.gather_scalars(inside, whole))

    def _find(self, search: _Search, words: _Words, languages: tf.Tensor) -> tf.Tensor:
        """bool [words]"""
        starts = search.starts()
        runs, spelled, name = search.by_letters(starts)
        is_exact = tf.equal(spelled, name)
        exact = search.marks(runs.where(is_exact))
        if not self._style.finds_forms:
            return exact
        is_loose = packing.gather_scalars(tf.gather(self.forms.is_loose, languages), words.rows)
        starts = (starts | is_loose) & ~exact

        def with_other_forms() -> tf.Tensor:
            # Words written together inflect at their end, and those written apart each by itself.
            joined, at = runs.where(~is_exact), tf.where(~is_exact)
            pair = tf.gather_nd(spelled, at), tf.gather_nd(name, at)
            joined = joined.where(self.forms.mention(*pair, tf.gather(languages, joined.rows)))
            apart, run, keys, wanted = search.by_words(starts)
            agree = self.forms.mention(
                keys, wanted, tf.gather(languages, tf.gather(apart.rows, run))
            )
            apart = apart.where(tf.equal(packing.count_by_row(~agree, run, apart.first), 0))
            return exact | search.marks(
                _Runs(*(tf.concat(p, 0) for p in zip(joined, apart, strict=True)))
            )

        return packing.cond_as_loop(tf.reduce_any(starts, 0), with_other_forms, exact)
