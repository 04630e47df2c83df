"""What the teacher is asked about: whole texts, their sentences and clauses, with topics."""

import random
import re
from collections.abc import Iterable, Iterator

from pipelines.teaching.rows import Question

_NAMED = re.compile(r"(?<=[a-z,:] )[A-Z]\w+(?: [A-Z]\w+)?|(?<=[#@])(?!user\b)\w{3,}")
_AFTER_A_NOUN = (
    "is|was|are|were|has|have|had|does|did|do|will|would|can|could|and|but|or|so|of|in|on|at|for|"
    "to|with|from|that|which|because|when|i|I|we|you|it|just|really|looks?|feels?|seems?|works?"
)
_WORD = f"(?!(?:{_AFTER_A_NOUN})\\b)[a-z]{{3,}}"
_NOUN_PHRASE = re.compile(
    rf"\b(?i:the|my|this|your|their|our) ((?:{_WORD} ){{0,2}}{_WORD})"
    rf"(?= (?:{_AFTER_A_NOUN})\b|[.,!?]|$)"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])|\s*<br */?>\s*|\n+")
_CLAUSE_END = re.compile(r"[.!?;,…]+(?:\s|$)|\s(?:but|and|because|so|-)\s|https?://\S+")
_CLAUSE_WORDS = range(3, 12)
_SENTENCE_WORDS = range(2, 45)


def pick_topic(text: str, chance: random.Random) -> str:
    """Something that the text names, or "" if it seems to name nothing."""
    # An adjective seldom belongs to the topic, so of three words the last one or two are taken.
    things = [
        " ".join(phrase.split()[-chance.choice([1, 1, 2]) :])
        for phrase in _NOUN_PHRASE.findall(text)
    ]
    candidates = _NAMED.findall(text) + things
    return chance.choice(candidates) if candidates else ""


def with_topics(texts: Iterable[str], seed: int) -> Iterator[Question]:
    """Each text as a whole and, where it names something, toward that."""
    chance = random.Random(seed)
    for text in texts:
        yield Question(text)
        if topic := pick_topic(text, chance):
            yield Question(text, topic)


def sentences(texts: Iterable[str]) -> Iterator[str]:
    for text in texts:
        yield from (s for s in _SENTENCE_END.split(text) if len(s.split()) in _SENTENCE_WORDS)


def clauses(texts: Iterable[str]) -> Iterator[str]:
    """Short, and so quick to label; and they show a student which words carried the feeling."""
    for text in texts:
        parts = [part.strip() for part in _CLAUSE_END.split(text) if part.strip()]
        if len(parts) > 1:
            yield from (part for part in parts if len(part.split()) in _CLAUSE_WORDS)
