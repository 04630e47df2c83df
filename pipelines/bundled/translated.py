"""Translated rows, which take the starting model's answer for their English side."""

import collections
import itertools
import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from pipelines.bundled.gold import Gold
from pipelines.languages import corpora
from pipelines.teaching.made_up import SURE, Probabilities, mix
from pipelines.teaching.rows import Question
from senti_tf.datasets.labelled import SoftExample
from senti_tf.text.sameness import repeat_key

_MISALIGNED = "xed"  # about a third of its subtitles are
_TOPIC_ROWS_A_LANGUAGE = 4_000
# These have reviews of their own, and so need fewer of the long translated ones.
_WITH_NATIVE_REVIEWS = ("ar", "fr", "id", "ja", "ko", "sv", "tr", "zh")
_JOINED_A_LANGUAGE, _LONGEST_TO_JOIN = 2_000, 90
_PLAINLY_NEUTRAL = 0.75
_KEPT_IF_PLENTIFUL = 0.5


def labelled(
    data: Path,
    gold: Gold,
    languages: Sequence[str],
    answer: Callable[[list[Question]], list[Probabilities]],
    seed: int,
) -> Iterator[SoftExample]:
    chance = random.Random(seed)
    pairs = itertools.chain(*corpora.others(data, "parallel").values())
    rows = [row for row in pairs if row.source != _MISALIGNED]
    for name, own in gold.native.items():
        if name.startswith("mabsa"):
            rows += chance.sample(own, min(len(own), _TOPIC_ROWS_A_LANGUAGE))
    rows = [
        row
        for row in rows
        if row.lang in languages and gold.held_out.isdisjoint(map(repeat_key, (row.text, row.en)))
    ]
    rows += _joined([row for row in rows if row.source == "mabsa"], chance)
    asked = list(dict.fromkeys(Question(row.en, row.en_topic) for row in rows))
    answers = dict(zip(asked, answer(asked), strict=True))
    for row in rows:
        given = answers[Question(row.en, row.en_topic)]
        is_plentiful = row.source == "mabsa" and row.lang in _WITH_NATIVE_REVIEWS
        is_plentiful |= given[1] > _PLAINLY_NEUTRAL and row.lang != "it"  # which has few pairs
        if row.label:
            yield SoftExample(row.text, row.topic, mix(given, SURE[row.label], 0.5))
        elif not is_plentiful or chance.random() < _KEPT_IF_PLENTIFUL:
            yield SoftExample(row.text, "", given)


def _joined(rows: Sequence[corpora.Row], chance: random.Random) -> list[corpora.Row]:
    """Review sentences at random, which often make a review with mixed feelings."""
    by_language = collections.defaultdict(list)
    for row in rows:
        if len(row.en) <= _LONGEST_TO_JOIN:
            by_language[row.lang].append(row)
    drawn = (
        chance.choices(own, k=chance.randint(2, 4))
        for own in by_language.values()
        for _ in range(_JOINED_A_LANGUAGE)
    )
    return [
        corpora.Row(" ".join(r.text for r in own), own[0].lang, en=" ".join(r.en for r in own))
        for own in drawn
    ]
