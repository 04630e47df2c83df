"""Topics such as `price|cost`. The graph takes one name a row, so one is chosen for each text."""

import ctypes
import functools
from collections.abc import Callable

import numpy as np

from senti_tf.inference.letters import letters
from senti_tf.inference.session import Outputs
from senti_tf.inference.strings import Strings
from senti_tf.text.patterns import MAX_CHARACTERS, MAX_TOPIC_CHARACTERS

Columns = dict[str, Strings]


@functools.lru_cache(maxsize=1024)
def _names(topic: bytes) -> list[tuple[bytes, bytes]]:
    """Each alternative with its letters, the longest first."""
    topic = topic.decode(errors="ignore")[:MAX_TOPIC_CHARACTERS].encode()
    parts = {part.strip() for part in topic.split(b"|")} - {b""} or {topic}
    return [(part, letters(part)) for part in sorted(parts, key=lambda part: (-len(part), part))]


def _joined(strings: Strings) -> bytes:
    """Strings lie end to end as they were encoded, so one copy gets them all."""
    (_, start, _), (size, last, _) = strings.cells[0].tolist(), strings.cells[-1].tolist()
    return ctypes.string_at(start, last + (size >> 2) - start)


def _each(strings: Strings, most_bytes: int) -> list[bytes]:
    joined, starts = _joined(strings), strings.cells[:, 1] - strings.cells[0, 1]
    ends = starts + np.minimum(strings.cells[:, 0] >> 2, most_bytes)
    return [joined[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]


def has_alternatives(topics: Strings) -> bool:
    return len(topics) > 0 and b"|" in _joined(topics)


def choose(run_topic: Callable[[Columns], Outputs], columns: Columns) -> tuple[Columns, Outputs]:
    """Gives each text the longest alternative that it mentions, and the outputs toward that."""
    texts = columns["text"]
    offers = map(_names, _each(columns["topic"], 4 * MAX_TOPIC_CHARACTERS))
    untried = [
        [name for name, needed in offered if needed in held] or [offered[0][0]]
        for held, offered in zip(
            map(letters, _each(texts, 4 * MAX_CHARACTERS)), offers, strict=True
        )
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
