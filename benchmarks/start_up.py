"""Short commands, start-up included, against the time that Python takes to import TensorFlow."""

import statistics
import sys
from pathlib import Path

from benchmarks.bench import BUNDLED, Bench
from benchmarks.tables import Row, figure, target
from benchmarks.timing import SENTI_TF, run_program

_IMPORT = "`import tensorflow`"
_ROWS = 10_000
_BEFORE = ", baseline"


def measure(bench: Bench) -> list[Row]:
    posts = bench.csv_file(bench.scaled(_ROWS, least=100))
    one_text = {f"`predict --text`, `{name}`": name for name in BUNDLED}
    on_a_file = {f"`{name}`, {_ROWS:,} rows, `default`": name for name in ("summarize", "evaluate")}
    commands: dict[str, list[str | Path]] = {
        _IMPORT: [sys.executable, "-c", "import tensorflow"],
        "`senti-tf --help`": [SENTI_TF, "--help"],
        "`import senti_tf`": [sys.executable, "-c", "import senti_tf"],
    }
    plain = list(commands)
    for case, name in one_text.items():
        arguments = ["predict", f"--model={name}", "--text=What a lovely day"]
        commands[case] = [sys.executable, "-m", "senti_tf", *arguments]
        if baseline := bench.settings.baseline:
            commands[case + _BEFORE] = ["env", "-C", baseline, "PYTHONPATH=", *commands[case]]
    for case, name in on_a_file.items():
        commands[case] = [SENTI_TF, name, posts]
    # Taking turns keeps the machine's drift out of the ratios.
    rounds = [
        {case: run_program(command) for case, command in commands.items()}
        for _ in range(bench.scaled(5))
    ]

    def seconds(case: str) -> float:
        return statistics.median(runs[case].seconds for runs in rounds)

    def share_of_import(case: str, limit: float) -> Row:
        share = statistics.median(runs[case].seconds / runs[_IMPORT].seconds for runs in rounds)
        return target(f"{case}, share of the import", share, "<=", limit, f"{seconds(case):.2f} s")

    rows = [figure(f"{case}, seconds", seconds(case)) for case in plain]
    for case in one_text:
        peak = max(runs[case].peak_megabytes for runs in rounds)
        rows += [share_of_import(case, 0.25), target(f"{case}, peak MB", peak, "<=", 600)]
        if case + _BEFORE in commands:
            share = seconds(case) / seconds(case + _BEFORE)
            rows.append(target(f"{case}, share of the baseline's time", share, "<=", 1.15))
    return rows + [share_of_import(case, 0.5) for case in on_a_file]
