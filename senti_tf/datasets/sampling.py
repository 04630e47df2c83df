"""Drawing validation rows, folds and distant samples."""

import math
import random
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TypeVar

from senti_tf.text.sameness import repeat_key

Row = TypeVar("Row")
_MOST_HELD_OUT = 10_000


def _labels_by_key(texts_and_labels: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """Each different text's labels, in an order that depends on neither the rows' nor a seed."""
    labels: dict[str, list[str]] = {}
    for text, label in texts_and_labels:
        labels.setdefault(repeat_key(text), []).append(label)
    order = sorted(labels, key=lambda key: (zlib.crc32(key.encode(errors="replace")), key))
    return {key: labels[key] for key in order}


def validation_keys(
    texts_and_labels: Iterable[tuple[str, str]], counts: Mapping[str, int], share: float
) -> set[str]:
    """The repeat keys of a share of each class's rows, repeats included, chosen by hash.

    Runs on one file therefore compare on the same rows. At least half of each class's different
    texts are left for training.
    """
    share = min(share, _MOST_HELD_OUT / sum(counts.values()))
    labels = _labels_by_key(texts_and_labels)
    rows_left = Counter({label: math.ceil(share * count) for label, count in counts.items()})
    texts = Counter(label for own in labels.values() for label in set(own))
    held_out: Counter[str] = Counter()
    keys = set()

    def take(key: str) -> None:
        if all(held_out[label] < texts[label] // 2 for label in labels[key]):
            keys.add(key)
            held_out.update(set(labels[key]))
            rows_left.subtract(labels[key])

    for key, own in labels.items():
        if all(own.count(label) <= rows_left[label] for label in set(own)):
            take(key)
    for label in sorted(counts.keys() - held_out.keys()):  # each of its texts exceeds the share
        take(min((key for key in labels if label in labels[key]), key=lambda key: len(labels[key])))
    return keys


def folds(texts_and_labels: Iterable[tuple[str, str]], count: int) -> dict[str, int]:
    """The fold of each repeat key. Every class is dealt out evenly."""
    labels = _labels_by_key(texts_and_labels)
    by_class = sorted(labels, key=lambda key: min(labels[key]))
    return {key: place % count for place, key in enumerate(by_class)}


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
