"""How long the command line takes before it does anything."""

import statistics
import sys
from pathlib import Path

from benchmarks.bench import BUNDLED, Bench
from benchmarks.tables import Row, target
from benchmarks.timing import SENTI_TF, run_program


def measure(bench: Bench) -> list[Row]:
    def median(*command: str | Path, exit_code: int = 0) -> float:
        runs = [run_program(command, exit_code) for _ in range(bench.scaled(3))]
        return statistics.median(run.seconds for run in runs)

    quick = {
        "senti-tf --help": median(SENTI_TF, "--help"),
        "senti-tf predict --no_such_flag": median(
            SENTI_TF, "predict", "--no_such_flag", exit_code=2
        ),
        "import senti_tf": median(sys.executable, "-c", "import senti_tf"),
    }
    rows = [target(f"`{name}`, seconds", taken, "<=", 0.3) for name, taken in quick.items()]
    commands: dict[str, list[str | Path]] = {
        name: [SENTI_TF, "predict", f"--model={name}", "--text=What a lovely day"]
        for name in BUNDLED
    }
    commands["tensorflow"] = [sys.executable, "-c", "import tensorflow"]
    # Taking turns keeps the machine's drift out of a small difference between long runs.
    rounds = [
        {name: run_program(command) for name, command in commands.items()}
        for _ in range(bench.scaled(5))
    ]
    tensorflow = statistics.median(runs["tensorflow"].seconds for runs in rounds)
    for name in BUNDLED:
        extra = statistics.median(
            runs[name].seconds - runs["tensorflow"].seconds for runs in rounds
        )
        measure, detail = f"`predict --text`, `{name}`", f"the import takes {tensorflow:.2f} s"
        rows.append(target(f"{measure}, seconds past importing TensorFlow", extra, "<=", 1, detail))
        rows.append(
            target(f"{measure}, characters on stderr", len(rounds[0][name].stderr), "<=", 0)
        )
    return rows
