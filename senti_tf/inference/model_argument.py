"""The `model` argument of the commands, `evaluate` and `summarize`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import senti_tf
from senti_tf.errors import UserError

if TYPE_CHECKING:
    from senti_tf.inference.predictor import Predictor


def as_predictor(model: str | Path | Predictor, any_language: bool = False) -> Predictor:
    if isinstance(model, str | Path):
        model = senti_tf.load(model)
    elif not hasattr(model, "predict_members"):
        raise UserError(
            f'The model is a {type(model).__name__}. Pass "default", "fast", a folder or what '
            "senti_tf.load returns, and pass the other arguments by name."
        )
    return model.for_any_language() if any_language else model


def model_name(model: Predictor) -> str:
    """Such as default/1. Reports get passed on, so the rest of the path stays out."""
    return "/".join(model.path.parts[-2:])
