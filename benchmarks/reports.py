"""What --explain and the HTML reports add to a command's time."""

from benchmarks.bench import Bench
from benchmarks.tables import Row
from benchmarks.timing import SENTI_TF, run_program


def measure(bench: Bench) -> list[Row]:
    report = f"--report={bench.scratch / 'report.html'}"
    cases = [
        (["predict", "--format=jsonl"], "--explain", 2000),
        (["evaluate"], report, 10_000),
        (["summarize", "--by=day"], report, 10_000),
    ]
    rows = []
    for command, flag, full_count in cases:
        count = bench.scaled(full_count, least=100)
        plain = [str(SENTI_TF), *command, str(bench.csv_file(count))]
        rows.append(
            {
                "Command, with `default`": f"`{command[0]} {flag.split('=')[0]}`",
                "Rows": count,
                "Seconds": run_program([*plain, flag]).seconds,
                "Seconds without the flag": run_program(plain).seconds,
            }
        )
    return rows
