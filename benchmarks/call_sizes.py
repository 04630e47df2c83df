"""`predict` on one text, on 256 and on a large call, beside `--baseline` with its own models."""

import contextlib
import json
import os
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from benchmarks.bench import Bench, batches
from benchmarks.tables import Row, figure, target

_ROUNDS = 15
# The model, the texts in a call, and the calls in a round.
_CASES = [
    *[("fast", 1, 100), ("fast", 256, 20), ("fast", 10_000, 1)],
    *[("default", 1, 50), ("default", 256, 3), ("default", 5_000, 1)],
]
_Timer = Callable[[str, list[list[str]]], list[float]]


def measure(bench: Bench) -> list[Row]:
    checkouts = [Path(__file__).parents[1]]
    if bench.settings.baseline:
        checkouts.append(Path(bench.settings.baseline))
    rows = []
    with contextlib.ExitStack() as running:
        timers = [running.enter_context(_timer(checkout)) for checkout in checkouts]
        for name, size, calls in _CASES:
            rounds = batches(batches(bench.tweets, size), calls)[: bench.scaled(_ROUNDS) + 1]
            # float [rounds, checkouts, wall and CPU]; the first round only warms up
            times = np.array([[time(name, r) for time in timers] for r in rounds])
            times = times[1:] if len(times) > 1 else times
            case = f"`{name}`, {size:,} text(s) a call"
            rows.append(figure(f"{case}, ms", 1000 * statistics.median(times[:, 0, 0])))
            if bench.settings.baseline:
                wall, cpu = np.median(times[:, 0] / times[:, 1], axis=0)
                detail = f"{cpu:.2f} of its CPU time"
                rows.append(
                    target(f"{case}, share of the baseline's time", wall, "<=", 1.15, detail)
                )
    return rows


@contextlib.contextmanager
def _timer(checkout: Path) -> Iterator[_Timer]:
    """A process of its own, with no setting for TensorFlow but those that the checkout makes."""
    plain = {name: value for name, value in os.environ.items() if not name.startswith("TF_")}
    with subprocess.Popen(
        [sys.executable, "-P", Path(__file__).with_name("call_timer.py")],
        env=plain | {"PYTHONPATH": str(checkout)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:

        def time(model: str, calls: list[list[str]]) -> list[float]:
            assert process.stdout
            print(json.dumps([model, calls]), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield time
