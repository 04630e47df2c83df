"""What the teacher is asked about: whole texts, their clauses and single words, with topics."""

import random
import re
from collections.abc import Iterable, Iterator

_NAMED = re.compile(r"(?<=[a-z,:] )[A-Z]\w+(?: [A-Z]\w+)?|(?<=[#@])(?!user\b)\w{3,}")
_NOUN = re.compile(r"\b(?:[Tt]he|[Mm]y|[Tt]his|[Yy]our|new) ([a-z]{3,})\b")
_CLAUSE_END = re.compile(r"[.!?;,…]+(?:\s|$)|\s(?:but|and|because|so|-)\s|https?://\S+")
_CLAUSE_WORDS = range(3, 12)


def pick_topic(text: str, chance: random.Random) -> str:
    """Something that the text names, or "" if it seems to name nothing."""
    candidates = _NAMED.findall(text) + _NOUN.findall(text)
    return chance.choice(candidates) if candidates else ""


def with_topics(texts: Iterable[str], seed: int) -> Iterator[tuple[str, str]]:
    chance = random.Random(seed)
    return ((text, pick_topic(text, chance)) for text in texts)


def clauses(texts: Iterable[str]) -> Iterator[str]:
    """Short, and so quick to label; and they show a student which words carried the feeling."""
    for text in texts:
        parts = [part.strip() for part in _CLAUSE_END.split(text) if part.strip()]
        if len(parts) > 1:
            yield from (part for part in parts if len(part.split()) in _CLAUSE_WORDS)
