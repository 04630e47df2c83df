"""One loaded model per worker process, whatever the runner does with threads and bundles."""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING

import senti_tf

if TYPE_CHECKING:
    from senti_tf.inference.predictor import Predictor

_lock = threading.Lock()
_loaded: dict[str, Predictor] = {}


def worker_model(name: str, any_language: bool) -> Predictor:
    with _lock:
        if name not in _loaded:
            _loaded[name] = senti_tf.load(name)
        return _loaded[name].for_any_language() if any_language else _loaded[name]
