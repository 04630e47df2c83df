"""Results as a table for people to read."""

import os
import shutil
import textwrap
from collections.abc import Iterable
from typing import IO, Any

from senti_tf.cli.terminal import printable
from senti_tf.inference.result import LITTLE_KNOWN
from senti_tf.tables.scored import ScoredBatch

_MAX_SHOWN_CHARACTERS = 1000
_MIN_TEXT_WIDTH = 24
_RED, _GREEN, _YELLOW, _BOLD = "31", "32", "33", "1"
_COLOURS = {"negative": _RED, "positive": _GREEN}


def write_result_table(batches: Iterable[ScoredBatch], file: IO[bytes], coloured: bool) -> None:
    """Prints as the batches come, so the columns get their widths from the first."""
    coloured = coloured and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    printer = None
    for scored in batches:
        rows = scored.results.to_pylist()
        lines = []
        if printer is None:
            printer = _Printer(scored.results.column_names, rows, coloured)
            lines.append(printer.heading())
        for row, text in zip(rows, scored.batch.texts.to_pylist(), strict=True):
            lines += printer.lines(row, text)
        file.write("".join(f"{line.rstrip()}\n" for line in lines).encode())


class _Printer:
    def __init__(self, names: list[str], rows: list[dict[str, Any]], coloured: bool) -> None:
        self._coloured = coloured
        classes = [name.removeprefix("p_") for name in names if name.startswith("p_")]
        self._widths = {"sentiment": max(len(_one_line(name)) for name in ["sentiment", *classes])}
        self._widths |= {"score": 5} if "score" in names else {}
        self._widths |= {"probability": 11, "known": 5}
        if "topic" in names:
            longest = max((len(_topic(row)) for row in rows), default=0)
            self._widths["topic"] = max(5, min(longest, 40))
        self._indent = sum(self._widths.values()) + 2 * len(self._widths)
        self._text_width = max(_MIN_TEXT_WIDTH, shutil.get_terminal_size().columns - self._indent)

    def heading(self) -> str:
        names = [name.ljust(width) for name, width in self._widths.items()]
        return self._paint("  ".join([*names, "text"]), _BOLD)

    def lines(self, row: dict[str, Any], text: str | None) -> list[str]:
        if text is None:
            return [" " * self._indent + "(no text)"]
        label = row["sentiment"]
        cells = {
            "sentiment": (_one_line(label), _COLOURS.get(label)),
            "score": (f"{row.get('score', 0):+.2f}", _COLOURS.get(label)),
            "probability": (f"{row[f'p_{label}']:11.0%}", None),
            "known": (f"{row['known']:5.0%}", _YELLOW if row["known"] < LITTLE_KNOWN else None),
            "topic": (_topic(row), None),
        }
        shown = _one_line(text[:_MAX_SHOWN_CHARACTERS])
        shown += "…" if len(text) > _MAX_SHOWN_CHARACTERS else ""
        shown += " (read in part)" if row["truncated"] else ""
        first, *rest = textwrap.wrap(shown, self._text_width) or [""]
        rest += self._effects(row.get("explanation") or [])
        columns = [
            self._paint(cells[name][0].ljust(width), cells[name][1])
            for name, width in self._widths.items()
        ]
        return ["  ".join([*columns, first]), *(" " * self._indent + line for line in rest)]

    def _effects(self, words: list[dict[str, Any]]) -> list[str]:
        """Each word with its effect, wrapped here because colour codes take no room."""
        lines: list[str] = []
        room = 0
        for word in words:
            effect = round(word["effect"], 2) + 0.0  # no minus sign on zero
            entry = f"{_one_line(word['word'])[:40]}({effect:+.2f})"
            if len(entry) > room:
                lines.append("")
                room = self._text_width
            colour = None if abs(effect) < 0.05 else _GREEN if effect > 0 else _RED
            lines[-1] += self._paint(entry, colour) + " "
            room -= len(entry) + 1
        return lines

    def _paint(self, text: str, colour: str | None) -> str:
        return f"\x1b[{colour}m{text}\x1b[0m" if colour and self._coloured else text


def _topic(row: dict[str, Any]) -> str:
    topic = _one_line(row.get("topic") or "")
    return f"{topic} (not mentioned)" if topic and row["topic_mentioned"] is False else topic


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))
