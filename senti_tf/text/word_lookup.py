"""From raw texts to the ids of their tokens. Each stage takes only what the last one missed."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import tensorflow as tf

from senti_tf.text import language, markup, packing, respelling, short_words, tokenizer
from senti_tf.text.pieces import Cut, PieceCutter
from senti_tf.text.styles import Style
from senti_tf.text.tokens import CONTINUES, JOINED, Spellings, Tokens
from senti_tf.text.vocabulary import MISSING, UNKNOWN_ID, WORD_START, Vocabulary

_MOST_PIECES_OF_A_KNOWN_WORD = 3
_UNKNOWN, _FLAG_BITS = 4, 3  # a code is an id, then this bit, then two for how the token joins


class _Parts(NamedTuple):
    """What some tokens become when they are read again."""

    spellings: tf.Tensor  # string [parts]
    codes: tf.Tensor  # int32 [parts]
    starts: tf.Tensor  # int32 [tokens], into those
    sizes: tf.Tensor  # int32 [tokens]


def _codes(ids: tf.Tensor, known: tf.Tensor) -> tf.Tensor:
    return tf.maximum(ids, UNKNOWN_ID) * 2**_FLAG_BITS + tf.where(known, 0, _UNKNOWN)


def _is_word(key: str) -> bool:
    """As against signs, numbers, faces, links and handles, which all languages share."""
    is_spelled = key.lstrip("<'")[:1].isalpha() and "_" not in key
    return is_spelled and key not in ("url", "author")


class WordLookup(tf.Module):
    """A text is first read as English. Then its unknown tokens are read again, in parts.

    If it is in another language and the vocabulary has pieces, all its words are read again, as
    pieces. So `pain` and `die` have other ids in French and German than in English.
    """

    def __init__(
        self, vocabulary: Path | Vocabulary, style: Style, languages: Sequence[str]
    ) -> None:
        super().__init__()
        if isinstance(vocabulary, Vocabulary):
            ids = vocabulary.ids()
            entries = tf.lookup.KeyValueTensorInitializer(list(ids), list(ids.values()))
        else:  # an export then keeps the file as an asset, outside its graph
            entries = tf.lookup.TextFileInitializer(str(vocabulary), tf.string, 0, tf.int32, 1)
            vocabulary = Vocabulary.load(vocabulary)
        self.vocabulary, self._style, self.has_pieces = vocabulary, style, vocabulary.has_pieces
        self.short_table = short_words.table(vocabulary, style.folds_case)
        self.table = tf.lookup.StaticHashTable(entries, MISSING)
        if style.tells_language:
            self._identify = language.Identifier(vocabulary, languages)
        if style.respells:
            self.markup_table, self.cutter = markup.table(), PieceCutter(vocabulary)
            self._hashtag_pattern = respelling.hashtag_pattern(vocabulary.words)
            self._is_word = tf.constant(list(map(_is_word, vocabulary.words)))

    def __call__(
        self, texts: tf.Tensor, languages: tf.Tensor | None = None, spelled: bool = True
    ) -> Tokens:
        """`languages`, int32 [batch], overrules the text's own evidence where it is 0 or more.

        Unless they are `spelled`, the tokens have no spellings. A graph drops unused ops by itself,
        but not those that give a loop's results.
        """
        ids, spellings, lengths = self._read(texts)
        rows, told = packing.row_ids(lengths), tf.fill(tf.shape(texts), language.UNTOLD)
        if self._style.tells_language:
            told = self._identify(ids, spellings, rows, texts)
        languages = told if languages is None else tf.where(languages < 0, told, languages)
        if not self._style.respells:
            found = tf.maximum(ids, UNKNOWN_ID), ids >= 0, tf.zeros_like(ids)
            return Tokens(*found, spellings, rows, lengths, languages)

        is_word = packing.gather_scalars(self._is_word, tf.maximum(ids, UNKNOWN_ID))
        # A rare word by itself may be too little to tell its language by.
        lacks_english = tf.equal(packing.count_by_row(is_word & (ids >= 0), rows, texts), 0)
        in_pieces = (tf.not_equal(languages, language.ENGLISH) | lacks_english) & self.has_pieces
        in_pieces = packing.gather_scalars(in_pieces, rows)
        again = tf.where((ids < 0) | (in_pieces & is_word))

        def read_again() -> tuple[tf.Tensor, ...]:
            parts = self._read_again(
                *spellings.distinct(again), tf.gather_nd(in_pieces, again), spelled
            )
            index, counts = packing.splice(ids, again, parts.starts, parts.sizes)
            new_codes = packing.gather_scalars(tf.concat([codes, parts.codes], 0), index)
            new_lengths = packing.count_by_row(counts, rows, texts)
            new_spellings = spellings.spliced(parts.spellings, index) if spelled else nothing
            return new_codes, packing.row_ids(new_lengths), new_lengths, new_spellings

        codes, nothing = ids * 2**_FLAG_BITS, Spellings.empty()
        # Most requests of one text have no unknown token, and every op has a fixed cost.
        codes, rows, lengths, spellings = packing.cond_as_loop(
            tf.size(again) > 0,
            read_again,
            (codes, rows, lengths, spellings if spelled else nothing),
        )
        return Tokens(
            ids=tf.bitwise.right_shift(codes, _FLAG_BITS),
            known=tf.equal(codes & _UNKNOWN, 0),
            joins=codes & (_UNKNOWN - 1),
            spellings=spellings,
            rows=rows,
            lengths=lengths,
            languages=languages,
        )

    def _read(self, texts: tf.Tensor) -> tuple[tf.Tensor, Spellings, tf.Tensor]:
        """Ids, spellings and lengths. An unknown token has -1 - its first byte for an id."""
        chunks = tokenizer.split_into_chunks(texts)
        as_integers = short_words.as_integers(chunks.values, self._style.folds_case)
        ids = self.short_table.lookup(as_integers)
        hard = tf.where(ids < 0)
        distinct, which = tf.unique(tf.gather_nd(chunks.values, hard))
        tokens = self._style.tokenize_chunks(distinct)
        hard_ids = self.table.lookup(self._style.keys(tokens.values))
        first_bytes = tf.cast(tokenizer.first_bytes(tokens.values), tf.int32)
        hard_ids = tf.where(hard_ids < 0, -1 - first_bytes, hard_ids)

        sizes = tokens.counts(distinct)
        starts = tf.cumsum(sizes, exclusive=True)
        index, counts = packing.splice(ids, hard, tf.gather(starts, which), tf.gather(sizes, which))
        return (
            packing.gather_scalars(tf.concat([ids, hard_ids], 0), index),
            Spellings(index, chunks.values, tokens.values),
            packing.count_by_row(counts, chunks.rows, texts),
        )

    def _read_again(
        self, tokens: tf.Tensor, which: tf.Tensor, in_pieces: tf.Tensor, spelled: bool
    ) -> _Parts:
        """Does the work once for each distinct token, in each of the two ways."""
        distinct, which = tf.unique(2 * which + tf.cast(in_pieces, tf.int32))
        words = respelling.split_compounds(tf.gather(tokens, distinct // 2), self._hashtag_pattern)
        spellings, codes, owners = self._look_up(
            words, tf.gather(distinct % 2 > 0, words.rows), spelled
        )

        sizes = packing.count_by_row(tf.ones_like(codes), owners, distinct)
        starts = tf.cumsum(sizes, exclusive=True)
        is_later = tf.range(tf.size(codes)) > tf.gather(starts, owners)
        codes += tf.where(is_later & tf.equal(codes & CONTINUES, 0), JOINED, 0)
        return _Parts(
            spellings, codes, *(packing.gather_scalars(v, which) for v in (starts, sizes))
        )

    def _look_up(
        self, words: tokenizer.Pieces, in_pieces: tf.Tensor, spelled: bool
    ) -> tuple[tf.Tensor, ...]:
        """Each word whole, or with repeats dropped, or else cut into pieces.

        Gives the spelling and the code of each part, and the token that it came from.
        """
        lowered = tokenizer.lower(words.values)
        is_letters = tokenizer.is_spaced_word(lowered)
        in_pieces &= is_letters
        ids = self.table.lookup(tf.where(in_pieces, WORD_START, "") + lowered)
        missed = tf.where((ids < 0) & ~in_pieces)
        unknown = tf.gather_nd(lowered, missed)
        is_run = tokenizer.is_unspaced(unknown)
        squeezed = self.table.lookup(respelling.squeezed_keys(tf.where(is_run, "", unknown)))
        ids = tf.tensor_scatter_nd_update(ids, missed, squeezed)

        # In English a capital suggests a name, which must not borrow the feeling of its pieces.
        may_cut = in_pieces | (is_letters & tf.equal(words.values, lowered) & self.has_pieces)
        long_words, runs = tf.where((ids < 0) & may_cut), tf.gather_nd(missed, tf.where(is_run))
        codes = _codes(ids, ids >= 0)

        def cut() -> tuple[tf.Tensor, ...]:
            spaced = self._pieces_of_words(
                *(tf.gather_nd(column, long_words) for column in (words.values, lowered, in_pieces))
            )
            unspaced = self._pieces_of_runs(tf.gather_nd(lowered, runs), spelled)
            new = Cut(*(tf.concat(pair, 0) for pair in zip(spaced, unspaced, strict=True)))
            at, starts = tf.concat([long_words, runs], 0), tf.cumsum(new.counts, exclusive=True)
            index, counts = packing.splice(codes, at, starts, new.counts)
            return (
                tf.gather(tf.concat([words.values, new.spellings], 0), index)
                if spelled
                else words.values,
                packing.gather_scalars(tf.concat([codes, new.ids], 0), index),
                packing.gather_scalars(words.rows, packing.row_ids(counts)),
            )

        is_needed = tf.size(long_words) + tf.size(runs) > 0
        return packing.cond_as_loop(is_needed, cut, (words.values, codes, words.rows))

    def _pieces_of_runs(self, runs: tf.Tensor, spelled: bool) -> Cut:
        """With codes in place of ids."""

        def cut() -> Cut:
            ids, counts, spellings = self.cutter(runs, unspaced=True)
            return Cut(_codes(ids, ids > 0), counts, spellings if spelled else runs)

        nothing = tf.zeros([0], tf.int32)
        return packing.cond_as_loop(tf.size(runs) > 0, cut, Cut(nothing, nothing, runs))

    def _pieces_of_words(self, words: tf.Tensor, lowered: tf.Tensor, in_pieces: tf.Tensor) -> Cut:
        """With codes in place of ids."""
        ids, counts, blank = self.cutter(lowered, unspaced=False)
        # A word that English lacks is only guessed at. Other languages are meant to be in pieces.
        is_known = in_pieces & (counts <= _MOST_PIECES_OF_A_KNOWN_WORD)
        codes = _codes(ids, tf.gather(is_known, packing.row_ids(counts)) & (ids > 0))
        firsts = tf.expand_dims(tf.cumsum(counts, exclusive=True), 1)
        codes = tf.tensor_scatter_nd_update(codes + CONTINUES, firsts, tf.gather_nd(codes, firsts))
        return Cut(codes, counts, tf.tensor_scatter_nd_update(blank, firsts, words))
