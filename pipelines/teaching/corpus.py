"""The transfer texts of the bundled models."""

import random
from collections.abc import Iterable, Sequence, Set
from pathlib import Path

import emoji

from pipelines.teaching import transfer
from pipelines.teaching.rewording import Reworder
from senti_tf.datasets import vectors
from senti_tf.datasets.labelled import Example, read_texts
from senti_tf.datasets.sampling import repeat_key

_CLAUSES = 70_000
_WORDS = 30_000


def transfer_rows(
    data: Path, gold: Sequence[Example], held_out: Set[str], embeddings: Path, seed: int
) -> dict[str, list[tuple[str, str]]]:
    """(text, topic) pairs by kind, none of them a repeat of a held-out text or of each other."""
    chance, seen = random.Random(seed), set(held_out)

    def fresh(texts: Iterable[str]) -> list[str]:
        by_key = {key: text for text in texts if (key := repeat_key(text)) not in seen}
        seen.update(by_key)
        return chance.sample(list(by_key.values()), len(by_key))

    gold_texts = fresh(row.text for row in gold)
    recent = fresh(read_texts(data / "unlabelled/tweeteval.txt.gz"))
    # Most of that file is photo captions, cut short or tagged with a place, and much alike.
    captions = {text for text in recent if " @ " in text or "…" in text or "\ufe0f" in text}
    opinions = [text for text in recent if text not in captions]
    opinions += fresh(read_texts(data / "distant/raw_tweets_2015.jsonl.gz"))
    clauses = fresh(transfer.clauses(gold_texts + opinions))[:_CLAUSES]
    words = vectors.load(embeddings, limit=3 * _WORDS).index_to_key
    words = [word for word in words if word.isalpha() and word.islower()][:_WORDS]
    symbols = [symbol for symbol in emoji.EMOJI_DATA if len(symbol) == 1]

    given_topic = {row.text: row.topic for row in gold if row.topic}

    def with_topics(*texts: str) -> list[tuple[str, str]]:
        picked = transfer.with_topics(texts, seed)
        return [(text, given_topic.get(text, topic)) for text, topic in picked]

    tweets = with_topics(*opinions, *gold_texts)
    reword = Reworder(vectors.load(embeddings, limit=2 * _WORDS), seed)
    reworded = dict(reword(*row) for row in tweets)
    return {
        "real": [*with_topics(*words, *symbols, *clauses), *tweets],
        "reworded": [(text, reworded[text]) for text in fresh(reworded)],
    }
