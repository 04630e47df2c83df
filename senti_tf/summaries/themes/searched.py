"""The posts that themes are picked from, and which of their terms may name one."""

import re

import numpy as np

from senti_tf.inference.predictor import Predictor
from senti_tf.summaries.answers.table import Answers
from senti_tf.summaries.rows.texts import Texts
from senti_tf.summaries.statistics.g_test import Indices
from senti_tf.summaries.themes.at_large import AtLarge
from senti_tf.summaries.themes.meanings import Meanings
from senti_tf.summaries.themes.terms import Terms
from senti_tf.summaries.themes.theme import Theme

MAX_BYTES = 5_000_000  # some 60,000 tweets
MOSTLY, _OFTEN = 0.6, 0.1  # shares of a term's posts
_MOST_WORDS, _MOST_PHRASES = 8, 2
_UNWRITTEN_SPACE = re.compile("(?<=[\u3040-\u9fff]) (?=[\u3040-\u9fff])")  # Chinese and Japanese

Family = tuple[int, ...]  # a term and its synonyms


class Searched:
    """All the counted rows or, of a large file, a random share. Copies count once."""

    def __init__(self, answers: Answers, texts: Texts, model: Predictor) -> None:
        share = MAX_BYTES / (texts.size * len(answers.rows) / texts.count)
        is_drawn = np.random.default_rng(0).random(len(answers.rows), np.float32) < share
        self.rows = np.flatnonzero(is_drawn & answers.is_counted & ~answers["little_known"])
        self.weights, self.sides = answers["weight"][self.rows], answers.side[self.rows]
        self.terms = terms = Terms(model.tokenize(texts.take(answers["row"][self.rows])))
        self.at_large, self.meanings = AtLarge(terms), Meanings(model, terms)
        # Each of these has a value for every term.
        self.posts = self.weights @ terms.occurs
        self.may_name = ~self.at_large.is_everyday & ~self._names_its_group(answers)
        self._is_plain_phrase = terms.is_phrase & self.may_name[terms.words].all(1)
        # [terms, 2]: whether a phrase stands in for its word, as "toilet paper" does for "toilet".
        self.holds = self.posts[:, None] >= MOSTLY * self.posts[terms.words]
        self.holds &= self._is_plain_phrase[:, None]

    def subjects(self, found: Indices) -> Indices:
        """Without opinions, and without the words that one of its phrases stands in for."""
        words = self.terms.words[found]
        kept = found[~self.meanings.are_opinions(words.ravel()).reshape(-1, 2).any(1)]
        return kept[~np.isin(kept, self.terms.words[kept][self.holds[kept]])]

    def theme(self, family: Family, kind: str) -> Theme:
        """With the usual spellings of its terms, and the phrases that they often stand in."""
        terms, heads = self.terms, [self.terms.names[term] for term in family]
        spellings = terms.usual_spellings(list(family)).nlargest(_MOST_WORDS, "size")["spelling"]
        is_often = self.posts >= _OFTEN * self.posts[family[0]]
        holding = np.flatnonzero(is_often & np.isin(terms.words, family).any(1))
        holding = holding[self._is_plain_phrase[holding]]
        phrases = [terms.names[t] for t in holding[np.argsort(-self.posts[holding])]]
        words = tuple(dict.fromkeys([*heads, *spellings, *phrases[:_MOST_PHRASES]]))[:_MOST_WORDS]
        # The name has the synonyms, as in bag/luggage, but not what derives from them.
        synonyms = [h for at, h in enumerate(heads) if all(h[:3] != o[:3] for o in heads[:at])]
        return Theme(_UNWRITTEN_SPACE.sub("", "/".join(synonyms)), words, kind)

    def _names_its_group(self, answers: Answers) -> np.ndarray:
        """A brand's name is no complaint about that brand."""
        named = np.zeros(len(self.posts), bool)
        for number, group in enumerate(answers.largest_groups):
            inside = self.weights * (answers.group[self.rows] == number) @ self.terms.occurs
            name = "".join(filter(str.isalnum, "".join(group.values()).casefold()))
            for term in np.flatnonzero(2 * inside > self.posts):
                named[term] |= self.terms.names[term].lstrip("#") in name
        return named[self.terms.words].any(1)
