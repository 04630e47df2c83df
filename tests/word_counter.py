"""A model small enough to work its answers out by hand."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pyarrow as pa

from senti_tf.inference.result import Result, WordEffect
from senti_tf.inference.tokens import Tokens


def listed(column):
    """A file's texts and topics reach a model as Arrow arrays."""
    return column.to_pylist() if hasattr(column, "to_pylist") else column


class WordCounter:
    """Counts "good" and "bad". Given a topic, it reads only the clauses that mention it."""

    path = Path("counter/1")
    members = ("counter", "optimist")
    follows_topics = reads_alternatives = True
    any_language = False

    def __init__(self, classes=("negative", "neutral", "positive")):
        self.classes = list(classes)
        self.vote_shares = {"counter": 1.0, "optimist": 0.0}
        self.manifest = SimpleNamespace(config={"vote_objective": "accuracy"}, metrics={})

    def for_any_language(self):
        return self

    def predict(self, texts, topics=None, any_language=False):
        texts, topics = listed(texts), listed(topics)
        pairs = list(zip(texts, topics or [""] * len(texts), strict=True))
        read = [" ".join(c for c in text.split(",") if topic in c) for text, topic in pairs]
        # "fine" tips the balance between the poles, without beating neutral.
        logits = [[2 * t.count("bad"), 1, 2 * t.count("good") + t.count("fine") / 2] for t in read]
        weights = np.exp(np.array(logits, np.float32))
        probabilities = weights / weights.sum(1, keepdims=True)
        return Result(
            self.classes,
            [self.classes[i] for i in probabilities.argmax(1)],
            probabilities,
            probabilities[:, 2] - probabilities[:, 0] if "positive" in self.classes else None,
            np.array([text.isascii() for text in texts], np.float32),
            np.zeros(len(texts), bool),
            None if topics is None else np.array([topic in text for text, topic in pairs]),
            np.zeros(len(texts), bool),
        )

    def tokenize(self, texts, topic=None):
        texts = listed(texts)
        mentioned = [any(name in text for name in (topic or "").split("|")) for text in texts]
        languages = ["en" if text.isascii() else "es" for text in texts]
        words = pa.array([text.lower().split() for text in texts], pa.list_(pa.string()))
        none = pa.ListArray.from_arrays(words.offsets, pa.repeat(False, len(words.values)))
        return Tokens(words, words, none, none, np.array(mentioned, bool), languages)

    def predict_members(self, texts, topics=None, with_vote=False):
        counted = self.predict(texts, topics).probabilities
        members = {"counter": counted, "optimist": np.tile([0.1, 0.2, 0.7], (len(texts), 1))}
        return members | {"vote": counted} if with_vote else members

    def explain(self, texts, topics=None):
        texts = listed(texts)
        effects = {"good": 0.5, "bad": -0.5}
        return [[WordEffect(w, effects.get(w, 0.0)) for w in text.split()] for text in texts]
