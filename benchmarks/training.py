"""Times training steps of the paper's networks against the same networks in plain Keras.

Usage: python -m benchmarks.training --train=FILE[,FILE]
"""

import itertools
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from absl import flags as absl_flags

from senti_tf.cli.main import run_command

_ROUNDS = 3


def define_flags(flags: absl_flags.FlagValues) -> None:
    absl_flags.DEFINE_list("train", [], "Labelled files that give the batches.", flag_values=flags)
    absl_flags.DEFINE_integer("words", 60_000, "Rows in the embedding.", flag_values=flags)
    absl_flags.DEFINE_integer("steps", 40, "Steps in each timed round.", flag_values=flags)


def _plain_step(model: Any, batch: Any) -> Any:
    return model.train_on_batch(*batch)


def _rate(step: Callable[[Any], Any], batches: Iterable[Any], batch_size: int) -> float:
    started = time.perf_counter()
    losses = [float(step(batch)) for batch in batches]
    return len(losses) * batch_size / (time.perf_counter() - started)


def run(flags: absl_flags.FlagValues, arguments: list[str]) -> None:
    import numpy as np
    import tensorflow as tf

    from benchmarks.plain_paper import plain_cnn, plain_lstm
    from senti_tf.datasets import records
    from senti_tf.models.blueprint import Blueprint
    from senti_tf.models.registry import build_network
    from senti_tf.presets import PRESETS
    from senti_tf.stages.request import Request
    from senti_tf.stages.wiring import Pipeline
    from senti_tf.training.learner import Learner

    config = PRESETS["paper"]
    with tempfile.TemporaryDirectory() as run_dir:
        pipeline = Pipeline(Request(config, tuple(flags.train)), Path(run_dir))
        data = pipeline.transform(pipeline.example_gen())
        classes = Blueprint.load(data.blueprint).classes
        stream = records.shuffled(data.splits["train"], config.seed).batch(config.batch_size)
        stream = stream.map(records.parse_ids)
        packed = list(itertools.islice(stream, flags.steps * _ROUNDS))
    padded = [
        (
            tf.RaggedTensor.from_row_lengths(batch["ids"] + 1, batch["lengths"]).to_tensor(
                shape=[None, config.cnn_max_tokens]
            ),
            tf.argmax(batch["target"], axis=1),
        )
        for batch in packed
    ]

    print("| Network | Ours, tweets/s | Plain Keras | Ratio |\n|---|---|---|---|")
    blueprint = Blueprint(classes, flags.words, config.embedding_dim)
    for member, build_plain in (("cnn", plain_cnn), ("lstm", plain_lstm)):
        network = build_network(member, config, blueprint)
        weights = np.ones((len(records.KINDS), len(classes)))
        learner = Learner(network, config, stream.element_spec, np.zeros(0), weights, len(packed))
        plain = build_plain(flags.words)
        sides: list[tuple[Any, Any]] = [
            (learner.step, packed),
            (partial(_plain_step, plain), padded),
        ]
        for step, batches in sides:
            _rate(step, batches[:3], config.batch_size)  # tracing
        rounds = [
            [_rate(step, batches[turn::_ROUNDS], config.batch_size) for step, batches in sides]
            for turn in range(_ROUNDS)
        ]
        ours, theirs = map(statistics.median, zip(*rounds, strict=True))
        print(f"| {member.upper()} | {ours:,.0f} | {theirs:,.0f} | {ours / theirs:.1f}x |")


if __name__ == "__main__":
    run_command(sys.modules[__name__], sys.argv[1:])
