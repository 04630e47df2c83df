"""The texts that the teacher labels for the students: real, reworded and generated."""

import itertools
import random
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import emoji

from pipelines.bundled.gold import Gold
from pipelines.bundled.questions import questions_about
from pipelines.teaching import transfer
from pipelines.teaching.rewording import Reworder
from pipelines.teaching.rows import Question, Sample
from senti_tf.datasets import vectors
from senti_tf.datasets.labelled import Example, read_texts
from senti_tf.datasets.sampling import repeat_key

Item = TypeVar("Item")

_UNLABELLED = ("reddit", "support", "tweets_2020", "youtube")
_LONG = ("amazon_mds", "imdb_edits")
_MOST_TEXTS = {
    "sentiment140": 150_000,
    "captions": 10_000,
    "sst_phrases": 50_000,
    "clauses": 80_000,
    "words": 30_000,
}
_JOINED_REVIEWS = 15_000
_TIMES_REWORDED = {"semeval": 1, "dynasent_r1": 6, "dynasent_r2": 6, "sst": 3, "mams": 3}
_TIMES_REWORDED |= {"newsmtsc": 2, "sentfin": 2, "oats": 2}
_TIMES_WRITTEN_ROWS_ARE_REWORDED = 10
_GENERATOR_ROWS_A_KIND, _GENERATOR_REPEATS = 20_000, 3


class Texts:
    def __init__(self, data: Path, gold: Gold, embeddings: Path, seed: int) -> None:
        self._gold, self._chance = gold, random.Random(seed)
        self._vectors = vectors.load(embeddings, limit=90_000)
        self._seen = set(gold.held_out)
        self._by_kind = {
            kind: self._fresh(kind, _merged(kind, own))
            for kind, own in (gold.written | gold.public).items()
        }
        tweets = list(read_texts(data / "unlabelled/tweeteval.txt.gz"))
        # Most of that file is photo captions, cut short or tagged with a place, and much alike.
        captions = {text: 1 for text in tweets if " @ " in text or "…" in text or "\ufe0f" in text}
        self._add("recent_tweets", (text for text in tweets if text not in captions))
        self._add("captions", captions)
        self._add("tweets_2015", read_texts(data / "distant/raw_tweets_2015.jsonl.gz"))
        for name in _UNLABELLED:
            self._add(name, read_texts(data / "unlabelled" / f"{name}.jsonl.gz"))
        older = list(read_texts(data / "distant/sentiment140.csv.gz"))
        self._add("sentiment140", self._some(older, 2 * _MOST_TEXTS["sentiment140"]))

        self._add("sentences", transfer.sentences(self._texts(*_LONG, "cebab", "reviews")))
        self._add("clauses", transfer.clauses(self._texts("semeval", "mams", "recent_tweets")))
        self._add("joined_reviews", self._joined_reviews())
        words = [word for word in self._vectors.index_to_key if word.isalpha() and word.islower()]
        self._add("words", words[: _MOST_TEXTS["words"]])
        self._add("emoji", (symbol for symbol in emoji.EMOJI_DATA if len(symbol) == 1))

    def real(self) -> Iterator[Question]:
        return questions_about(itertools.chain(*self._by_kind.values()), self._chance)

    def reworded(self) -> Iterator[Question]:
        reword = Reworder(self._vectors, self._chance.randrange(2**30))
        times = _TIMES_REWORDED | dict.fromkeys(
            self._gold.written, _TIMES_WRITTEN_ROWS_ARE_REWORDED
        )
        for kind, count in times.items():
            for row in count * self._by_kind[kind]:
                question = Question(*reword(row.text, self._chance.choice([*row.topics, ""])))
                if question.text != row.text:
                    yield question

    def for_generator(self, kinds: Iterable[str]) -> Iterator[Sample]:
        for kind in kinds:
            yield from (_GENERATOR_REPEATS * self._by_kind[kind])[:_GENERATOR_ROWS_A_KIND]

    def _joined_reviews(self) -> Iterator[str]:
        """Restaurant sentences at random: no corpus has long reviews with mixed feelings."""
        pool = list(self._texts("dynasent_r1", "dynasent_r2", "cebab", "mams"))
        for _ in range(_JOINED_REVIEWS):
            yield " ".join(self._some(pool, self._chance.randint(3, 6)))

    def _texts(self, *kinds: str) -> Iterator[str]:
        return (row.text for kind in kinds for row in self._by_kind[kind])

    def _some(self, items: Sequence[Item], count: int) -> list[Item]:
        return self._chance.sample(items, min(count, len(items)))

    def _add(self, kind: str, texts: Iterable[str]) -> None:
        self._by_kind[kind] = self._fresh(kind, (Sample(kind, text, []) for text in texts))

    def _fresh(self, kind: str, samples: Iterable[Sample]) -> list[Sample]:
        """In random order, with none that repeats a held-out text or an earlier one."""
        by_key = {key: row for row in samples if (key := repeat_key(row.text)) not in self._seen}
        keys = self._some(list(by_key), _MOST_TEXTS.get(kind, len(by_key)))
        self._seen.update(keys)
        return [by_key[key] for key in keys]


def _merged(kind: str, rows: Iterable[Example]) -> Iterable[Sample]:
    """Each text once, with those of its topics that it spells out."""
    samples: dict[str, Sample] = {}
    for row in rows:
        sample = samples.setdefault(repeat_key(row.text), Sample(kind, row.text, []))
        if row.topic and row.topic.lower() in sample.text.lower():
            sample.topics.append(row.topic)
    return samples.values()
