"""The Python API's rate in bytes on reviews of 100 words or more, against its rate on tweets."""

import statistics

from benchmarks.bench import BUNDLED, Bench, batches
from benchmarks.tables import Row, target
from benchmarks.timing import seconds

_LEAST_WORDS = 100
_ROUNDS = 5
_REVIEWS_A_ROUND = {"fast": 2_000, "default": 400}


def measure(bench: Bench) -> list[Row]:
    reviews = bench.distinct(bench.settings.reviews, 20_000)
    reviews = [text for text in reviews if len(text.split()) >= _LEAST_WORDS]
    return [_measure_model(bench, name, reviews) for name in BUNDLED]


def _measure_model(bench: Bench, name: str, reviews: list[str]) -> Row:
    def bytes_a_second(texts: list[str]) -> float:
        return _bytes(texts) / seconds(bench.model(name).predict, texts)

    count = min(bench.scaled(_REVIEWS_A_ROUND[name]), len(reviews) // (_ROUNDS + 1))
    as_many_bytes = _bytes(reviews[:count]) * len(bench.tweets) // _bytes(bench.tweets)
    pairs = zip(batches(reviews, count), batches(bench.tweets, as_many_bytes), strict=False)
    _warm_up, *rounds = [list(map(bytes_a_second, pair)) for pair in list(pairs)[: _ROUNDS + 1]]
    share = statistics.median(long / short for long, short in rounds)
    long, short = (statistics.median(rates) / 1e6 for rates in zip(*rounds, strict=True))
    detail = f"{long:.2f} against {short:.2f} MB a second"
    return target(f"`{name}`, long reviews, share of the rate on tweets", share, ">=", 0.7, detail)


def _bytes(texts: list[str]) -> int:
    return sum(len(text.encode()) for text in texts)
