"""What `evaluate` and `summarize` share: their file, their report, and how figures are printed."""

from __future__ import annotations

import itertools
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from absl import flags as absl_flags

from senti_tf.cli.output import Output
from senti_tf.cli.terminal import one_line
from senti_tf.errors import UserError

if TYPE_CHECKING:
    from senti_tf.reports.text_table import TextTable

_MAX_PADDING = 40  # One long name must not widen every line.


def define_result_flags(flags: absl_flags.FlagValues) -> None:
    absl_flags.DEFINE_bool("json", False, "Print one JSON object.", flag_values=flags)
    absl_flags.DEFINE_string(
        "report", None, "Also write a self-contained HTML report here.", flag_values=flags
    )


def one_source(arguments: list[str], report: str | None) -> str:
    if len(arguments) > 1:
        raise UserError(f"Found {len(arguments)} arguments. Give one file.")
    return sources(arguments, report)[0]


def sources(arguments: list[str], *written: str | None) -> list[str]:
    """The files to read. Also refuses a file to be `written` that would replace one."""
    if not arguments and (sys.stdin is None or sys.stdin.isatty()):
        raise UserError("Nothing to read. Name a file.")
    for source, path in itertools.product(arguments or ["-"], filter(None, written)):
        Output(Path(path).expanduser(), "").refuse_to_replace(source)
    return arguments or ["-"]


def print_json(value: dict[str, Any]) -> None:
    # All ASCII, with DEL as the one control character that json leaves as it is.
    print(json.dumps(value, indent=2).replace("\x7f", "\\u007f"))


def aligned(table: TextTable) -> str:
    from rich.cells import cell_len  # Its tables would take seconds over thousands of groups.

    rows = [list(map(one_line, row)) for row in (table.header, *table.rows)]
    widths = [min(_MAX_PADDING, max(map(cell_len, column))) for column in zip(*rows, strict=True)]

    def padded(index: int, cell: str) -> str:
        padding = " " * (widths[index] - cell_len(cell))
        return cell + padding if index < table.name_columns else padding + cell

    return "\n".join("  ".join(padded(*cell) for cell in enumerate(row)) for row in rows)
