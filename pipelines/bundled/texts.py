"""The English texts on which a student keeps up its starting model's answers."""

import itertools
import random
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import emoji

from pipelines.bundled.gold import Gold
from pipelines.languages import corpora
from pipelines.teaching import transfer
from pipelines.teaching.rows import Question, Sample
from senti_tf.datasets.labelled import Example, read_texts
from senti_tf.text.sameness import repeat_key

_UNLABELLED = ("reddit", "support", "tweets_2020", "youtube")
_LONG = ("amazon_mds", "imdb_edits")
_MOST_TEXTS = {
    **{"recent_tweets": 35_000, "sentiment140": 25_000, "tweets_2015": 6_000},
    **{"sst_phrases": 15_000, "goemotions": 20_000, "tweet_sent_extraction": 5_000},
    **{"amazon_mds": 3_000, "imdb_edits": 500, "cebab_aspect": 1_000, "youtube": 6_000},
    **{"sentences": 40_000, "clauses": 15_000, "words": 20_000, "joined_reviews": 6_000},
    "translated": 50_000,
}
_SHARE_WITH_A_PICKED_TOPIC = 0.15
# A student would learn these small corpora by heart, and forget what lies around them.
_TIMES_VARIED = {"mams": 5, "newsmtsc": 2, "sentfin": 2, "oats": 1, "dynasent_r1": 4, "sst": 1}
_SHARE_OF_WORDS_SWAPPED = 0.2


def questions(data: Path, gold: Gold, words: Sequence[str], seed: int) -> Iterator[Question]:
    """Each text as a whole and toward its topics. `words` is the starting model's vocabulary."""
    chance, seen = random.Random(seed), set(gold.held_out)
    by_kind: dict[str, list[Sample]] = {}

    def add(kind: str, samples: Iterable[Sample]) -> None:
        by_key = {key: row for row in samples if (key := repeat_key(row.text)) not in seen}
        keys = chance.sample(list(by_key), min(len(by_key), _MOST_TEXTS.get(kind, len(by_key))))
        seen.update(keys)
        by_kind[kind] = [by_key[key] for key in keys]

    def texts_of(*kinds: str) -> list[str]:
        return [row.text for kind in kinds for row in gold.english[kind]]

    for kind, own in gold.english.items():
        add(kind, _merged(own))
    # Restaurant sentences at random: no corpus has long reviews with mixed feelings.
    pool = texts_of("dynasent_r1", "dynasent_r2", "cebab", "mams")
    joined = (" ".join(chance.sample(pool, chance.randint(3, 6))) for _ in pool)
    plain = {
        "recent_tweets": read_texts(data / "unlabelled/tweeteval.txt.gz"),
        "tweets_2015": read_texts(data / "distant/raw_tweets_2015.jsonl.gz"),
        "sentiment140": itertools.islice(
            read_texts(data / "distant/sentiment140.csv.gz"), 0, None, 50
        ),
        **{name: read_texts(data / "unlabelled" / f"{name}.jsonl.gz") for name in _UNLABELLED},
        "sentences": transfer.sentences(texts_of(*_LONG, "cebab")),
        "clauses": transfer.clauses(texts_of("semeval", "mams")),
        "joined_reviews": joined,
        "translated": (row.en for own in corpora.others(data, "parallel").values() for row in own),
        "words": filter(str.isalpha, words[: _MOST_TEXTS["words"]]),
        "emoji": (symbol for symbol in emoji.EMOJI_DATA if len(symbol) == 1),
    }
    for kind, texts in plain.items():
        add(kind, (Sample(text, []) for text in texts))

    for kind, times in _TIMES_VARIED.items():
        add(f"varied {kind}", _varied(times * by_kind[kind], chance))

    for text, topics in itertools.chain(*by_kind.values()):
        yield Question(text)
        if not topics and chance.random() < _SHARE_WITH_A_PICKED_TOPIC:
            topics = [transfer.pick_topic(text, chance)]
        yield from (Question(text, topic) for topic in dict.fromkeys(topics) if topic)


def _varied(samples: Sequence[Sample], chance: random.Random) -> Iterator[Sample]:
    """With some words swapped for others of the corpus. A topic that is lost is not asked about."""
    pool = [word for sample in samples for word in sample.text.split()]
    for text, topics in samples:
        is_swapped = ((word, chance.random() < _SHARE_OF_WORDS_SWAPPED) for word in text.split())
        varied = " ".join(chance.choice(pool) if swap else word for word, swap in is_swapped)
        yield Sample(varied, [topic for topic in topics if topic in varied])


def _merged(rows: Iterable[Example]) -> Iterable[Sample]:
    """Each text once, with its topics."""
    samples: dict[str, Sample] = {}
    for row in rows:
        samples.setdefault(row.text, Sample(row.text, [])).topics.append(row.topic)
    return (Sample(text, list(filter(None, topics))) for text, topics in samples.values())
