"""Results as a table for people to read."""

import codecs
import shutil
from collections.abc import Iterable
from typing import IO, Any, cast

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from senti_tf.cli.terminal import one_line
from senti_tf.inference.result import LITTLE_KNOWN
from senti_tf.tables.scored import ScoredBatch

_MAX_SHOWN_CHARACTERS = 1000
_ROWS_A_PRINT = 200
_COLOURS = {"negative": "red", "positive": "green"}


def write_result_table(batches: Iterable[ScoredBatch], file: IO[bytes]) -> None:
    """Prints as the batches come, so the columns get their widths from the first."""
    console = Console(file=cast(IO[str], codecs.getwriter("utf-8")(file)))
    widths: dict[str, int] = {}
    for scored in batches:
        rows = list(map(_cells, scored.results.to_pylist(), scored.batch.texts.to_pylist()))
        for start in range(0, len(rows), _ROWS_A_PRINT):
            if is_first := not widths:
                for name in (name for name in rows[0] if any(row[name] for row in rows)):
                    widths[name] = min(40, max(len(name), *(row[name].cell_len for row in rows)))
                others = sum(widths.values()) - widths["text"] + 2 * (len(widths) - 1)
                widths["text"] = max(24, shutil.get_terminal_size().columns - others)
                console.width = others + widths["text"]
            columns = (Column(name, width=widths[name], overflow="fold") for name in widths)
            table = Table(*columns, box=None, pad_edge=False, show_header=is_first)
            table.header_style = "" if console.no_color else "bold"
            for row in rows[start : start + _ROWS_A_PRINT]:
                table.add_row(*(row[name] for name in widths))
            console.print(table)


def _cells(row: dict[str, Any], text: str | None) -> dict[str, Text]:
    topic = one_line(row.get("topic") or "")
    topic += " (not mentioned)" if topic and row["topic_mentioned"] is False else ""
    cells = dict.fromkeys(("sentiment", "score", "probability", "known"), Text())
    shown = Text(one_line(text[:_MAX_SHOWN_CHARACTERS]) if text else "(no text)")
    if text and (label := row["sentiment"]):
        colour = _COLOURS.get(label, "")
        cells["sentiment"] = Text(one_line(label), colour)
        cells["score"] = Text(f"{row['score']:+.2f}" if "score" in row else "", colour)
        cells["probability"] = Text(f"{row[f'p_{label}']:11.0%}")
        cells["known"] = Text(f"{row['known']:5.0%}", "yellow" * (row["known"] < LITTLE_KNOWN))
        shown += "…" * (len(text) > _MAX_SHOWN_CHARACTERS) + " (read in part)" * row["truncated"]
    for index, word in enumerate(row.get("explanation") or []):
        effect = round(word["effect"], 2) + 0.0  # no minus sign on zero
        colour = "" if abs(effect) < 0.05 else "green" if effect > 0 else "red"
        shown.append(" " if index else "\n")
        shown.append(f"{one_line(word['word'])[:40]}({effect:+.2f})", colour)
    return cells | {"topic": Text(topic), "text": shown}
