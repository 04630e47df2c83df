"""Sentiment for tweets and other short texts, overall or toward a topic."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

from senti_tf.errors import ModelRejectedError, UserError

if TYPE_CHECKING:
    from pathlib import Path

    from senti_tf.inference.predictor import Predictor

__version__ = "0.3.0"
__all__ = [
    "ModelRejectedError",
    "UserError",
    "evaluate",
    "load",
    "load_keras",
    "sample",
    "summarize",
    "train",
]

# Imported on first use, since TensorFlow takes seconds to load.
_HOMES = {
    "evaluate": "senti_tf.evaluation.evaluate",
    "load_keras": "senti_tf.export.keras_model",
    "sample": "senti_tf.summaries.labelling.sample",
    "summarize": "senti_tf.summaries.summarize",
    "train": "senti_tf.stages.api",
}


def load(
    model: str | Path = "default", threads: int | None = None, any_language: bool = False
) -> Predictor:
    """Opens "default", "fast", or a folder that `train` wrote.

    It works on `threads` threads: by default, one for each CPU that the process may use.
    With `any_language`, it answers even for texts in a language that it has not learnt.
    """
    from senti_tf.inference.predictor import Predictor

    return Predictor(model, threads, any_language)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)
