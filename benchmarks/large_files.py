"""`senti-tf predict` on a million rows, against the Python API on a sample of the same texts."""

from benchmarks.bench import MILLION, Bench
from benchmarks.tables import Row, target
from benchmarks.timing import rates


def measure(bench: Bench) -> list[Row]:
    count, rows = bench.scaled(MILLION), []
    for name, share in (("fast", 0.4), ("default", 0.6)):
        found = rates({name: bench.model(name).predict}, bench.many_tweets, bench.settings.scale)
        api = found[name].per_second
        run, _ = bench.predicted(name, count)
        rate = count / run.seconds
        measure = f"`predict`, `{name}`, {count:,} rows, CSV to CSV, share of the API's rate"
        detail = f"{run.seconds:.1f} s; {rate:,.0f} against {api:,.0f} a second"
        rows.append(target(measure, rate / api, ">=", share, detail))
    return rows
