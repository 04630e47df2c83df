"""The words and two-word phrases of some posts, and where they occur."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from senti_tf.inference.tokens import Tokens

# Which of the model's tokens may name a theme: no number, handle or punctuation.
_WORD = r"^#?\pL[\pL\pM\pN-]{0,29}$"
_LINK, _CLITIC = "^url$", "^n['’]t$"  # The "ca" of "ca n't" is no word.
_BY_CHANCE, _RAREST_FORM = 0.01, 0.02


class Terms:
    """A term is a stem, or two in a row. Its spellings are the forms that the posts have of it."""

    def __init__(self, tokens: Tokens, least_posts: int = 3) -> None:
        words = pc.utf8_lower(tokens.words.flatten()).dictionary_encode()
        stems = tokens.stems.flatten().dictionary_encode().indices.to_numpy().astype(int)
        word, post = words.indices.to_numpy(), pc.list_parent_indices(tokens.words).to_numpy()
        is_word, is_link, is_clitic = (
            np.asarray(pc.match_substring_regex(words.dictionary, pattern))[word]
            for pattern in (_WORD, _LINK, _CLITIC)
        )
        is_word &= ~is_link & ~np.roll(is_clitic, -1)
        singles = np.flatnonzero(is_word)
        pairs = np.flatnonzero(is_word[:-1] & is_word[1:] & (post[:-1] == post[1:]))
        # A use is a word or a pair at some place. These are its first token and its last.
        first, last = np.r_[singles, pairs], np.r_[singles, pairs + 1]

        def numbered(ids: np.ndarray) -> np.ndarray:
            codes = np.r_[ids[singles], (ids[pairs] + 1) * len(ids) + ids[pairs + 1]]
            return pd.factorize(codes)[0]

        term, spelling = numbered(stems), numbered(word.astype(int))
        shape = len(tokens.words), term.max(initial=-1) + 1
        counts = sparse.csc_array((np.ones(len(term), np.float32), (post[first], term)), shape)
        kept = np.flatnonzero(np.diff(counts.indptr) >= least_posts)
        index = np.full(shape[1], -1)
        index[kept] = np.arange(len(kept))
        term = index[term]
        self.counts = counts[:, kept]  # [posts, terms]
        self.occurs = self.counts.sign()
        self.lengths = np.diff(tokens.words.offsets)
        self.languages = pd.Categorical([language or "en" for language in tokens.language])

        uses = pd.DataFrame({"term": term, "spelling": spelling, "at": np.arange(len(term))})
        found = uses[term >= 0].groupby(["term", "spelling"])["at"].agg(["size", "first"])
        found = found.reset_index().sort_values(["term", "size"], ascending=[True, False])
        at = found["first"].to_numpy()
        ends = [words.dictionary.take(word[end[at]]) for end in (first, last)]
        written = pc.if_else(at < len(singles), ends[0], pc.binary_join_element_wise(*ends, " "))
        # By term, the commonest first.
        self.spellings = found[["term", "size"]].assign(spelling=written.to_pandas().array)
        is_first = ~found["term"].duplicated().to_numpy()
        self.names: list[str] = written.filter(pa.array(is_first, pa.bool_())).to_pylist()
        # [terms, 2]: a phrase's two words, or a word twice.
        self.words = term[np.searchsorted(singles, np.c_[first[at], last[at]][is_first])]
        self.is_phrase = at[is_first] >= len(singles)

        of_token = np.full(len(word), -1)
        of_token[singles] = term[: len(singles)]
        self._term_of_token, self._stems, self._post = of_token, stems, post
        self._parts_clauses = np.asarray(tokens.parts_clauses.flatten())

    def posts(self, terms: list[int]) -> np.ndarray:
        """Those that have any of `terms`."""
        starts, found = self.occurs.indptr, self.occurs.indices
        return np.unique(np.concatenate([found[starts[t] : starts[t + 1]] for t in terms]))

    def usual_spellings(self, terms: list[int]) -> pd.DataFrame:
        own = self.spellings[self.spellings["term"].isin(terms)]
        return own[own["size"] >= _RAREST_FORM * own.groupby("term")["size"].transform("sum")]

    def language(self, term: int) -> str:
        uses = np.bincount(self.languages.codes[self.posts([term])])
        return self.languages.categories[uses.argmax()]

    def likeness_in_use(self, words: np.ndarray) -> np.ndarray:
        """[words, words]: the cosine of how often each stem stands before them, and after them."""
        at, word = self._places(words)
        beside = np.r_[2 * self._stems[at - 1], 2 * self._stems[(at + 1) % len(self._stems)] + 1]
        shape = len(words), beside.max(initial=0) + 1
        counts = sparse.csr_array((np.ones(len(beside)), (np.r_[word, word], beside)), shape)
        products = (counts @ counts.T).toarray()
        return products / np.sqrt(np.outer(products.diagonal(), products.diagonal()) + 1e-9)

    def are_listed_together(self, words: np.ndarray) -> np.ndarray:
        """[words, words], as in "lunch and dinner". In a large file, any two meet now and then."""
        at, word = self._places(words)
        pairs = np.flatnonzero((np.diff(at) == 2) & (np.diff(self._post[at]) == 0))
        pairs = pairs[self._parts_clauses[at[pairs] + 1]]
        meetings, uses = np.zeros((len(words),) * 2), np.bincount(word, minlength=len(words))
        np.add.at(meetings, (word[pairs], word[pairs + 1]), 1)
        return meetings + meetings.T > _BY_CHANCE * np.minimum.outer(uses, uses)

    def _places(self, words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The tokens that are among `words`, and which of them each is."""
        which = np.full(len(self.names) + 1, -1, np.int32)
        which[words] = np.arange(len(words))
        at = np.flatnonzero(which[self._term_of_token] >= 0)
        return at, which[self._term_of_token[at]]
