"""Two million rows through `senti-tf predict`: peak memory, count and order."""

import itertools

import pandas as pd

from benchmarks.bench import MILLION, Bench
from benchmarks.tables import Row, target


def measure(bench: Bench) -> list[Row]:
    count, model = bench.scaled(2 * MILLION), bench.settings.large_run_model
    run, output = bench.predicted(model, count)
    ids = pd.read_csv(output, usecols=["id"])["id"]
    misplaced = sum(found != given for found, given in itertools.zip_longest(ids, range(count)))
    measure = f"`predict`, `{model}`, {count:,} rows"
    return [
        target(f"{measure}, peak MB", run.peak_megabytes, "<=", 1500, f"{run.seconds:.1f} s"),
        target(f"{measure}, missing or out of order", misplaced, "<=", 0),
    ]
