"""Telling repeated texts, and drawing validation and distant samples in one pass."""

import heapq
import html
import math
import random
import re
import zlib
from collections.abc import Iterable, Mapping
from typing import TypeVar

Row = TypeVar("Row")
_IGNORED = re.compile(r"https?://\S+|@\w+|^rt\b|[\W_]")
_MOST_HELD_OUT = 10_000


def repeat_key(text: str) -> str:
    """Equal for texts that differ only in case, punctuation, links, mentions or a retweet mark."""
    return _IGNORED.sub("", html.unescape(text).lower()) or text


def validation_keys(
    texts_and_labels: Iterable[tuple[str, str]], counts: Mapping[str, int], share: float
) -> set[str]:
    """The repeat keys of a share of each class, chosen by hash.

    Neither the rows' order nor a seed changes it, so runs on one file compare on the same rows.
    At least one different text of each class is left for training.
    """
    share = min(share, _MOST_HELD_OUT / sum(counts.values()))
    heaps: dict[str, list[tuple[int, str]]] = {label: [] for label in counts}
    members: set[tuple[str, str]] = set()
    for text, label in texts_and_labels:
        key, heap = repeat_key(text), heaps[label]
        if (label, key) not in members:
            members.add((label, key))
            heapq.heappush(heap, (zlib.crc32(key.encode(errors="replace")), key))
            # Twice the quota is kept, to notice a class that is mostly repeats.
            if len(heap) > 2 * math.ceil(share * counts[label]):
                members.remove((label, heapq.heappop(heap)[1]))
    return {key for heap in heaps.values() for _, key in heapq.nlargest(len(heap) // 2, heap)}


def balanced_sample(
    labelled_rows: Iterable[tuple[str, Row]], per_class: int, seed: int
) -> list[tuple[str, Row]]:
    """As many rows of each class as of any other, up to `per_class`, in a seeded order."""
    chance = random.Random(seed)
    reservoirs: dict[str, list[Row]] = {}
    seen: dict[str, int] = {}
    for label, row in labelled_rows:
        reservoir = reservoirs.setdefault(label, [])
        seen[label] = seen.get(label, 0) + 1
        if len(reservoir) < per_class:
            reservoir.append(row)
        elif (slot := int(chance.random() * seen[label])) < per_class:
            reservoir[slot] = row
    size = min(map(len, reservoirs.values()), default=0)
    sample = [
        (label, row) for label in reservoirs for row in chance.sample(reservoirs[label], size)
    ]
    chance.shuffle(sample)
    return sample
