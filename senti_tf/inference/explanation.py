"""Word effects, found by leaving each word out and scoring the text again."""

import math
from collections.abc import Callable, Iterator
from typing import Any

from numpy.typing import NDArray

from senti_tf.inference.result import Result, WordEffect
from senti_tf.text.patterns import MAX_CHARACTERS

# A longer text loses a few neighbouring words at a time, which keeps the work linear.
_MOST_TRIALS = 64
_TEXTS_PER_CALL = 256


def _gaps(text: str) -> list[range]:
    """The runs of words to leave out. Words past the model's limit get none, and no effect."""
    count = len(text[:MAX_CHARACTERS].split())
    size = max(1, math.ceil(count / _MOST_TRIALS))
    return [range(start, min(start + size, count)) for start in range(0, count, size)]


def _trials(text: str) -> Iterator[str]:
    words = text[:MAX_CHARACTERS].split()
    yield " ".join(words)
    for gap in _gaps(text):
        yield " ".join(words[: gap.start] + words[gap.stop :])


def _effects(text: str, result: Result, first_row: int) -> list[WordEffect]:
    if result.scores is None:
        values = result.probabilities[:, result.probabilities[first_row].argmax()]
    else:
        values = result.scores
    words = text.split()
    effects = [0.0] * len(words)
    for row, gap in enumerate(_gaps(text), first_row + 1):
        effects[gap.start : gap.stop] = [float(values[first_row] - values[row]) / len(gap)] * len(
            gap
        )
    return list(map(WordEffect, words, effects))


def explain(
    predict: Callable[..., Result], texts: NDArray[Any], topics: NDArray[Any] | None
) -> list[list[WordEffect]]:
    explained = []
    for start in range(0, len(texts), _TEXTS_PER_CALL):
        chunk = [text.decode(errors="replace") for text in texts[start : start + _TEXTS_PER_CALL]]
        trials: list[str] = []
        owners: list[int] = []
        first_rows = []
        for owner, text in enumerate(chunk, start):
            first_rows.append(len(trials))
            trials += _trials(text)
            owners += [owner] * (len(trials) - len(owners))
        result = predict(trials, None if topics is None else topics[owners])
        explained += [
            _effects(text, result, row) for text, row in zip(chunk, first_rows, strict=True)
        ]
    return explained
