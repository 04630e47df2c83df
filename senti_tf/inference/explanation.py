"""Word effects: each word's share of the score.

A word is measured twice: by what it adds to an empty text, and by what the whole text loses without
it. The second alone would show nothing where other words say the same, and the first alone would
miss what "not" does. The effect lies between the two, which estimates the word's Shapley value.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from senti_tf.inference.result import WordEffect
from senti_tf.inference.written_words import Word, written_words
from senti_tf.text.patterns import MAX_CHARACTERS

if TYPE_CHECKING:
    from senti_tf.inference.session import Outputs
    from senti_tf.inference.tokens import Tokens

Scores = NDArray[np.float32]

# A longer text is explained a passage at a time, which keeps the work linear in its length.
PASSAGE_WORDS = 40


def explain(
    answer: Callable[..., Outputs],
    texts: Iterable[bytes],
    topics: Iterable[bytes],
    tokens: Tokens,
    any_language: bool,
) -> list[list[WordEffect]]:
    """`texts` and `topics` hold UTF-8 bytes. `answer` takes texts, a topic and a language.

    Every trial is read in its text's language, since German "war" alone would pass for English.
    """
    explained: list[list[WordEffect]] = []
    for row, (encoded, topic) in enumerate(zip(texts, topics, strict=True)):
        text = encoded.decode(errors="replace")
        whole = answer([text], topic, "")
        if whole["other_language"][0] and not any_language:
            explained.append([])
            continue
        ask = functools.partial(answer, topic=topic, language=tokens.language[row])
        words = written_words(text, *tokens.row(row))
        explained.append(_explain_words(ask, words, whole["probabilities"][0].argmax()))
    return explained


def _explain_words(
    answer: Callable[[list[str]], Outputs], words: list[Word], label: int
) -> list[WordEffect]:
    def score(before: str, after: str, trials: list[str]) -> Scores:
        outputs = answer([f"{before} {trial} {after}" for trial in trials])
        return outputs["score"] if "score" in outputs else outputs["probabilities"][:, label]

    effects = np.zeros(len(words))  # those past the model's limit stay 0
    passages = list(_passages([word for word in words if word.start < MAX_CHARACTERS]))
    with_mention = [p for p in passages if any(word.mention for word in words[p])]
    for passage in passages:
        # Read alone, a passage that lacks the topic would be taken to be about it.
        nearest = min(with_mention, key=lambda p: abs(p.start - passage.start), default=passage)
        context = "".join(word.text + word.gap for word in words[nearest])
        before = context if nearest.start < passage.start else ""
        after = context if nearest.start > passage.start else ""
        own = words[passage]
        # What stays of a word that is taken out, so that the topic keeps its own clause.
        remains = [word.frame + word.gap if with_mention and word.frame else "" for word in own]
        whole = [word.text + word.gap for word in own]
        effects[passage] = _effects(functools.partial(score, before, after), whole, remains)
    return [
        WordEffect(word.text, effect) for word, effect in zip(words, effects.tolist(), strict=True)
    ]


def _passages(words: Sequence[Word]) -> Iterator[slice]:
    """Each ends with a sentence or else a clause, where one is in reach, and not in a mention."""

    def suitability(stop: int) -> tuple[bool, bool, bool, int]:
        last, following = words[stop - 1], words[stop]
        return not (last.mention and following.mention), last.ends_sentence, bool(last.frame), stop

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
    trials = ["".join(trial) for trial in (remains, words, *only_one, *all_but_one)]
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
