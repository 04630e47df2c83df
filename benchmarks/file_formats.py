"""`senti-tf predict` on the same million rows in each input format, always to CSV."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

import pyarrow.csv
import pyarrow.parquet
from backports import zstd

from benchmarks.bench import MILLION, Bench
from benchmarks.tables import Row
from benchmarks.timing import SENTI_TF, run_program


def measure(bench: Bench) -> list[Row]:
    count, rows = bench.scaled(MILLION), []
    for name, path in _files(bench.csv_file(count), bench.scratch):
        flags = [f"--model={bench.settings.large_run_model}", f"--output={bench.scratch}/out.csv"]
        run = run_program([SENTI_TF, "predict", path, *flags])
        if f"Wrote {count:,} rows" not in run.stderr:
            raise RuntimeError(f"{name} did not give {count:,} rows:\n{run.stderr}")
        figures = {"Seconds": run.seconds, "Rows a second": count / run.seconds}
        rows.append({"Input": name, **figures, "Peak MB": run.peak_megabytes})
    return rows


def _files(csv_file: Path, folder: Path) -> Iterator[tuple[str, Path]]:
    def saved(name: str, parts: Iterable[str]) -> Path:
        opener = zstd.open if name.endswith(".zst") else open
        with opener(folder / name, "wt", encoding="utf-8") as file:
            file.writelines(parts)
        return folder / name

    options = pyarrow.csv.ParseOptions(newlines_in_values=True)
    flat = pyarrow.csv.read_csv(csv_file, parse_options=options).to_pylist()
    nested = [{"id": r["id"], "post": {"day": str(r["day"]), "text": r["text"]}} for r in flat]
    lines = [json.dumps(record) + "\n" for record in nested]
    yield "CSV", csv_file
    yield "JSONL, nested", saved("posts.jsonl", lines)
    yield "JSONL, nested, zstd", saved("posts.jsonl.zst", lines)
    yield "JSON, under a key", saved("posts.json", ['{"posts": [\n', ",".join(lines), "]}"])
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(nested), folder / "posts.parquet")
    yield "Parquet, nested", folder / "posts.parquet"
    messages = (f"[{row['day']}, 09:00:00] Al: {' '.join(row['text'].split())}\n" for row in flat)
    yield "Chat log", saved("chat.txt", messages)
