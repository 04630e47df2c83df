"""A model as a scikit-learn classifier of raw texts."""

from __future__ import annotations

import logging
import tempfile
import warnings
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

import senti_tf
from senti_tf.errors import ModelRejectedError, UserError
from senti_tf.extras import require_extra
from senti_tf.inference.manifest import Manifest, find_model
from senti_tf.inference.predictor import Predictor
from senti_tf.tables.labels import SENTIMENTS, class_names, normalise, parse_mapping, sort_key

require_extra("sklearn", "sklearn")

from sklearn.base import BaseEstimator, ClassifierMixin  # noqa: E402
from sklearn.utils.multiclass import check_classification_targets  # noqa: E402
from sklearn.utils.validation import check_consistent_length, column_or_1d  # noqa: E402

_log = logging.getLogger(__name__)


class SentimentClassifier(ClassifierMixin, BaseEstimator):
    """Predicts as `model` does until `fit`, which fine-tunes a copy of it on your labels.

    `X` is a sequence of texts, one column of them, or a DataFrame with `text` and `topic`.

    Args:
        model: "default", "fast" or a model's folder.
        fine_tune: If false, `fit` only notes your labels, so that the answers are given in them.
        labels: What your labels mean, as in `{0: "negative", 1: "positive"}`.
        settings: Further keywords of `senti_tf.train`, as in `{"epochs": 4}`.
        threads: As in `senti_tf.load`.
        any_language: If false, a text in another language is not read. A classifier has to answer,
            so it gets the classes' shares of the labels given to `fit`, and there is a warning.
    """

    def __init__(
        self,
        model: str | Path = "default",
        *,
        fine_tune: bool = True,
        labels: Mapping[Any, str] | None = None,
        settings: Mapping[str, Any] | None = None,
        threads: int | None = None,
        any_language: bool = False,
    ) -> None:
        self.model = model
        self.fine_tune = fine_tune
        self.labels = labels
        self.settings = settings
        self.threads = threads
        self.any_language = any_language

    @property
    def classes_(self) -> NDArray[Any]:
        """The labels given to `fit` or, before it, the model's."""
        return self.labels_ if hasattr(self, "labels_") else np.array(self._base_classes())

    def fit(self, X: Any, y: Any) -> SentimentClassifier:
        columns, y = _columns(X), column_or_1d(y, warn=True)
        check_consistent_length(columns["text"], y)
        check_classification_targets(y)
        labels, rows = np.unique(y, return_inverse=True)
        names, files = self._matching_classes(labels, np.bincount(rows)), None
        if not names and labels.tolist() == list(range(len(labels))):
            names = self._renumbered_classes(columns, rows)
        if self.fine_tune:
            # Under the model's own names, classes start from what it knows of them.
            names = names or [f"class {number}" for number in range(len(labels))]
            files = self._fine_tune(columns | {"label": [names[row] for row in rows]})
        elif not names:
            raise UserError(
                f"The labels {labels[:10].tolist()} are not the model's {self._base_classes()}. "
                'Give each its own class, as in labels={0: "negative", 1: "positive"}, or '
                "set fine_tune=True."
            )
        self.labels_, self.class_names_, self.model_files_ = labels, names, files
        self.class_prior_ = np.bincount(rows) / len(rows)
        self.__dict__.pop("_opened", None)
        return self

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """[texts, classes], in the order of `classes_`."""
        columns, predictor = _columns(X), self._predictor()
        result = predictor.predict(columns["text"], columns.get("topic"), any_language=True)
        if None in result.labels:
            row = result.labels.index(None)
            raise UserError(f"X[{row}] has no text. Drop such rows, or fill them in.")
        names = getattr(self, "class_names_", predictor.classes)
        chosen = result.probabilities[:, [predictor.classes.index(name) for name in names]]
        if not self.any_language and result.other_language.any():
            warnings.warn(
                f"{result.other_language.sum():,} text(s) are in another language, and so get the "
                "classes' prior probabilities. Drop them, or set any_language=True.",
                stacklevel=2,
            )
            even_but_for_neutral = [1.01 if name == "neutral" else 1 for name in names]
            chosen[result.other_language] = getattr(self, "class_prior_", even_but_for_neutral)
        return chosen / chosen.sum(axis=1, keepdims=True, dtype=np.float64)

    def predict(self, X: Any) -> NDArray[Any]:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.one_d_array = tags.input_tags.string = True
        return tags

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in super().__getstate__().items() if name != "_opened"}

    def _base_classes(self) -> list[str]:
        return Manifest.load(find_model(self.model)).classes

    def _matching_classes(self, labels: NDArray[Any], counts: NDArray[Any]) -> list[str]:
        """The model's class for each label, or nothing unless each has one of its own."""
        spellings = [normalise(label) for label in labels]
        counted = Counter(dict(zip(spellings, counts.tolist(), strict=True)))
        meanings = class_names(counted, parse_mapping(self.labels))
        names = [meanings[spelling] or "" for spelling in spellings]
        return names if len(set(names) & set(self._base_classes())) == len(names) else []

    def _renumbered_classes(self, columns: dict[str, Any], rows: NDArray[np.intp]) -> list[str]:
        """scikit-learn's ensembles and `cross_val_predict` pass each label's place in sorted order.

        Without `labels`, that order is taken to be the model's only if its answers bear it out.
        """
        count, names = rows.max() + 1, self._base_classes()
        if mapping := parse_mapping(self.labels):
            is_text = isinstance(self.labels, str)
            keys = sorted(mapping, key=sort_key) if is_text else sorted(self.labels or ())
            meant = [mapping[normalise(key)] for key in keys]
            if len(meant) == len(set(meant) & set(names)) == count:
                return meant
        if count == 2 and tuple(names) == SENTIMENTS:
            names = ["negative", "positive"]
        if len(names) != count:
            return []
        model = Predictor(self.model, self.threads)
        result = model.predict(columns["text"], columns.get("topic"), any_language=True)
        own = np.nan_to_num(result.probabilities[:, [model.classes.index(n) for n in names]])
        means = [own[rows == number].mean(axis=0) for number in range(count)]
        numbers, best = linear_sum_assignment(means, maximize=True)
        return names if (numbers == best).all() else []

    def _fine_tune(self, columns: dict[str, Any]) -> dict[str, bytes] | None:
        """Gives the new model's files, so that a pickle is whole and no folder outlives `fit`.

        None means that tuning gained nothing, and that `model` has the classes to answer in.
        """
        with tempfile.TemporaryDirectory() as run_dir:
            # Left to guess, training could set aside topics that `predict` will be given.
            topics = {"topic_column": "topic"} if "topic" in columns else {}
            settings = {"run_dir": run_dir, **topics, **(self.settings or {})}
            try:
                folder = senti_tf.train(columns, init_from=self.model, **settings).model_dir
            except ModelRejectedError as error:
                if not error.model_dir:
                    raise
                _log.warning("Fine-tuning gained nothing on held-out rows.")
                if set(columns["label"]) <= set(self._base_classes()):
                    return None
                folder = error.model_dir
            files = (path for path in folder.rglob("*") if path.is_file())
            return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}

    def _predictor(self) -> Predictor:
        asked = (self.model, self.threads)  # `set_params` may change them
        if getattr(self, "_opened", (None,))[0] != asked:
            files = getattr(self, "model_files_", None)
            self._opened = (asked, _open(files, self.threads) if files else Predictor(*asked))
        return self._opened[1]


def _open(files: Mapping[str, bytes], threads: int | None) -> Predictor:
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(content)
        return Predictor(folder, threads)


def _columns(X: Any) -> dict[str, Any]:
    if set(getattr(X, "columns", ())) == {"text", "topic"}:
        return {"text": X["text"], "topic": X["topic"]}
    texts = np.asarray(X, object)
    if not texts.ndim or texts.shape[1:] not in ((), (1,)):
        raise UserError(
            f"X has the shape {texts.shape}. Pass a list or one column of texts, or a DataFrame "
            'with just the columns "text" and "topic".'
        )
    return {"text": texts.ravel()}
