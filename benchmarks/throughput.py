"""Us and the peers, from raw strings to labels, with accuracy beside the rate."""

import dataclasses
import json
from collections.abc import Iterator
from pathlib import Path

from sklearn.metrics import balanced_accuracy_score

from benchmarks.bench import BUNDLED, Bench, fingerprint
from benchmarks.tables import Row, figure, target
from benchmarks.timing import Scorer, rates
from senti_tf.extras import require_extra

RATE, RECALL, OURS = "Texts a second", "Recall", "senti-tf "
_PLAIN = "paper, plain Keras"
_TARGETS = {("fast", "fastText"): 3, ("default", "RoBERTa-base"): 100}
_COMPARED = [*_TARGETS, ("fast", "VADER"), ("paper", _PLAIN)]


@dataclasses.dataclass(frozen=True)
class _System:
    name: str
    score: Scorer
    note: str = ""
    test_rows: int | None = None  # None is all of them, 0 none
    cache_key: str = ""  # for a system too slow to score on every run


def measure(bench: Bench) -> list[Row]:
    systems = [*_ours(bench), *_light_peers(bench), *_transformers(bench)]
    found = rates({s.name: s.score for s in systems}, bench.tweets, bench.settings.scale)
    rows: list[Row] = [
        {
            "System": system.name,
            RATE: found[system.name].per_second,
            "Cores used": round(found[system.name].cores, 1),
            RECALL: _recall(bench, system),
            "Test rows": len(bench.test[0][: system.test_rows]),
            "Note": system.note,
        }
        for system in systems
    ]
    for model, peer in _COMPARED:
        if OURS + model in found and peer in found:
            ratio = found[OURS + model].per_second / found[peer].per_second
            measure, least = f"`{model}`, Python API, times {peer}", _TARGETS.get((model, peer))
            rows.append(target(measure, ratio, ">=", least) if least else figure(measure, ratio))
    return rows


def _ours(bench: Bench) -> Iterator[_System]:
    def labels_of(model: str) -> Scorer:
        predictor = bench.model(model)
        return lambda texts: predictor.predict(texts).labels

    for name in BUNDLED:
        yield _System(OURS + name, labels_of(name))
    if bench.settings.paper_model:
        yield _System(OURS + "paper", labels_of(bench.settings.paper_model))


def _light_peers(bench: Bench) -> Iterator[_System]:
    require_extra("benchmark", "fasttext", "vaderSentiment")
    from benchmarks import peers

    wanted = bench.settings.peers
    if "fastText" in wanted:
        yield _System("fastText", peers.fasttext_bigrams(bench), "bigrams, untuned; one batch call")
    if "VADER" in wanted:
        yield _System("VADER", peers.vader())
    if "TF-IDF" in wanted:
        yield _System("TF-IDF", peers.tf_idf(bench), "words and characters, logistic regression")
    if "plain" in wanted:
        from benchmarks.plain_paper import PlainEnsemble

        yield _System(_PLAIN, PlainEnsemble(*bench.train), "timed untrained", test_rows=0)


def _transformers(bench: Bench) -> Iterator[_System]:
    if not (folder := bench.settings.roberta):
        return
    require_extra("benchmark", "torch", "transformers", "onnx", "onnxruntime")
    from benchmarks import roberta

    key = fingerprint(folder, sorted(file.stat().st_mtime for file in Path(folder).glob("*")))
    # A bare encoder is as fast as a fine-tuned one, but its recall would mean nothing.
    is_trained = set(bench.test[1]) <= set(roberta.classes(folder))
    sample, state = (bench.settings.roberta_sample, "") if is_trained else (0, "; timed untrained")
    score, build = roberta.in_pytorch(folder, bench.tweets[-bench.scaled(64, least=8) :])
    yield _System("RoBERTa-base", score, f"PyTorch, {build}{state}", sample, key)
    score = roberta.in_onnx_int8(folder, bench.cache / f"{key}.onnx")
    yield _System("RoBERTa-base int8", score, f"ONNX Runtime{state}", sample, key)


def _recall(bench: Bench, system: _System) -> float | None:
    texts, gold = (column[: system.test_rows] for column in bench.test)
    if not texts:
        return None
    if not system.cache_key:
        return balanced_accuracy_score(gold, [label or "withheld" for label in system.score(texts)])
    cached = bench.cache / f"{fingerprint(system.name, system.cache_key, texts)}.json"
    if not cached.exists():
        cached.write_text(json.dumps(system.score(texts)))
    return balanced_accuracy_score(gold, json.loads(cached.read_text()))
