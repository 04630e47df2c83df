"""Ten times the rows: time and peak memory of each command that reads a whole file."""

import sys
from collections.abc import Callable

from benchmarks.bench import MILLION, Bench
from benchmarks.tables import Row, target
from benchmarks.timing import SENTI_TF, Finished, run_program

_FLAT = 1.25  # the growth of peak memory that still counts as flat


def measure(bench: Bench) -> list[Row]:
    def command(name: str, flag: str) -> Callable[[int], Finished]:
        return lambda rows: run_program(
            [SENTI_TF, name, bench.csv_file(rows), flag, "--model=fast"]
        )

    def example_gen(rows: int) -> Finished:
        train, val = bench.csv_file(rows), bench.csv_file(100, first_id=rows)
        run_dir = bench.scratch / f"run-{rows}"
        return run_program([sys.executable, "-m", "benchmarks.example_gen", train, val, run_dir])

    cases = [
        ("`predict`", lambda rows: bench.predicted("fast", rows)[0], MILLION, True),
        ("`evaluate`", command("evaluate", "--json"), 300_000, False),
        ("`summarize`", command("summarize", "--by=day"), 300_000, False),
        ("ExampleGen", example_gen, 300_000, True),
    ]
    rows = []
    for name, run, full_count, must_be_flat in cases:
        count = bench.scaled(full_count, least=1000)
        small, large = run(count // 10), run(count)
        measure = f"{name}, {count // 10:,} to {count:,} rows"
        detail = f"{small.seconds:.1f} s to {large.seconds:.1f} s, start-up included"
        rows.append(target(f"{measure}, time", large.seconds / small.seconds, "<=", 11, detail))
        if must_be_flat:
            growth = large.peak_megabytes / small.peak_megabytes
            detail = f"{small.peak_megabytes:,.0f} MB to {large.peak_megabytes:,.0f} MB"
            rows.append(target(f"{measure}, peak memory", growth, "<=", _FLAT, detail))
    return rows
