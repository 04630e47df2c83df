"""What the teacher is asked about each text."""

import random
from collections.abc import Iterable, Iterator

from pipelines.teaching import transfer
from pipelines.teaching.rows import Question, Sample

# These label the writer's emotion, so they call a complaint neutral if it is put as a fact.
# The teacher learns them as answers to another question, which leaves its own convention alone.
EMOTION_SOURCES = ("goemotions", "github_gold", "senti4sd", "tweet_sent_extraction")
EMOTION = "the writer's emotion"
_SHARE_WITH_A_PICKED_TOPIC = 0.25


def questions_about(samples: Iterable[Sample], chance: random.Random) -> Iterator[Question]:
    for kind, text, topics in samples:
        yield Question(text)
        if not topics and chance.random() < _SHARE_WITH_A_PICKED_TOPIC:
            topics = [transfer.pick_topic(text, chance)]
        if kind in EMOTION_SOURCES:
            topics = [*topics, EMOTION]
        yield from (Question(text, topic) for topic in dict.fromkeys(topics) if topic)
