"""The English texts on which a student keeps up its starting model's answers."""

import itertools
import random
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import emoji

from pipelines.bundled.gold import Gold
from pipelines.teaching import transfer
from pipelines.teaching.rows import Question, Sample
from senti_tf.datasets.labelled import Example, read_texts
from senti_tf.text.sameness import repeat_key

_UNLABELLED = ("reddit", "support", "tweets_2020", "youtube")
_LONG = ("amazon_mds", "imdb_edits")
_MOST_TEXTS = {
    **{"semeval": 36_000, "recent_tweets": 25_000, "sentiment140": 15_000, "tweets_2015": 6_000},
    **{"sst_phrases": 15_000, "goemotions": 20_000, "tweet_sent_extraction": 5_000},
    **{"amazon_mds": 2_000, "imdb_edits": 500, "cebab_aspect": 1_000, "youtube": 6_000},
    **{"sentences": 25_000, "clauses": 15_000, "words": 20_000, "joined_reviews": 3_000},
}
_SHARE_WITH_A_PICKED_TOPIC = 0.15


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
        "words": filter(str.isalpha, words[: _MOST_TEXTS["words"]]),
        "emoji": (symbol for symbol in emoji.EMOJI_DATA if len(symbol) == 1),
    }
    for kind, texts in plain.items():
        add(kind, (Sample(text, []) for text in texts))

    for text, topics in itertools.chain(*by_kind.values()):
        yield Question(text)
        if not topics and chance.random() < _SHARE_WITH_A_PICKED_TOPIC:
            topics = [transfer.pick_topic(text, chance)]
        yield from (Question(text, topic) for topic in dict.fromkeys(topics) if topic)


def _merged(rows: Iterable[Example]) -> Iterable[Sample]:
    """Each text once, with its topics."""
    samples: dict[str, Sample] = {}
    for row in rows:
        samples.setdefault(row.text, Sample(row.text, [])).topics.append(row.topic)
    return (Sample(text, list(filter(None, topics))) for text, topics in samples.values())
