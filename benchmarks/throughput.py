"""Us and the peers, from raw strings to labels, on one core and on two, with accuracy."""

import contextlib
import functools
import os
from collections.abc import Iterator
from pathlib import Path

import psutil
from sklearn.metrics import balanced_accuracy_score

import senti_tf
from benchmarks.bench import BUNDLED, Bench, fingerprint
from benchmarks.tables import Row, figure, target
from benchmarks.timing import Scorer, in_processes, rates
from senti_tf.extras import require_extra
from senti_tf.inference.predictor import Predictor

CORES = (1, 2)
RECALL, OURS = "Recall", "senti-tf "
_PLAIN, _ROBERTA, _ROBERTA_INT8 = "paper, plain Keras", "RoBERTa-base", "RoBERTa-base int8"
_TARGETS = {("fast", "fastText"): 2, ("default", _ROBERTA_INT8): 160}
_COMPARED = [*_TARGETS, ("fast", "VADER"), ("paper", _PLAIN)]


def rate_on(cores: int) -> str:
    return f"Texts a second on {cores} core(s)"


def measure(bench: Bench) -> list[Row]:
    light = dict(_light_peers(bench))
    found = {}
    with contextlib.ExitStack() as running:
        # These have no threads of their own, so each core gets a process.
        pools = {
            name: running.enter_context(in_processes(light[name], CORES[-1])) for name in light
        }
        for cores in CORES:
            with _held_to(cores):
                systems = dict(_ours(bench, cores)) | (light if cores == 1 else pools)
                systems |= dict(_heavy_peers(bench, cores))
                found[cores] = rates(systems, bench.tweets, bench.settings.scale)

    rows: list[Row] = [
        {"System": name}
        | {rate_on(cores): found[cores][name] for cores in CORES}
        | {RECALL: _recall(bench, name, light.get(name, score))}
        for name, score in systems.items()
    ]
    for (model, peer), cores in ((pair, cores) for pair in _COMPARED for cores in CORES):
        if OURS + model in systems and peer in systems:
            ratio = found[cores][OURS + model] / found[cores][peer]
            measure, least = f"`{model}` times {peer}, {cores} core(s)", _TARGETS.get((model, peer))
            rows.append(target(measure, ratio, ">=", least) if least else figure(measure, ratio))
    return rows


@contextlib.contextmanager
def _held_to(cores: int) -> Iterator[None]:
    """No thread of this process may use any other core."""

    def allow(chosen: list[int]) -> None:
        for thread in psutil.Process().threads():
            with contextlib.suppress(ProcessLookupError):
                os.sched_setaffinity(thread.id, chosen)

    allowed = sorted(os.sched_getaffinity(0))
    allow(allowed[:cores])
    try:
        yield
    finally:
        allow(allowed)


def _labels(model: Predictor, texts: list[str]) -> list[str | None]:
    return model.predict(texts).labels


def _ours(bench: Bench, cores: int) -> Iterator[tuple[str, Scorer]]:
    models = {name: name for name in BUNDLED} | {"paper": bench.settings.paper_model}
    for name, model in models.items():
        if model:
            yield OURS + name, functools.partial(_labels, senti_tf.load(model, threads=cores))


def _light_peers(bench: Bench) -> Iterator[tuple[str, Scorer]]:
    require_extra("benchmark", "fasttext", "vaderSentiment")
    from benchmarks import peers

    builders = {"fastText": peers.tuned_fasttext, "VADER": peers.vader, "TF-IDF": peers.tf_idf}
    return ((name, builders[name](bench)) for name in builders if name in bench.settings.peers)


def _heavy_peers(bench: Bench, cores: int) -> Iterator[tuple[str, Scorer]]:
    if "plain" in bench.settings.peers:
        from benchmarks.plain_paper import PlainEnsemble

        yield _PLAIN, PlainEnsemble(*bench.train)
    if encoder := bench.settings.roberta:
        require_extra("benchmark", "torch", "transformers", "onnx", "onnxruntime")
        from benchmarks import roberta

        yield _ROBERTA, roberta.in_pytorch(encoder, bench.tweets[-bench.scaled(64, 8) :], cores)
        cached = bench.cache / f"{fingerprint(encoder)}.onnx"
        yield _ROBERTA_INT8, roberta.in_onnx_int8(encoder, cached, cores)


def _recall(bench: Bench, name: str, score: Scorer) -> float | None:
    """RoBERTa and the plain ensemble are timed untrained, since weights do not change speed."""
    if name in (_ROBERTA, _ROBERTA_INT8):
        gold, given = (Path(file).read_text().split() for file in bench.settings.roberta_answers)
        return balanced_accuracy_score(gold, given)
    if name == _PLAIN:
        return None
    texts, gold = bench.test
    return balanced_accuracy_score(gold, [label or "withheld" for label in score(texts)])
