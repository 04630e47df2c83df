"""The exported graph: called directly, with topics, on one text and on one long text."""

import statistics
from collections.abc import Iterator

from benchmarks.bench import BUNDLED, Bench
from benchmarks.tables import Row, target
from benchmarks.timing import Scorer, rates, seconds

BATCH_SIZE = 256
_ONE_TEXT_MILLISECONDS = {"fast": 0.5, "default": 3}
_LONG_CHARACTERS = 5000


def batches(texts: list[str], size: int) -> list[list[str]]:
    return [texts[start : start + size] for start in range(0, len(texts), size)]


def direct_scorer(bench: Bench, name: str, batch_size: int = BATCH_SIZE) -> Scorer:
    """The SavedModel with nothing of senti_tf around it, on unsorted batches."""
    folder = bench.model(name).path
    import tensorflow as tf  # after senti_tf.load, which quietens it

    loaded = tf.saved_model.load(str(folder))

    def score(texts: list[str]) -> None:
        for batch in batches(texts, batch_size):
            loaded.signatures["serving_default"](text=tf.constant(batch))["label"].numpy()

    return score


def measure(bench: Bench) -> list[Row]:
    return [row for name in BUNDLED for row in _measure_model(bench, name)]


def _measure_model(bench: Bench, name: str) -> Iterator[Row]:
    predict, texts = bench.model(name).predict, bench.tweets
    topics = {
        text: max(text.split(), key=lambda word: word.isalpha() * len(word)) for text in texts
    }
    scorers: dict[str, Scorer] = {
        "api": predict,
        "SavedModel in batches of 256": direct_scorer(bench, name),
        "with a topic per text": lambda batch: predict(batch, [topics[text] for text in batch]),
    }
    found = rates(scorers, texts, 0.7 * bench.settings.scale)
    api = found.pop("api").per_second
    for (way, rate), share in zip(found.items(), (0.6, 0.7), strict=True):
        detail = f"{rate.per_second:,.0f} against {api:,.0f} a second"
        yield target(
            f"`{name}`, {way}, share of the API's rate", rate.per_second / api, ">=", share, detail
        )

    median = statistics.median(seconds(predict, [text]) for text in texts[: bench.scaled(1000, 20)])
    yield target(
        f"`{name}`, one text, median ms", 1000 * median, "<=", _ONE_TEXT_MILLISECONDS[name]
    )

    ratios = []
    long_texts = (" ".join(batch)[:_LONG_CHARACTERS] for batch in batches(texts[::-1], 100))
    for batch, long in zip(
        batches(texts, BATCH_SIZE)[: bench.scaled(30, 3)], long_texts, strict=False
    ):
        ratios.append(seconds(predict, [*batch[1:], long]) / seconds(predict, batch))
    slowdown = statistics.median(ratios)
    yield target(f"`{name}`, a 5,000-character text among 256, times slower", slowdown, "<=", 2)
