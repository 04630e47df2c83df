"""A loaded model: what `senti_tf.load` returns."""

from __future__ import annotations

import contextlib
import functools
import math
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from senti_tf.errors import UserError
from senti_tf.inference import c_api, inputs, older_formats
from senti_tf.inference.manifest import BUNDLED, Manifest, damaged, find_model
from senti_tf.inference.result import Result, WordEffect
from senti_tf.inference.session import Outputs, Session
from senti_tf.inference.strings import Strings
from senti_tf.inference.threads import thread_count
from senti_tf.text.patterns import MAX_CHARACTERS

if TYPE_CHECKING:
    from senti_tf.inference.tokens import Tokens

_ROWS_PER_CALL, _BYTES_PER_CALL = 8_192, 1_500_000
_LEAST_ROWS_PER_THREAD = 128
_ROWS_ON_CALLERS_THREAD = 8  # for so few, waking other threads takes longer than the work
_FOR_ANY_LANGUAGE = {"serving_default": "any_language", "topic": "topic_any_language"}
_WORD_TABLES = [
    (f"embedding/{name}{number}", dtype)
    for name, dtype in [("codes", c_api.TF_INT8), ("table", c_api.TF_FLOAT)]
    for number in ("_1", "")  # of two networks, the first is the CNN's
]


