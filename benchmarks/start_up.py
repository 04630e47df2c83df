"""How long the command line takes before it does anything."""

import statistics
import sys
from pathlib import Path

from benchmarks.bench import BUNDLED, Bench
from benchmarks.tables import Row, target
from benchmarks.timing import SENTI_TF, run_program


def measure(bench: Bench) -> list[Row]:
    def median(*command: str | Path, exit_code: int = 0) -> tuple[float, int]:
        runs = [run_program(command, exit_code) for _ in range(bench.scaled(3))]
        return statistics.median(run.seconds for run in runs), len(runs[0].stderr)

    quick = {
        "senti-tf --help": median(SENTI_TF, "--help"),
        "senti-tf predict --no_such_flag": median(
            SENTI_TF, "predict", "--no_such_flag", exit_code=2
        ),
        "import senti_tf": median(sys.executable, "-c", "import senti_tf"),
    }
    rows = [target(f"`{name}`, seconds", taken, "<=", 0.3) for name, (taken, _) in quick.items()]
    tensorflow, _ = median(sys.executable, "-c", "import tensorflow")
    for name in BUNDLED:
        taken, noise = median(SENTI_TF, "predict", f"--model={name}", "--text=What a lovely day")
        measure = f"`predict --text`, `{name}`"
        detail = f"{taken:.2f} s against {tensorflow:.2f} s"
        rows.append(
            target(
                f"{measure}, seconds past importing TensorFlow", taken - tensorflow, "<=", 1, detail
            )
        )
        rows.append(target(f"{measure}, characters on stderr", noise, "<=", 0))
    return rows
