"""Rate and latency of the SavedModel by batch size, to choose TF Serving's batching parameters."""

import functools
import statistics

from benchmarks.bench import BUNDLED, Bench, batches
from benchmarks.graph import direct_scorer
from benchmarks.tables import Row
from benchmarks.timing import seconds

_SIZES = (1, 8, 32, 128, 256, 512, 1024, 2048, 4096)


def measure(bench: Bench) -> list[Row]:
    rows: dict[int, Row] = {size: {"Batch": size} for size in _SIZES if size <= len(bench.tweets)}
    for name in BUNDLED:
        time_one = functools.partial(seconds, direct_scorer(bench, name, max(_SIZES)))
        time_one(bench.tweets[-8:])  # warm-up
        for size, row in rows.items():
            calls = bench.scaled(min(200, 16_384 // size), least=1)
            median = statistics.median(map(time_one, batches(bench.tweets[: calls * size], size)))
            row |= {f"`{name}` ms": 1000 * median, f"`{name}` texts a second": size / median}
    return list(rows.values())