class Predictor:
    """A loaded model. Any number of threads may call it at once, and so may a forked child."""

    def __init__(
        self, model: str | Path = "default", threads: int | None = None, any_language: bool = False
    ) -> None:
        self.any_language = any_language
        self.threads = thread_count(threads)
        self.path = find_model(model)
        self.manifest = Manifest.load(self.path)
        self.version = int(self.path.name) if self.path.name.isdecimal() else 1
        self.classes = self.manifest.classes
        self._labels = np.array(self.classes, object)
        self.members: list[str] = self.manifest.config["members"]
        # A bundled model goes by its name, which means the same on another machine.
        source = model if model in BUNDLED else self.path.resolve()
        self._pickled = (source, threads, self.manifest.fingerprint)
        try:
            self._graph = Session(self.path, self.threads)
        except RuntimeError as error:
            raise damaged(self.path, "TensorFlow cannot load it") from error
        self._session = older_formats.migrated(self._graph, self.manifest, self.threads)
        self.signatures = self._graph.signatures
        self.follows_topics = "topic" in self.signatures
        self.reads_alternatives = older_formats.reads_alternatives(self.manifest)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (*self._pickled, self.any_language)

    @property
    def vote_shares(self) -> dict[str, float]:
        """Each member's weight in the vote. They sum to 1."""
        shares = self._graph.variable("vote/shares").astype(np.float64)
        return dict(zip(self.members, (shares / shares.sum()).tolist(), strict=True))

    def for_any_language(self) -> Predictor:
        """The same loaded model, answering for every text."""
        twin = object.__new__(Predictor)
        twin.__dict__.update(self.__dict__, any_language=True)
        return twin

    def predict(
        self,
        texts: Iterable[Any],
        topics: Iterable[Any] | None = None,
        *,
        any_language: bool = False,
    ) -> Result:
        """Scores texts overall, or toward `topics`: one string for all, or one for each text.

        A text in another language gets no answer, unless `any_language` is set here or at loading.
        """
        columns, missing = self._columns(texts, topics)
        signature = "serving_default" if topics is None else "topic"
        # Looking labels up here is cheaper than fetching a string for each row.
        outputs = self._run(signature, columns, skip="label")
        labels = self._labels[outputs["probabilities"].argmax(axis=1)]
        if unanswered := missing + self._withheld(outputs, any_language):
            labels[unanswered] = None
            for name in outputs.keys() & {"probabilities", "score", "known"}:
                outputs[name][unanswered] = np.nan
        return Result(
            classes=self.classes,
            labels=labels.tolist(),
            probabilities=outputs["probabilities"],
            scores=outputs.get("score"),
            known=outputs["known"],
            truncated=outputs["truncated"],
            topic_mentioned=outputs.get("topic_mentioned"),
            other_language=outputs["other_language"],
            language=list(map(bytes.decode, outputs["language"])),
            index=getattr(texts, "axes", [None])[0],
        )

    def predict_members(
        self,
        texts: Iterable[Any],
        topics: Iterable[Any] | None = None,
        *,
        any_language: bool = False,
        with_vote: bool = False,
    ) -> Outputs:
        """Each member's probabilities, float32 [texts, classes].

        `with_vote` adds those of `predict` under "vote", which spares a second pass.
        """
        columns, missing = self._columns(texts, topics)
        is_overall = topics is None and "topic" in self.signatures
        outputs = self._run("members_overall" if is_overall else "members", columns)
        unanswered = missing + self._withheld(outputs, any_language)
        names = [*self.members, "vote"] if with_vote else self.members
        for name in names:
            outputs[name][unanswered] = np.nan
        return {name: outputs[name] for name in names}

    def explain(
        self,
        texts: Iterable[Any],
        topics: Iterable[Any] | None = None,
        *,
        any_language: bool = False,
    ) -> list[list[WordEffect]]:
        """Each word's effect on the score or, without one, on the label's probability.

        A text that `predict` gives no answer for has no effects.
        """
        from senti_tf.inference import explanation  # what it imports would delay every start

        columns, _ = self._columns(texts, topics)
        signature = "in_language" if topics is None else "topic_in_language"

        def answer(texts: Sequence[str], topic: bytes, language: str) -> Outputs:
            given = {
                "text": texts,
                "topic": [topic] * len(texts),
                "language": [language] * len(texts),
            }
            return self._run(signature, {n: inputs.encode(given[n])[0] for n in given}, "label")

        read = self._tokens(columns)
        asked = columns["topic"].to_numpy() if "topic" in columns else [b""] * len(read.language)
        return explanation.explain(
            answer, columns["text"].to_numpy(), asked, read, any_language or self.any_language
        )

    def tokenize(self, texts: Iterable[Any], topics: Iterable[Any] | None = None) -> Tokens:
        """Each text's words, their stems, and which of them mention the topic. No member runs."""
        columns = {"text": (encoded := inputs.encode(texts)[0])}
        if topics is not None:
            columns["topic"] = inputs.encode_topics(topics, len(encoded))
        return self._tokens(columns)

    def word_table(self) -> NDArray[Any] | None:
        """A network's word vectors by id, each perhaps on a scale of its own. None without one."""
        rows = self.manifest.blueprint["vocabulary_size"]
        for name, dtype in _WORD_TABLES:
            with contextlib.suppress(RuntimeError):  # the graph has no such variable
                return self._graph.variable(name, dtype).reshape(rows, -1)
        return None

    def run(self, signature: str, columns: Mapping[str, Sequence[str | bytes]]) -> Outputs:
        """Calls a signature of the SavedModel, and returns its outputs as they are."""
        if self.any_language and _FOR_ANY_LANGUAGE.get(signature) in self.signatures:
            signature = _FOR_ANY_LANGUAGE[signature]
        encoded = {name: inputs.encode(columns[name])[0] for name in columns}
        return self._run(signature, encoded, session=self._graph)

    def _tokens(self, columns: dict[str, Strings]) -> Tokens:
        from senti_tf.inference.tokens import Tokens  # Arrow takes time to import

        no_topics = inputs.encode_topics("", len(columns["text"]))
        return Tokens.from_outputs(self._run("tokens", {"topic": no_topics} | columns))

    def _columns(
        self, texts: Iterable[Any], topics: Iterable[Any] | None
    ) -> tuple[dict[str, Strings], list[int]]:
        encoded, missing = inputs.encode(texts)
        if topics is None:
            return {"text": encoded}, missing
        if not self.follows_topics:
            raise UserError(
                f"The model in {self.path} was trained without topics. Leave the topic out, or "
                "use the default model."
            )
        return {"text": encoded, "topic": inputs.encode_topics(topics, len(encoded))}, missing

    def _withheld(self, outputs: Outputs, any_language: bool) -> list[int]:
        if any_language or self.any_language:
            return []
        return outputs["other_language"].nonzero()[0].tolist()

    def _run(
        self, signature: str, columns: dict[str, Strings], skip: str = "", session: Any = None
    ) -> Outputs:
        texts, session = columns["text"], session or self._session
        if self._graph.has_threads:
            inline, part_rows = len(texts) <= _ROWS_ON_CALLERS_THREAD, _ROWS_PER_CALL
        else:  # Python's threads stand in for the session's, with a part each
            share = math.ceil(len(texts) / self.threads)
            inline, part_rows = True, min(_ROWS_PER_CALL, max(share, _LEAST_ROWS_PER_THREAD))
        if len(bounds := _part_bounds(texts, part_rows)) <= 2:
            return session.run(signature, columns, skip, inline)

        def run_part(start: int, stop: int) -> Outputs:
            part = {name: column[start:stop] for name, column in columns.items()}
            return session.run(signature, part, skip, inline)

        with ThreadPoolExecutor(self.threads) as pool:
            try:
                running = pool.map(run_part, bounds, bounds[1:])
            except RuntimeError:  # Pools refuse work once the program's main thread has ended.
                running = map(run_part, bounds, bounds[1:])
            parts = list(running)
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _part_bounds(texts: Strings, most_rows: int) -> list[int]:
    """A call into the graph cannot be interrupted, so its bytes are limited as well as its rows."""
    if len(texts) <= _ROWS_ON_CALLERS_THREAD:
        return [0, len(texts)]
    bounds, ends = [0], np.minimum(texts.sizes, 4 * MAX_CHARACTERS).cumsum()
    while (start := bounds[-1]) < len(texts):
        by_bytes = int(ends.searchsorted(ends[start] + _BYTES_PER_CALL, "right"))
        bounds.append(min(start + most_rows, by_bytes))
    return bounds


@functools.lru_cache(maxsize=4)  # A pool sends its function, and so the model, with every task.
def _unpickle(
    model: str | Path, threads: int | None, fingerprint: str, any_language: bool
) -> Predictor:
    predictor = Predictor(model, threads, any_language)
    if predictor.manifest.fingerprint != fingerprint:
        raise UserError(
            f"The model in {predictor.path} is not the one that was pickled. Put that one back, "
            "or open this one with senti_tf.load."
        )
    return predictor
