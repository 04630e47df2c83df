"""The Python API's rate in bytes on reviews of 100 words or more, against its rate on tweets."""

from benchmarks.bench import BUNDLED, Bench
from benchmarks.byte_rates import share_of_tweet_rate
from benchmarks.tables import Row, target

_LEAST_WORDS = 100
_BYTES_A_ROUND = {"fast": 2_000_000, "default": 400_000}


def measure(bench: Bench) -> list[Row]:
    reviews = bench.distinct(bench.settings.reviews, 20_000)
    reviews = [text for text in reviews if len(text.split()) >= _LEAST_WORDS]
    return [
        target(f"`{name}`, long reviews, share of the rate on tweets", share, ">=", 0.7, detail)
        for name in BUNDLED
        for share, detail in [share_of_tweet_rate(bench, name, reviews, _BYTES_A_ROUND[name])]
    ]
