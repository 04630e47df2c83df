"""`senti-tf predict` on a million rows, against the Python API on a sample of the same texts."""

from benchmarks.bench import MILLION, Bench
from benchmarks.tables import Row, target
from benchmarks.timing import rates


def measure(bench: Bench) -> list[Row]:
    count = bench.scaled(MILLION)
    found = rates({"api": bench.model("fast").predict}, bench.many_tweets, bench.settings.scale)
    run, _ = bench.predicted("fast", count)
    rate, api = count / run.seconds, found["api"]
    measure = f"`predict`, `fast`, {count:,} rows, CSV to CSV, share of the API's rate"
    detail = f"{run.seconds:.1f} s; {rate:,.0f} against {api:,.0f} a second"
    return [target(measure, rate / api, ">=", 0.65, detail)]
