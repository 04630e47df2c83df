"""Runs a saved model's graph in a session, as TF Serving does."""

from __future__ import annotations

import os
import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf
from google.protobuf.message import DecodeError
from numpy.typing import NDArray
from tensorflow.core.protobuf import config_pb2

from senti_tf.errors import UserError
from senti_tf.inference import explanation, inputs
from senti_tf.inference.manifest import Manifest, damaged, find_model
from senti_tf.inference.result import Result, WordEffect

_ROWS_PER_CALL = 8_192
_ROWS_ON_CALLERS_THREAD = 8  # for so few, waking other threads takes longer than the work
Outputs = dict[str, NDArray[Any]]

# The session loader warns that it is deprecated, but it is the one that matches TF Serving.
tf.get_logger().addFilter(lambda record: "saved_model.loader_impl" not in record.getMessage())


def _session_options() -> config_pb2.ConfigProto:
    # The graph runs slices of a batch side by side; splitting each op as well only adds waits.
    options = config_pb2.ConfigProto(intra_op_parallelism_threads=1, device_count={"GPU": 0})
    # The exporter has simplified the graph, so rewriting it would only delay the first answer.
    options.graph_options.rewrite_options.disable_meta_optimizer = True
    optimizing = options.graph_options.optimizer_options
    optimizing.opt_level, optimizing.do_function_inlining = optimizing.L0, True
    return options


class Predictor:
    """A loaded model. Any number of threads may call it at once."""

    def __init__(self, model: str | Path = "default") -> None:
        self.path = find_model(model)
        self.manifest = Manifest.load(self.path)
        self.version = int(self.path.name) if self.path.name.isdecimal() else 1
        self.classes = self.manifest.classes
        self._labels = np.array(self.classes, object)
        self.members: list[str] = self.manifest.config["members"]
        self._session = tf.compat.v1.Session(graph=tf.Graph(), config=_session_options())
        try:
            with self._session.graph.as_default():
                graph = tf.compat.v1.saved_model.load(self._session, ["serve"], str(self.path))
        except (tf.errors.OpError, DecodeError, OSError, RuntimeError) as error:
            raise damaged(self.path, "TensorFlow cannot load it") from error
        self.signatures = {
            name: signature
            for name, signature in graph.signature_def.items()
            if not name.startswith("__")
        }
        self.follows_topics = "topic" in self.signatures
        self._callables: dict[tuple[str, str, bool], Callable[[Outputs], Outputs]] = {}
        # Left until Python has torn TensorFlow down, each would print an error as it goes.
        weakref.finalize(self, self._callables.clear)

    def predict(self, texts: Iterable[Any], topics: Iterable[Any] | None = None) -> Result:
        """Scores texts overall, or toward `topics`: one string for all, or one for each text."""
        columns, missing = self._columns(texts, topics)
        signature = "serving_default" if topics is None else "topic"
        # Looking labels up here is cheaper than fetching a string for each row.
        outputs = self._run(signature, columns, skip="label")
        labels = self._labels[outputs["probabilities"].argmax(axis=1)]
        if missing:
            labels[missing] = None
            for name in outputs.keys() & {"probabilities", "score", "known"}:
                outputs[name][missing] = np.nan
        return Result(
            classes=self.classes,
            labels=labels.tolist(),
            probabilities=outputs["probabilities"],
            scores=outputs.get("score"),
            known=outputs["known"],
            truncated=outputs["truncated"],
            topic_mentioned=outputs.get("topic_mentioned"),
            index=getattr(texts, "axes", [None])[0],
        )

    def predict_members(self, texts: Iterable[Any], topics: Iterable[Any] | None = None) -> Outputs:
        """Each member's probabilities, float32 [texts, classes]."""
        columns, missing = self._columns(
            texts, "" if topics is None and self.follows_topics else topics
        )
        outputs = self._run("members", columns)
        for probabilities in outputs.values():
            probabilities[missing] = np.nan
        return {member: outputs[member] for member in self.members}

    def explain(
        self, texts: Iterable[Any], topics: Iterable[Any] | None = None
    ) -> list[list[WordEffect]]:
        """Each word's effect on the score or, without one, on the label's probability."""
        columns, _ = self._columns(texts, topics)
        return explanation.explain(self.predict, columns["text"], columns.get("topic"))

    def run(self, signature: str, columns: Mapping[str, Sequence[str | bytes]]) -> Outputs:
        """Calls a signature of the SavedModel, and returns its outputs as they are."""
        return self._run(signature, {name: inputs.encode(columns[name])[0] for name in columns})

    def _columns(
        self, texts: Iterable[Any], topics: Iterable[Any] | None
    ) -> tuple[Outputs, list[int]]:
        encoded, missing = inputs.encode(texts)
        if topics is None:
            return {"text": encoded}, missing
        if not self.follows_topics:
            raise UserError(
                f"The model in {self.path} was trained without topics. Leave the topic out, or "
                "use the default model."
            )
        return {"text": encoded, "topic": inputs.encode_topics(topics, len(encoded))}, missing

    def _prepare(self, signature: str, skip: str, inline: bool) -> Callable[[Outputs], Outputs]:
        """`Session.run` works all this out on every call, which doubles the time of one text."""
        definition = self.signatures[signature]
        feeds = {name: spec.name for name, spec in definition.inputs.items()}
        fetches = {name: spec.name for name, spec in definition.outputs.items() if name != skip}
        options = config_pb2.CallableOptions(feed=feeds.values(), fetch=fetches.values())
        options.run_options.inter_op_thread_pool = -1 if inline else 0
        run_graph = self._session._make_callable_from_options(options)
        return lambda columns: dict(
            zip(fetches, run_graph(*(columns[name] for name in feeds)), strict=True)
        )

    def _run(self, signature: str, columns: Outputs, skip: str = "") -> Outputs:
        rows = len(columns["text"])
        key = (signature, skip, rows <= _ROWS_ON_CALLERS_THREAD)
        if key not in self._callables:
            self._callables[key] = self._prepare(*key)
        if rows <= _ROWS_PER_CALL:
            return self._callables[key](columns)
        calls = (
            {name: column[start : start + _ROWS_PER_CALL] for name, column in columns.items()}
            for start in range(0, rows, _ROWS_PER_CALL)
        )
        with ThreadPoolExecutor(max(2, (os.cpu_count() or 1) // 2)) as pool:
            parts = list(pool.map(self._callables[key], calls))
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
