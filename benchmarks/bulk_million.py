"""`senti-tf bulk` on a million rows over worker processes, checked against `predict`."""

import os
from pathlib import Path

import pandas as pd

from benchmarks.bench import MILLION, Bench
from benchmarks.tables import Row, target
from benchmarks.timing import SENTI_TF, run_program

_FILES = 8
_TOLERANCE = 1e-5


def bulk_command(bench: Bench, count: int, output: Path) -> list[str | Path]:
    """Ready for Beam's options. Its files hold the same rows as `bench.csv_file(count)`."""
    size = -(-count // _FILES)
    files = [bench.csv_file(min(size, count - first), first) for first in range(0, count, size)]
    model = f"--model={bench.settings.large_run_model}"
    return [SENTI_TF, "bulk", *files, model, "--format=csv", f"--output={output}/part", "--"]


def compare_with_predict(bench: Bench, count: int, output: Path, detail: str) -> list[Row]:
    def read(path: Path) -> pd.DataFrame:
        # A row in another language has empty numbers.
        empty = dict.fromkeys(["score", "p_negative", "p_neutral", "p_positive", "known"], "")
        return pd.read_csv(path, index_col="id", keep_default_na=False, na_values=empty)

    expected = read(bench.predicted(bench.settings.large_run_model, count)[1])
    found = pd.concat(map(read, output.glob("part-*")))
    doubled = found.index.duplicated()
    lost = len(expected.index.difference(found.index))
    found = found[~doubled]
    expected = expected.loc[found.index]
    numbers = expected.select_dtypes("float").columns
    differs = ((found[numbers] - expected[numbers]).abs() > _TOLERANCE).any(axis=1)
    differs |= (found.drop(columns=numbers) != expected.drop(columns=numbers)).any(axis=1)
    return [
        target(f"Of {count:,} rows, lost", lost, "<=", 0, detail),
        target("Doubled", int(doubled.sum()), "<=", 0),
        target("Different from `predict`", int(differs.sum()), "<=", 0),
    ]


def measure(bench: Bench) -> list[Row]:
    count, output, cores = bench.scaled(MILLION), bench.scratch / "bulk", os.cpu_count() or 1
    workers = min(_FILES, max(2, cores))
    beam = ["--direct_running_mode=multi_processing", f"--direct_num_workers={workers}"]
    run = run_program([*bulk_command(bench, count, output), *beam])
    core_hours = 1e9 / count * run.seconds * cores / 3600
    detail = (
        f"`{bench.settings.large_run_model}`, {workers} processes, {run.seconds:.1f} s, "
        f"{count / run.seconds:,.0f} rows a second: {core_hours:.1f} core-hours a billion"
    )
    return compare_with_predict(bench, count, output, detail)
