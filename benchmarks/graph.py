"""The exported graph: called directly, with topics, and on one long text."""

import statistics
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from benchmarks.bench import BUNDLED, Bench, batches
from benchmarks.tables import Row, figure
from benchmarks.timing import Scorer, rates, seconds

BATCH_SIZE = 256
_LONG_CHARACTERS = 5000


def direct_scorer(
    bench: Bench, name: str, batch_size: int = BATCH_SIZE, callers: int = 1
) -> Scorer:
    """The SavedModel with nothing of senti_tf around it, on unsorted batches."""
    folder = bench.model(name).path
    import tensorflow as tf

    loaded = tf.saved_model.load(str(folder))
    for_each = map if callers == 1 else ThreadPoolExecutor(callers).map

    def call(batch: list[str]) -> Any:
        return loaded.signatures["serving_default"](text=tf.constant(batch))["label"].numpy()

    return lambda texts: list(for_each(call, batches(texts, batch_size)))


def measure(bench: Bench) -> list[Row]:
    return [row for name in BUNDLED for row in _measure_model(bench, name)]


def _measure_model(bench: Bench, name: str) -> Iterator[Row]:
    model, texts = bench.model(name), bench.tweets
    predict = model.predict
    topics = [max(text.split(), key=lambda word: word.isalpha() * len(word)) for text in texts]
    row_of = {text: row for row, text in enumerate(texts)}

    def with_topics(batch: list[str]) -> Any:
        first = row_of[batch[0]]
        return predict(batch, topics[first : first + len(batch)])

    ways = {
        "SavedModel in batches of 256": direct_scorer(bench, name),
        "the same from two threads": direct_scorer(bench, name, callers=2),
        "with a topic per text": with_topics,
    }
    found = rates({"api": predict} | ways, texts, 0.7 * bench.settings.scale)
    api = found["api"]
    for way in ways:
        rate = found[way]
        detail = f"{rate:,.0f} against {api:,.0f} a second"
        yield figure(f"`{name}`, {way}, share of the API's rate", rate / api, detail)

    ratios = []
    long_texts = (" ".join(batch)[:_LONG_CHARACTERS] for batch in batches(texts[::-1], 100))
    for batch, long in zip(
        batches(texts, BATCH_SIZE)[: bench.scaled(30, 3)], long_texts, strict=False
    ):
        ratios.append(seconds(predict, [*batch[1:], long]) / seconds(predict, batch))
    slowdown = statistics.median(ratios)
    yield figure(f"`{name}`, a 5,000-character text among 256, times slower", slowdown)
