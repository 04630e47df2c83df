"""Word effects: each word's share of the score.

A word is measured twice: by what it adds to an empty text, and by what the whole text loses without
it. The second alone would show nothing where other words say the same, and the first alone would
miss what "not" does. The effect lies between the two, which estimates the word's Shapley value.
"""

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from senti_tf.inference.mention_words import mention_words
from senti_tf.inference.result import Result, WordEffect
from senti_tf.text.patterns import MAX_CHARACTERS
from senti_tf.text.vocabulary import HARD_BREAKS

Scores = NDArray[np.float32]

# A longer text is explained a passage at a time, which keeps the work linear in its length.
PASSAGE_WORDS = 40
_SENTENCE_ENDS = (".", "!", "?", "…")
_CLAUSE_ENDS = (*_SENTENCE_ENDS, ",", ";")
_CLAUSE_JOINS = {"and", "&", "&amp;", *HARD_BREAKS}


def explain(
    predict: Callable[..., Result],
    texts: NDArray[Any],
    topics: NDArray[Any] | None,
    any_language: bool,
) -> list[list[WordEffect]]:
    """`texts` and `topics` hold UTF-8 bytes. `predict` answers for every text."""
    asked = itertools.repeat(None) if topics is None else topics
    return [
        _explain_text(
            functools.partial(predict, topics=topic), text.decode(errors="replace"), any_language
        )
        for text, topic in zip(texts, asked, strict=False)
    ]


def _explain_text(
    predict: Callable[[list[str]], Result], text: str, any_language: bool
) -> list[WordEffect]:
    whole = predict([text])
    if whole.other_language[0] and not any_language:
        return []
    label = whole.probabilities[0].argmax()
    words = text[:MAX_CHARACTERS].split()
    is_mentioned = whole.topic_mentioned is not None and whole.topic_mentioned[0]
    mentions = mention_words(predict, words) if is_mentioned else {}
    remains = [_remains(w, mentions.get(i, "")) if mentions else "" for i, w in enumerate(words)]

    def score(before: str, after: str, trials: list[str]) -> Scores:
        result = predict([f"{before} {trial} {after}" for trial in trials])
        return result.probabilities[:, label] if result.scores is None else result.scores

    effects = np.zeros(len(text.split()))  # those past the model's limit stay 0
    passages = list(_passages(words, mentions))
    with_mention = [p for p in passages if mentions.keys() & range(p.start, p.stop)]
    for passage in passages:
        # Read alone, a passage that lacks the topic would be taken to be about it.
        nearest = min(with_mention, key=lambda p: abs(p.start - passage.start), default=passage)
        before = " ".join(words[nearest]) if nearest.start < passage.start else ""
        after = " ".join(words[nearest]) if nearest.start > passage.start else ""
        score_in_context = functools.partial(score, before, after)
        effects[passage] = _effects(score_in_context, words[passage], remains[passage])
    return list(map(WordEffect, text.split(), effects.tolist()))


def _remains(word: str, mention: str) -> str:
    """What stays of a word that is taken out, so that the topic keeps its own clause."""
    if word.lower() in _CLAUSE_JOINS:
        return word
    marks = "".join(_CLAUSE_ENDS)
    return mention.rstrip(marks) + word.removeprefix(word.rstrip(marks))


def _passages(words: Sequence[str], mentions: dict[int, str]) -> Iterator[slice]:
    """Each ends with a sentence or else a clause, where one is in reach, and not in a mention."""

    def suitability(stop: int) -> tuple[bool, bool, bool, int]:
        word = words[stop - 1].rstrip("\"'”’)")
        splits_mention = stop - 1 in mentions and stop in mentions
        return not splits_mention, word.endswith(_SENTENCE_ENDS), word.endswith(_CLAUSE_ENDS), stop

    start = 0
    while len(words) - start > PASSAGE_WORDS:
        stop = max(range(start + PASSAGE_WORDS // 4, start + PASSAGE_WORDS + 1), key=suitability)
        yield slice(start, stop)
        start = stop
    yield slice(start, len(words))


def _effects(
    score: Callable[[list[str]], Scores], words: list[str], remains: list[str]
) -> NDArray[np.float64]:
    """They add up to the score of `words` less that of `remains`."""
    positions = range(len(words))
    only_one = [[*remains[:i], words[i], *remains[i + 1 :]] for i in positions]
    all_but_one = [[*words[:i], remains[i], *words[i + 1 :]] for i in positions]
    trials = [" ".join(filter(None, trial)) for trial in (remains, words, *only_one, *all_but_one)]
    # Equal trials get one score, so a word that stays in place has an effect of exactly 0.
    distinct = list(dict.fromkeys(trials))
    score_of = dict(zip(distinct, score(distinct).tolist(), strict=True))
    empty, whole, *scores = (score_of[trial] for trial in trials)
    only, without = np.reshape(scores, (2, len(words)))
    return share_out(whole - empty, alone=only - empty, in_text=whole - without)


def share_out(
    total: float, alone: NDArray[np.float64], in_text: NDArray[np.float64]
) -> NDArray[np.float64]:
    """The mean of each word's two measures, corrected so that the effects add up to `total`.

    The mean is the Shapley value where words interact only in pairs. Five words that say the same
    would get half the credit each, so the excess is taken from the words whose measures differ.
    """
    mean, gap = (alone + in_text) / 2, alone - in_text
    # The first term moves all words toward the same measure, as a saturated score calls for.
    # The second takes over where the gaps cancel out.
    weights = gap * gap.sum() + 2 * np.abs(gap)
    return mean + (total - mean.sum()) * weights / (weights.sum() or 1)
