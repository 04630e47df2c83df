"""Sentiment for tweets and other short texts, overall or toward a topic."""

from __future__ import annotations

import importlib
import os
from typing import TYPE_CHECKING, Any

from senti_tf.errors import ModelRejectedError, UserError

if TYPE_CHECKING:
    from pathlib import Path

    from senti_tf.inference.predictor import Predictor

__version__ = "0.1.0"
__all__ = ["ModelRejectedError", "UserError", "evaluate", "load", "summarize", "train"]

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
# Otherwise the first session in a process fixes the threads of all later ones, training's too.
os.environ.setdefault("TF_OVERRIDE_GLOBAL_THREADPOOL", "true")

# Imported on first use, since TensorFlow takes seconds to load.
_HOMES = {
    "evaluate": "senti_tf.evaluation.evaluate",
    "summarize": "senti_tf.summaries.summarize",
    "train": "senti_tf.stages.api",
}


def load(model: str | Path = "default") -> Predictor:
    """Opens "default", "fast", or a folder that `train` wrote."""
    # Otherwise malloc hands each slice's buffers back to the system, and faults them in again.
    os.environ.setdefault("TF_CPU_ALLOCATOR_USE_BFC", "true")
    from senti_tf.inference.predictor import Predictor

    return Predictor(model)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)
