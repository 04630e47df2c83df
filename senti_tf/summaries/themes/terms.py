"""The words and two-word phrases of some texts, where they occur, and which of them are nouns."""

import re
from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from senti_tf.summaries.themes import common_words

_TOKEN = re.compile(r"(?:https?://|www\.)\S+|[@&]#?\w+|\w+(?:['’-]\w+)*|[^\w\s#]")
_WORD = re.compile(r"[^\W\d_][^\W_]+(?:-[^\W_]+)*")
_LONGEST_WORD = 30
_LEAST_ROWS = 2
_PLACE_SHARE, _LISTED_SHARE = 0.4, 0.005


class Terms:
    def __init__(self, texts: pa.Array) -> None:
        words, ids, rows = _tokenize(texts)

        def among(chosen: Collection[str]) -> NDArray[np.bool_]:
            return np.array([word in chosen for word in words], bool)

        is_word = np.array([_is_content(word) for word in words], bool)
        is_filler = among({word + s for word in common_words.FILLER for s in ("", "s")})
        may_name = (is_word & ~is_filler)[ids]
        # "For helping" is a verb, so such a word needs a determiner.
        is_gerund = among({word for word in words if word.endswith("ing")})[ids]
        opens_phrase = np.roll(among(common_words.DETERMINERS | common_words.ADJECTIVES)[ids], 1)
        opens_phrase |= np.roll(among(common_words.PREPOSITIONS)[ids], 1) & ~is_gerund
        is_verb = np.roll(among(common_words.OBJECTS)[ids], -1)
        ends_phrase = ~is_verb & np.roll(is_verb | ~is_word[ids], -1)
        is_break = np.array([not word[0].isalnum() for word in words], bool)
        opens_clause = np.roll((is_break | among(common_words.CONJUNCTIONS))[ids], 1)
        precedes_verb = np.roll(among(common_words.AUXILIARIES)[ids], -1)

        singles = np.flatnonzero(may_name)
        pairs = np.flatnonzero(may_name & np.roll(may_name, -1))
        first, last = np.r_[singles, pairs], np.r_[singles, pairs + 1]
        codes = np.r_[ids[singles], (ids[pairs] + 1) * len(words) + ids[pairs + 1]]
        encoded = pa.array(codes).dictionary_encode()
        term, codes = encoded.indices.to_numpy(), encoded.dictionary.to_numpy()
        found = sparse.csc_array(
            (np.ones(len(term), bool), (rows[first], term)), (len(texts), len(codes))
        )
        kept = np.flatnonzero(np.diff(found.indptr) >= _LEAST_ROWS)

        self.names = [
            f"{words[before - 1]} {words[word]}" if before else words[word]
            for before, word in zip(*np.divmod(codes[kept], len(words)), strict=True)
        ]
        self.index = {name: i for i, name in enumerate(self.names)}
        self.occurs = found[:, kept]  # bool [texts, terms]
        self.row_counts, self.word_count = np.diff(self.occurs.indptr), len(ids)
        is_noun = opens_phrase[first] & ends_phrase[last]
        is_noun |= opens_clause[first] & precedes_verb[last]
        # The share of a term's uses that stand where only a noun can, less for a rare term.
        uses = np.bincount(term) + 2
        self.noun_share = (np.bincount(term, is_noun) / uses)[kept]
        is_judged = np.roll(among(common_words.ADJECTIVES)[ids], 1)[first]
        is_judged |= np.roll(among(common_words.LINKING_VERBS)[ids], -1)[last]
        self.judged_share = (np.bincount(term, is_judged) / uses)[kept]
        is_going = np.roll(among(common_words.BEFORE_PLACES)[ids], 1)[first]
        self.noun_share[(np.bincount(term, is_going) / uses)[kept] > _PLACE_SHARE] = 0
        self._words = {word: i for i, word in enumerate(words)}
        joins = np.flatnonzero(among({"and", "or", ",", "/", "&"})[ids[:-1]])
        self._listed = ids[joins - 1], ids[joins + 1]

    def row_count(self, name: str) -> int:
        return int(self.row_counts[self.index[name]])

    def rows(self, names: Collection[str]) -> NDArray[np.integer]:
        """The texts that have any of these terms."""
        return np.unique(self.occurs[:, [self.index[name] for name in names]].indices)

    def are_listed_together(self, some: Collection[str], others: Collection[str]) -> bool:
        """As in "lunch and dinner", which shows that two words are not the same thing."""
        a, b = ([self._words.get(word, -1) for word in words] for words in (some, others))
        left, right = self._listed
        is_pair = np.isin(left, a) & np.isin(right, b) | np.isin(left, b) & np.isin(right, a)
        # In a large file, any two words meet now and then.
        return is_pair.sum() > _LISTED_SHARE * min(len(self.rows(some)), len(self.rows(others)))


def _is_content(word: str) -> bool:
    is_word = len(word) <= _LONGEST_WORD and _WORD.fullmatch(word) is not None
    return is_word and word not in common_words.GRAMMAR


def _tokenize(texts: pa.Array) -> tuple[list[str], NDArray[np.int64], NDArray[np.int64]]:
    """The distinct tokens, and each token's index and row. A full stop ends every text."""
    chunks = pc.utf8_split_whitespace(pc.binary_join_element_wise(pc.utf8_lower(texts), ".", " "))
    # Most of what lies between spaces repeats, so the slow pattern sees each only once.
    distinct = chunks.flatten().dictionary_encode()
    split = pa.array(map(_TOKEN.findall, distinct.dictionary.to_pylist()), pa.list_(pa.string()))
    words = split.flatten().dictionary_encode()
    tokens = pa.ListArray.from_arrays(split.offsets, words.indices).take(distinct.indices)
    rows = pc.list_parent_indices(chunks).take(pc.list_parent_indices(tokens))
    return words.dictionary.to_pylist(), tokens.flatten().to_numpy().astype(int), rows.to_numpy()
