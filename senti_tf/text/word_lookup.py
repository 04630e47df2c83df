"""From raw texts to the ids of their tokens. Each stage takes only what the last one missed."""

from pathlib import Path
from typing import NamedTuple

import tensorflow as tf

from senti_tf.text import markup, packing, respelling, short_words, tokenizer
from senti_tf.text.vocabulary import MISSING, UNKNOWN_ID, Vocabulary

_SHORTEST_GUESS = 6  # shorter words share their consonants with too many others


class Words(NamedTuple):
    """A packed batch. A token's spelling is at `index` in `chunks` + `other_spellings`."""

    ids: tf.Tensor  # int32 [tokens]
    known: tf.Tensor  # bool [tokens]; false for a guess too
    first_bytes: tf.Tensor  # int32 [tokens]; means something only for those not known
    lengths: tf.Tensor  # int32 [batch]
    index: tf.Tensor  # int32 [tokens]
    chunks: tf.Tensor  # string; `index` names only those that are all ASCII letters
    other_spellings: tf.Tensor  # string


class WordLookup(tf.Module):
    """Inside, a token has a code, which is its id if it is known.

    Otherwise the code is negative, and its bits flipped are a guess's id and then the first byte.
    """

    def __init__(self, vocabulary: Path | Vocabulary, modern_text: bool) -> None:
        super().__init__()
        if isinstance(vocabulary, Vocabulary):
            ids = vocabulary.ids()
            entries = tf.lookup.KeyValueTensorInitializer(list(ids), list(ids.values()))
        else:  # an export then keeps the file as an asset, outside its graph
            entries = tf.lookup.TextFileInitializer(str(vocabulary), tf.string, 0, tf.int32, 1)
            vocabulary = Vocabulary.load(vocabulary)
        self._modern_text = modern_text
        self._hashtag_pattern = respelling.hashtag_pattern(vocabulary.words)
        self.short_table = short_words.table(vocabulary, fold_case=modern_text)
        self.table = tf.lookup.StaticHashTable(entries, MISSING)
        self.markup_table = markup.table() if modern_text else None
        self.normalize = markup.normalize if modern_text else tokenizer.normalize

    def __call__(self, texts: tf.Tensor) -> Words:
        chunks = tokenizer.split_into_chunks(texts)
        codes = self.short_table.lookup(short_words.as_integers(chunks.values, self._modern_text))
        hard = tf.where(codes < 0)
        distinct, which = tf.unique(tf.gather_nd(chunks.values, hard))
        spellings, hard_codes, sizes = self._read(distinct)
        starts = tf.cumsum(sizes, exclusive=True)
        index, counts = packing.splice(
            codes, hard, tf.gather(starts, which), tf.gather(sizes, which)
        )
        codes = packing.gather_scalars(tf.concat([codes, hard_codes], 0), index)
        flipped = -1 - codes
        return Words(
            ids=tf.maximum(codes, tf.bitwise.right_shift(flipped, 8)),
            known=codes >= 0,
            first_bytes=flipped & 0xFF,
            lengths=packing.count_by_row(counts, chunks.rows, texts),
            index=index,
            chunks=chunks.values,
            other_spellings=spellings,
        )

    def _read(self, chunks: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
        """The spellings and codes of the chunks' tokens, and how many each chunk has."""
        tokens = tokenizer.tokenize_chunks(chunks, self.normalize)
        codes = self.table.lookup(tokenizer.vocabulary_keys(tokens.values, self._modern_text))
        if not self._modern_text:
            return tokens.values, codes, tokens.counts(chunks)

        unknown = tf.where(codes < 0)
        # Most requests of one text have no unknown token, and every op has a fixed cost.
        parts, part_codes, sizes = packing.cond_as_loop(
            tf.size(unknown) > 0,
            lambda: self._respell(tf.gather_nd(tokens.values, unknown)),
            tuple(tf.zeros([0], dtype) for dtype in (tf.string, tf.int32, tf.int32)),
        )
        index, counts = packing.splice(codes, unknown, tf.cumsum(sizes, exclusive=True), sizes)
        return (
            tf.gather(tf.concat([tokens.values, parts], 0), index),
            tf.gather(tf.concat([codes, part_codes], 0), index),
            packing.count_by_row(counts, tokens.rows, chunks),
        )

    def _respell(self, tokens: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
        """The spellings and codes of unknown tokens' parts, and how many each token has."""
        parts = respelling.split_compounds(tokens, self._hashtag_pattern)
        lowered = tf.strings.lower(parts.values, "utf-8")
        codes = self.table.lookup(lowered)
        missed = tf.where(codes < 0)
        nearest = self._nearest(tf.gather_nd(parts.values, missed), tf.gather_nd(lowered, missed))
        codes = tf.tensor_scatter_nd_update(codes, missed, nearest)
        return parts.values, codes, parts.counts(tokens)

    def _nearest(self, spellings: tf.Tensor, lowered: tf.Tensor) -> tf.Tensor:
        """Codes with repeats dropped or, failing that, guessed from the consonants."""
        squeezed = respelling.squeezed_keys(lowered)
        codes = self.table.lookup(squeezed)
        # A capital suggests a name, which must not borrow the feeling of a word that it resembles.
        may_guess = tf.equal(spellings, lowered) & (tf.strings.length(lowered) >= _SHORTEST_GUESS)
        missed = tf.where((codes < 0) & may_guess)
        guesses = self.table.lookup(respelling.consonant_keys(tf.gather_nd(squeezed, missed)))
        guesses = tf.tensor_scatter_nd_update(codes, missed, guesses)
        first_bytes = tf.cast(tokenizer.first_bytes(spellings), tf.int32)
        return tf.where(
            codes < 0, -1 - (tf.maximum(guesses, UNKNOWN_ID) * 256 + first_bytes), codes
        )
