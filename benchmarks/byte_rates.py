"""A model's rate in bytes on some texts, beside its rate on English tweets."""

import random
import statistics

from benchmarks.bench import Bench, batches
from benchmarks.timing import seconds

_ROUNDS = 5


def share_of_tweet_rate(bench: Bench, name: str, texts: list[str], size: int) -> tuple[float, str]:
    """The median over rounds of about `size` bytes, in which the two take turns; and the rates."""

    def bytes_a_second(batch: list[str]) -> float:
        return _bytes(batch) / seconds(bench.model(name).predict, batch)

    texts = random.Random(0).sample(distinct := sorted(set(texts)), len(distinct))
    size = min(bench.scaled(size), _bytes(texts) // (_ROUNDS + 1))
    both = (batches(own, max(1, size * len(own) // _bytes(own))) for own in (texts, bench.tweets))
    pairs = list(zip(*both, strict=False))[: _ROUNDS + 1]
    _warm_up, *rounds = [list(map(bytes_a_second, pair)) for pair in pairs]
    own, tweets = (statistics.median(rates) / 1e6 for rates in zip(*rounds, strict=True))
    share = statistics.median(first / second for first, second in rounds)
    return share, f"{own:.2f} against {tweets:.2f} MB a second"


def _bytes(texts: list[str]) -> int:
    return sum(len(text.encode()) for text in texts)
