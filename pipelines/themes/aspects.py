"""How many of the top themes are aspects that a corpus's annotators marked."""

from __future__ import annotations

import collections
import itertools
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

import senti_tf
from senti_tf.datasets.labelled import Example, open_labelled

if TYPE_CHECKING:
    from senti_tf.inference.predictor import Predictor

TOP = 20
# A file of OATS holds its domains one after the other, and does not name them.
_OATS = {"food": "flavor|amazon|product|taste", "courses": "course|lecture", "hotels": "hotel|room"}


def corpora(folder: Path, splits: Sequence[str]) -> dict[str, list[Example]]:
    found: dict[str, list[Example]] = collections.defaultdict(list)
    for split in splits:
        found["mams"] += open_labelled(folder / f"domains/mams.{split}.jsonl.gz")
        oats = list(open_labelled(folder / f"domains/oats.{split}.jsonl.gz"))
        for domain, rows in zip(_OATS, _domains(oats), strict=True):
            found[f"oats, {domain}"] += rows
    return found


def _domains(rows: list[Example]) -> Iterator[list[Example]]:
    """Cuts where the words of one domain best give way to those of the next."""
    cues = [[bool(re.search(cue, row.text, re.I)) for row in rows] for cue in _OATS.values()]
    seen = np.cumsum(cues, 1)
    cuts = [0, *(seen[:-1] - seen[1:]).argmax(1) + 1, len(rows)]
    return (rows[start:end] for start, end in itertools.pairwise(cuts))


def top_themes(rows: list[Example], model: Predictor) -> dict[str, int]:
    """Each theme found in the texts alone, and how often its words are marked as aspects."""
    marks = collections.Counter(row.topic.lower() for row in rows)
    texts = list(dict.fromkeys(row.text for row in rows))
    topics = senti_tf.summarize(texts, model, themes=True).to_pandas()["topic"][:TOP]
    return {topic: sum(marks[word] for word in topic.split("|")) for topic in topics}
