import io
import sys
from typing import NamedTuple

import numpy as np
import pytest

import senti_tf
from senti_tf.cli.main import main
from senti_tf.inference.result import Result, WordEffect
from tests.word_counter import listed


class KeywordModel:
    """Positive for "good", negative for "bad", so that a test knows each row's answer."""

    classes = ("negative", "neutral", "positive")
    follows_topics = reads_alternatives = True

    def predict(self, texts, topics=None):
        texts, topics = listed(texts), listed(topics)
        winners = [2 if "good" in text else 0 if "bad" in text else 1 for text in texts]
        probabilities = np.full((len(texts), 3), 0.1, np.float32)
        probabilities[np.arange(len(texts)), winners] = 0.8
        mentioned = topics and np.array([a in b for a, b in zip(topics, texts, strict=True)])
        return Result(
            classes=list(self.classes),
            labels=[self.classes[winner] for winner in winners],
            probabilities=probabilities,
            scores=probabilities[:, 2] - probabilities[:, 0],
            known=np.array([text.isascii() for text in texts], np.float32),
            truncated=np.array([len(text) > 10_000 for text in texts]),
            topic_mentioned=mentioned,
            other_language=np.zeros(len(texts), bool),
        )

    def explain(self, texts, topics=None):
        texts = listed(texts)
        effects = {"good": 0.7, "bad": -0.7}
        return [[WordEffect(word, effects.get(word, 0)) for word in t.split()] for t in texts]


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def keyword_model(monkeypatch):
    model = KeywordModel()
    monkeypatch.setattr(senti_tf, "load", lambda name="default": model)
    return model


@pytest.fixture
def run_cli(capsys, monkeypatch):
    """Runs senti-tf in this process."""

    def run(*arguments, stdin=b"", terminal=False):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        monkeypatch.setattr(sys.stdout.buffer, "isatty", lambda: terminal)
        code = 0
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code
        return Outcome(code, *capsys.readouterr())

    return run
