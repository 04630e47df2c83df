"""Gives a model of format 1 or 2 the signatures of today's, so that no other code has to ask.

Its own graph still gives every answer. What that graph cannot tell, which is a text's words and the
name of its language, comes from the bundled `fast`.
"""

import functools
from collections.abc import Mapping

import numpy as np

from senti_tf.inference import inputs
from senti_tf.inference.class_scores import class_scores
from senti_tf.inference.manifest import FORMAT_VERSION, Manifest, find_model
from senti_tf.inference.session import Outputs, Session
from senti_tf.inference.strings import Strings

_INSTEAD = {"in_language": "serving_default", "topic_in_language": "topic"}


@functools.cache
def _reader(threads: int) -> Session:
    return Session(find_model("fast"), threads)


class _Older:
    def __init__(self, graph: Session, manifest: Manifest, threads: int) -> None:
        self._graph, self._threads = graph, threads
        self._scores = class_scores(manifest.classes)
        self._tells_language = manifest.config["modern_text"]

    def run(
        self, signature: str, columns: Mapping[str, Strings], skip: str, inline: bool
    ) -> Outputs:
        rows = len(columns["text"])
        columns = {"topic": inputs.encode_topics("", rows)} | dict(columns)
        if signature == "tokens":
            return self._ask_reader(signature, columns, inline)

        own = _INSTEAD.get(signature, signature)
        own = own if own in self._graph.signatures else "members"  # with an empty topic
        outputs = {"other_language": np.zeros(rows, bool)} | self._graph.run(
            own, columns, skip, inline
        )
        if own.startswith("members"):
            if "vote" not in outputs:
                whole = "topic" if "topic" in self._graph.signatures else "serving_default"
                outputs["vote"] = self._graph.run(whole, columns, "label", inline)["probabilities"]
            return outputs
        if self._scores:
            outputs.setdefault("score", outputs["probabilities"] @ np.array(self._scores, "f4"))
        if self._tells_language and signature not in _INSTEAD:
            read = self._ask_reader("serving_default", columns, inline)
            return outputs | {"language": read["language"]}
        return outputs | {"language": np.full(rows, b"", object)}

    def _ask_reader(self, signature: str, columns: Mapping[str, Strings], inline: bool) -> Outputs:
        reader = _reader(self._threads)
        return reader.run(signature, columns, "label", inline or not reader.has_threads)


def migrated(graph: Session, manifest: Manifest, threads: int) -> Session | _Older:
    return graph if manifest.format_version == FORMAT_VERSION else _Older(graph, manifest, threads)


def reads_alternatives(manifest: Manifest) -> bool:
    """Whether the graph takes `price|cost` for two names."""
    return manifest.format_version > 1 and manifest.config["modern_text"]
