"""`senti-tf serve --model=fast` under load on loopback, with every answer checked."""

import asyncio
import contextlib
import dataclasses
import itertools
import re
import statistics
import subprocess
import time
from collections.abc import Iterator

import aiohttp
import numpy as np
import orjson

from benchmarks.bench import Bench, batches
from benchmarks.graph import BATCH_SIZE
from benchmarks.tables import Row, figure, target
from benchmarks.timing import SENTI_TF

_TOLERANCE = 1e-4
_Case = tuple[bytes, np.ndarray]  # a request's body, and the scores it must get


@dataclasses.dataclass
class _Tally:
    latencies: list[float] = dataclasses.field(default_factory=list)
    errors: int = 0
    wrong: int = 0
    seconds: float = 0


def measure(bench: Bench) -> list[Row]:
    texts, scale = bench.tweets, bench.settings.scale
    scores = bench.model("fast").predict(texts, any_language=True).scores
    assert scores is not None
    rows = []
    with server() as (url, _):
        for size, clients, duration in [(1, 32, 10), (BATCH_SIZE, 1, 5), (BATCH_SIZE, 4, 5)]:
            cases = [
                (orjson.dumps({"instances": batch}), scores[index * size : (index + 1) * size])
                for index, batch in enumerate(batches(texts, size))
                if len(batch) == size
            ]
            asyncio.run(_load(url, itertools.cycle(cases[-1:]), clients, 0.2))  # warm-up
            tally = asyncio.run(
                _load(url, itertools.cycle(cases), clients, max(1, duration * scale))
            )
            rate = size * len(tally.latencies) / tally.seconds
            percentiles = statistics.quantiles(tally.latencies, n=100)
            measure = f"{clients} client(s), {size} text(s) a request"
            detail = (
                f"median {1000 * percentiles[49]:.1f} ms, "
                f"99th percentile {1000 * percentiles[98]:.1f} ms"
            )
            rows.append(figure(f"{measure}, texts a second", rate, detail))
            rows.append(target(f"{measure}, errors", tally.errors, "<=", 0))
            rows.append(target(f"{measure}, wrong answers", tally.wrong, "<=", 0))
    return rows


@contextlib.contextmanager
def server() -> Iterator[tuple[str, int]]:
    """Gives the URL to predict at, and the id of the process."""
    command = [str(SENTI_TF), "serve", "--model=fast", "--host=127.0.0.1", "--port=0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            for line in process.stderr or []:
                if announced := re.search(r"http://127\.0\.0\.1:\S+:predict", line):
                    yield announced[0], process.pid
                    return
            raise RuntimeError(f"{command} did not start.")
        finally:
            process.terminate()


async def _load(url: str, cases: Iterator[_Case], clients: int, duration: float) -> _Tally:
    tally, start = _Tally(), time.perf_counter()

    async def client() -> None:
        async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(10)) as session:
            while time.perf_counter() - start < duration:
                body, expected = next(cases)
                sent = time.perf_counter()
                try:
                    async with session.post(url, data=body, raise_for_status=True) as response:
                        answer = orjson.loads(await response.read())
                except (aiohttp.ClientError, TimeoutError):
                    tally.errors += 1
                    continue
                tally.latencies.append(time.perf_counter() - sent)
                found = [row["score"] for row in answer["predictions"]]
                if len(found) != len(expected) or not abs(expected - found).max() <= _TOLERANCE:
                    tally.wrong += 1

    await asyncio.gather(*(client() for _ in range(clients)))
    tally.seconds = time.perf_counter() - start
    return tally
