"""Labelled corpora, each scored once."""

from __future__ import annotations

import dataclasses
import random
import zlib
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pipelines.corpora import CLASSES, PROBES, domain_file, probe_file
from pipelines.languages import corpora as languages
from senti_tf.datasets.labelled import open_labelled, require_classes
from senti_tf.summaries.answers.table import Answers
from senti_tf.summaries.shares import Tally
from senti_tf.summaries.statistics.g_test import Floats

if TYPE_CHECKING:
    from senti_tf.inference.predictor import Predictor

# Paths below the data folder. Each has all three classes. The bundled models learnt from none.
UNSEEN = {name: probe_file(Path(), name) for name in sorted(PROBES)}
UNSEEN_LANGUAGES = {
    name: probe_file(Path("languages"), name)
    for name in sorted({*languages.PROBES, *languages.TOPIC_PROBES} - {"absita_it"})
}
# They learnt from other rows of these, which would therefore flatter a measure of their error.
_DOMAINS = "cebab dynasent_r1 github_gold goemotions mams newsmtsc oats sentfin senti4sd sst"
FAMILIAR = {name: domain_file(Path(), name, "test") for name in _DOMAINS.split()}
SEMEVAL = "semeval/SemEval2017-task4-test.subtask-{}.english.txt"
GROUPS = 6

Indices = NDArray[np.int64]


@dataclasses.dataclass(frozen=True)
class Corpus:
    gold: Indices
    probabilities: Floats
    group: Indices  # of six: by topic where rows have one, and else by length
    topic: Indices
    is_learnt: bool = True  # whether the model answers most of it

    @classmethod
    def score(cls, path: Path, model: Predictor, most_rows: int | None = 5000) -> Corpus:
        source = open_labelled(path)
        require_classes(source, model.classes)
        rows = list(source)
        rows = random.Random(0).sample(rows, min(len(rows), most_rows or len(rows)))
        texts, topics, labels, _ = zip(*rows, strict=True)
        if any(topics):
            group = np.array([zlib.crc32(topic.lower().encode()) % GROUPS for topic in topics])
        else:
            group = np.argsort(np.argsort(list(map(len, texts)))) * GROUPS // len(texts)
        result = model.predict(texts, topics if any(topics) else None, any_language=True)
        return cls(
            np.array([model.classes.index(label) for label in labels]),
            result.probabilities,
            group,
            np.unique(topics, return_inverse=True)[1],
            bool(result.other_language.mean() < 0.5),
        )

    @property
    def whole(self) -> Indices:
        """All the rows as one group."""
        return np.zeros(len(self.gold), int)

    def truth(self, group: Indices) -> Floats:
        counts = sums(group, np.eye(self.probabilities.shape[1])[self.gold])
        return counts / counts.sum(1, keepdims=True)

    def tally(self, group: Indices, margin: float = 0) -> Tally:
        """What `summarize` would count."""
        classes = list(CLASSES if self.probabilities.shape[1] == len(CLASSES) else CLASSES[::2])
        rows = pd.DataFrame(self.probabilities, columns=[f"p_{name}" for name in classes])
        rows = rows.assign(label=self.probabilities.argmax(1), margin=margin, weight=1.0)
        keys = pd.DataFrame({"group": pd.Categorical(group)})
        return Tally(Answers(classes, rows, keys, are_labels=False), keys)


def sums(group: Indices, values: Floats) -> Floats:
    return np.stack([np.bincount(group, column) for column in values.T], 1)
