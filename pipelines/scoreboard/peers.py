"""VADER and fastText, which the speed benchmarks run too. They need the `benchmark` extra."""

import random
import re
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import fasttext
import numpy as np
from scipy import special
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from pipelines import corpora
from pipelines.protocol import split_2017
from pipelines.scoreboard import sets
from pipelines.scoreboard.answers import Answer, Answers, System
from senti_tf.atomic import atomic_output
from senti_tf.datasets.labelled import Example
from senti_tf.text.sameness import repeat_key

FASTTEXT_PREFIX = "__label__"
_TOKEN = re.compile(r"[^\W\u3040-\u9fff]+|\S")  # a Chinese character is a word
_VADER_THRESHOLD = 0.05  # its authors' recommendation
_DIMENSIONS = 100  # its default. Autotune might try 1,000 for 10 million buckets, which is 40 GB.


def vader_label(compound: float) -> str:
    if abs(compound) < _VADER_THRESHOLD:
        return "neutral"
    return "positive" if compound > 0 else "negative"


def vader(questions: list[sets.Question]) -> Answers:
    """It has no notion of a topic."""
    analyzer = SentimentIntensityAnalyzer()
    texts = {text for text, _ in questions}
    scores = {text: analyzer.polarity_scores(text)["compound"] for text in texts}
    return {q: Answer(vader_label(scores[q.text]), scores[q.text], None) for q in questions}


def fasttext_line(text: str, topic: str = "") -> str:
    """Lower-case words and marks, after the topic as one token."""
    line = " ".join(_TOKEN.findall(text.lower()))
    return f"topic:{'_'.join(_TOKEN.findall(topic.lower()))} {line}" if topic else line


def write_fasttext(path: Path, rows: Iterable[tuple[str, str, str]]) -> str:
    """Writes (text, topic, label) rows in fastText's format, and returns the path."""
    lines = (f"{FASTTEXT_PREFIX}{label} {fasttext_line(*question)}\n" for *question, label in rows)
    path.write_text("".join(lines), "utf-8")
    return str(path)


def tuned_fasttext(data: Path, file: Path, autotune_seconds: int = 120) -> Any:
    """Trained on all the gold training rows, with the settings that do best on the dev files.

    Its search is not repeatable, so the model is kept in `file` for the speed benchmark to time.
    """
    if file.exists():
        return fasttext.load_model(str(file))
    dev = [row for rows in sets.load(data, "dev").scoreboard.values() for row in rows]
    with tempfile.TemporaryDirectory() as scratch:
        model = fasttext.train_supervised(
            write_fasttext(Path(scratch, "train.txt"), (row[:3] for row in _pooled(data))),
            autotuneValidationFile=write_fasttext(Path(scratch, "dev.txt"), (r[:3] for r in dev)),
            autotuneDuration=autotune_seconds,
            dim=_DIMENSIONS,
            verbose=0,
        )
    with atomic_output(file) as unfinished:
        model.save_model(str(unfinished))
    return model


def from_fasttext(model: Any) -> System:
    columns = [model.labels.index(FASTTEXT_PREFIX + name) for name in corpora.CLASSES]

    def answer(questions: list[sets.Question]) -> Answers:
        # Beside NumPy 2, `predict` repeats the best label's probability for every label.
        vectors = np.array([model.get_sentence_vector(fasttext_line(*q)) for q in questions])
        probabilities = special.softmax(vectors @ model.get_output_matrix()[columns].T, axis=1)
        return dict(zip(questions, map(Answer.most_likely, probabilities.tolist()), strict=True))

    return answer


def _pooled(data: Path) -> list[Example]:
    rows, _, held_out = split_2017(data / "semeval")
    for name in corpora.DOMAINS:
        rows += [
            r for r in corpora.domain(data, name, "train") if repeat_key(r.text) not in held_out
        ]
    # fastText reads its file in order, and would end up suited to the last corpus.
    random.Random(0).shuffle(rows)
    return rows
