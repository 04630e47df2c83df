"""Topics such as `price|cost`. The graph takes one name a row, so one is chosen for each text."""

import ctypes
import functools
from collections.abc import Callable

import numpy as np

from senti_tf.inference.letters import letters
from senti_tf.inference.session import Outputs
from senti_tf.inference.strings import Strings
from senti_tf.text.patterns import MAX_TOPIC_CHARACTERS

Columns = dict[str, Strings]


@functools.lru_cache(maxsize=1024)
def _names(topic: bytes) -> list[tuple[bytes, bytes]]:
    """Each alternative with its letters, the longest first."""
    topic = topic.decode(errors="ignore")[:MAX_TOPIC_CHARACTERS].encode()
    parts = {part.strip() for part in topic.split(b"|")} - {b""} or {topic}
    return [(part, letters(part)) for part in sorted(parts, key=lambda part: (-len(part), part))]


def has_alternatives(topics: Strings) -> bool:
    """`topics` are as they were encoded, end to end, so one search covers them all."""
    if not len(topics):
        return False
    (_, start, _), (size, last, _) = topics.cells[0].tolist(), topics.cells[-1].tolist()
    return b"|" in ctypes.string_at(start, last + (size >> 2) - start)


def choose(run_topic: Callable[[Columns], Outputs], columns: Columns) -> tuple[Columns, Outputs]:
    """Gives each text the longest alternative that it mentions, and the outputs toward that."""
    texts = columns["text"]
    offers = (_names(topic[: 4 * MAX_TOPIC_CHARACTERS]) for topic in columns["topic"].to_numpy())
    untried = [
        [name for name, needed in offered if needed in held] or [offered[0][0]]
        for held, offered in zip(map(letters, texts.to_numpy()), offers, strict=True)
    ]
    chosen = [possible.pop(0) for possible in untried]
    outputs = run_topic({"text": texts, "topic": Strings.from_bytes(chosen)})
    while rows := [row for row in np.flatnonzero(~outputs["topic_mentioned"]) if untried[row]]:
        for row in rows:
            chosen[row] = untried[row].pop(0)
        topics = Strings.from_bytes([chosen[row] for row in rows])
        for name, values in run_topic({"text": texts[np.array(rows)], "topic": topics}).items():
            outputs[name][rows] = values
    return {"text": texts, "topic": Strings.from_bytes(chosen)}, outputs
