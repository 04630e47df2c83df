"""Timing of calls and of whole programs."""

import contextlib
import dataclasses
import functools
import math
import multiprocessing
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import psutil

Scorer = Callable[[list[str]], Any]
SENTI_TF = Path(sys.executable).with_name("senti-tf")
_ROUNDS = 5
_WARM_UP_TEXTS = 256


def seconds(call: Callable[..., Any], *arguments: Any) -> float:
    start = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - start


def rates(scorers: Mapping[str, Scorer], texts: list[str], duration: float) -> dict[str, float]:
    """Texts a second: the median of five rounds of about `duration` seconds, taken in turns.

    No scorer sees a text twice, so a round is shorter when a fifth of the texts is too few.
    """
    warm_up = min(_WARM_UP_TEXTS, len(texts) // 50)
    share = (len(texts) - 2 * warm_up) // _ROUNDS
    sizes = {}
    for name, score in scorers.items():
        score(texts[-warm_up:])
        guess = warm_up / seconds(score, texts[-2 * warm_up : -warm_up])
        sizes[name] = min(share, max(warm_up, int(guess * duration)))

    rounds: dict[str, list[float]] = {name: [] for name in scorers}
    for start in range(0, _ROUNDS * share, share):
        for name, score in scorers.items():
            batch = texts[start : start + sizes[name]]
            rounds[name].append(len(batch) / seconds(score, batch))
    return {name: statistics.median_low(found) for name, found in rounds.items()}


_inherited: list[Scorer] = []  # a forked worker finds its scorer here, so none is pickled


def _score_inherited(number: int, texts: list[str]) -> Any:
    return _inherited[number](texts)


@contextlib.contextmanager
def in_processes(score: Scorer, count: int) -> Iterator[Scorer]:
    """The same scorer, with its texts shared among so many workers."""
    _inherited.append(score)
    work = functools.partial(_score_inherited, len(_inherited) - 1)

    def shared(texts: list[str]) -> Any:
        size = math.ceil(len(texts) / (4 * count))  # so that sending overlaps with working
        return pool.map(work, [texts[at : at + size] for at in range(0, len(texts), size)], 1)

    with multiprocessing.get_context("fork").Pool(count) as pool:
        yield shared


@dataclasses.dataclass(frozen=True)
class Finished:
    seconds: float
    peak_megabytes: float
    stderr: str


def run_program(command: Sequence[str | Path], exit_code: int = 0) -> Finished:
    """Memory is sampled: on Linux, a child's own high-water mark starts at its parent's."""
    start = time.perf_counter()
    peak = 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        stderr = None
        while stderr is None:
            with contextlib.suppress(psutil.NoSuchProcess):
                peak = max(peak, process.memory_info().rss)
            with contextlib.suppress(subprocess.TimeoutExpired):
                stderr = process.communicate(timeout=0.05)[1].decode()
        if process.returncode != exit_code:
            raise RuntimeError(f"{command} exited with {process.returncode}:\n{stderr}")
    return Finished(time.perf_counter() - start, peak / 1e6, stderr)
