"""What --themes adds to a summary of a million rows, and whether its memory stays bounded."""

from benchmarks.bench import BUNDLED, MILLION, Bench
from benchmarks.tables import Row, target
from benchmarks.timing import SENTI_TF, Finished, run_program


def measure(bench: Bench) -> list[Row]:
    count = bench.scaled(MILLION, least=2000)

    def summarize(model: str, rows: int, *flags: str) -> Finished:
        file = bench.csv_file(rows)
        return run_program([SENTI_TF, "summarize", file, "--by=day", f"--model={model}", *flags])

    found, runs = [], {}
    for model in BUNDLED:
        plain, runs[model] = summarize(model, count), summarize(model, count, "--themes")
        name = f"`{model}`, {count:,} rows, time with `--themes` over without"
        detail = f"{plain.seconds:.1f} s to {runs[model].seconds:.1f} s"
        found.append(target(name, runs[model].seconds / plain.seconds, "<=", 3, detail))
    small, large = summarize("fast", count // 3, "--themes"), runs["fast"]
    name = f"`fast` with `--themes`, {count // 3:,} to {count:,} rows, peak memory"
    detail = f"{small.peak_megabytes:,.0f} MB to {large.peak_megabytes:,.0f} MB"
    return [*found, target(name, large.peak_megabytes / small.peak_megabytes, "<=", 1.25, detail)]
