"""Times senti-tf beside its peers, and loads its server and its bulk pipeline.

Prints Markdown tables, and merges the figures into a JSON file.
"""

import dataclasses
import importlib
import json
import logging
import tempfile
import time
from pathlib import Path
from typing import Any

from absl import flags as absl_flags

from benchmarks.settings import Settings
from benchmarks.tables import markdown
from senti_tf.atomic import atomic_output
from senti_tf.errors import UserError
from senti_tf.extras import require_extra

# Each section is a module with `measure(bench) -> list[Row]`.
GROUPS = {
    "speed": [
        "throughput",
        "call_sizes",
        "long_texts",
        "other_languages",
        "graph",
        "start_up",
        "large_files",
        "file_formats",
        "scaling",
        "reports",
        "themes",
    ],
    "deploy": [
        "server_load",
        "server_memory",
        "batch_sizes",
        "bulk_million",
        "killed_worker",
        "memory",
    ],
}
_SECTIONS = [section for group in GROUPS.values() for section in group]
_logger = logging.getLogger(__name__)


def define_flags(flags: absl_flags.FlagValues) -> None:
    absl_flags.DEFINE_list(
        "sections",
        list(GROUPS),
        "; ".join(f"{name}, or any of {', '.join(group)}" for name, group in GROUPS.items()),
        flag_values=flags,
    )
    absl_flags.DEFINE_string(
        "results", "runs/benchmarks/results.json", "The JSON file to merge into.", flag_values=flags
    )
    absl_flags.DEFINE_string(
        "plot", None, "Draw accuracy against throughput in this image file.", flag_values=flags
    )
    define: dict[type, Any] = {
        str: absl_flags.DEFINE_string,
        int: absl_flags.DEFINE_integer,
        float: absl_flags.DEFINE_float,
        tuple: lambda name, default, about, flag_values: absl_flags.DEFINE_list(
            name, list(default), about, flag_values
        ),
    }
    for field in dataclasses.fields(Settings):
        define[type(field.default)](
            field.name, field.default, field.metadata["help"], flag_values=flags
        )


def run(flags: absl_flags.FlagValues, arguments: list[str]) -> None:
    sections = [section for name in flags.sections for section in GROUPS.get(name, [name])]
    if unknown := [*arguments, *(name for name in sections if name not in _SECTIONS)]:
        raise UserError(
            f'Unknown "{unknown[0]}". --sections takes {", ".join([*GROUPS, *_SECTIONS])}.'
        )
    require_extra("benchmark", "psutil")
    from benchmarks.bench import Bench, describe_machine

    settings = Settings(**{f.name: getattr(flags, f.name) for f in dataclasses.fields(Settings)})
    path = Path(flags.results)
    path.parent.mkdir(parents=True, exist_ok=True)
    results = json.loads(path.read_text()) if path.exists() else {}
    failed = []
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(settings, Path(scratch))
        for section in sections:
            start = time.perf_counter()
            try:
                rows = importlib.import_module(f"benchmarks.{section}").measure(bench)
            except UserError:
                raise
            except Exception:  # the other sections are still worth their minutes
                _logger.exception("Section %s failed.", section)
                failed.append(section)
                continue
            seconds = round(time.perf_counter() - start)
            print(f"## {section} ({seconds} s)\n\n{markdown(rows)}\n", flush=True)
            results[section] = {
                "machine": describe_machine(),
                "scale": settings.scale,
                "rows": rows,
            }
            with atomic_output(path) as temporary:
                temporary.write_text(json.dumps(results, indent=1))
    if failed:
        raise SystemExit(f"Failed: {', '.join(failed)}")
    if flags.plot:
        if "throughput" not in results:
            raise UserError(f"{path} has nothing to plot. Run --sections=throughput.")
        from benchmarks.plot import plot

        plot(results["throughput"], Path(flags.plot))
