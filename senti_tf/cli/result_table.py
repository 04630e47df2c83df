"""Results as a table for people to read."""

import os
import re
import shutil
import textwrap
from collections.abc import Iterable
from typing import IO, Any

from senti_tf.cli.terminal import one_line
from senti_tf.inference.result import LITTLE_KNOWN
from senti_tf.tables.scored import ScoredBatch
from senti_tf.tables.table import NO_TEXT

_MAX_SHOWN_CHARACTERS = 1000
_BOLD, _RED, _GREEN, _YELLOW = 1, 31, 32, 33
_COLOURS = {"negative": _RED, "positive": _GREEN}
_STRONG_EFFECT = re.compile(r"\S+\(([+-])(?!0\.0[0-4])\d\.\d\d\)")


def write_result_table(batches: Iterable[ScoredBatch], file: IO[bytes]) -> None:
    """Prints as the batches come, so the columns get their widths from the first."""
    has_colour = file.isatty() and not os.getenv("NO_COLOR") and os.getenv("TERM") != "dumb"

    def paint(text: str, colour: int | None) -> str:
        return f"\x1b[{colour}m{text}\x1b[0m" if colour and has_colour else text

    widths: dict[str, int] = {}
    for scored in batches:
        results, batch = scored.results, scored.batch
        if batch.questions is not None:
            results = results.append_column("question", batch.questions)
        rows, lines = results.to_pylist(), []
        if not widths:
            widths = _widths(results.column_names, rows)
            indent = " " * (sum(widths.values()) + 2 * len(widths))
            wrap = textwrap.TextWrapper(max(24, shutil.get_terminal_size()[0] - len(indent))).wrap
            lines.append(
                paint("  ".join([*map(str.ljust, widths, widths.values()), "text"]), _BOLD)
            )
        reasons = [NO_TEXT] * len(rows) if batch.reasons is None else batch.reasons.to_pylist()
        for row, text, reason in zip(rows, batch.texts.to_pylist(), reasons, strict=True):
            cells = _cells(row)
            colours = dict.fromkeys(("sentiment", "score"), _COLOURS.get(row["sentiment"], 0))
            colours["known"] = _YELLOW if row["sentiment"] and row["known"] < LITTLE_KNOWN else 0
            start = [paint(cells.get(n, "").ljust(widths[n]), colours.get(n)) for n in widths]
            first, *rest = wrap(_shown(text, row["truncated"]) if text else f"({reason})") or [""]
            rest += [
                _STRONG_EFFECT.sub(lambda e: paint(e[0], _GREEN if e[1] == "+" else _RED), line)
                for line in wrap(" ".join(map(_effect, row.get("explanation") or [])))
            ]
            lines += ["  ".join([*start, first]), *(indent + line for line in rest)]
        file.write("".join(f"{line}\n" for line in lines).encode())


def _widths(names: list[str], rows: list[dict[str, Any]]) -> dict[str, int]:
    classes = [name[2:] for name in names if name.startswith("p_")]
    cells = list(map(_cells, rows))
    label = max(map(len, ["sentiment", *classes, *(row.get("sentiment", "") for row in cells)]))
    widths = {"sentiment": label, "score": 5, "probability": 11, "known": 5, "language": 8}
    for name in ("question", "topic"):
        widths[name] = min(40, max(map(len, [name, *(row[name] for row in cells)])))
    return {n: w for n, w in widths.items() if n in (*names, "probability")}


def _cells(row: dict[str, Any]) -> dict[str, str]:
    topic = one_line(row.get("topic") or "")
    cells = {"topic": topic + " (not mentioned)" * bool(topic and row["topic_mentioned"] is False)}
    cells["question"] = one_line(row.get("question") or "")[-40:]  # A sub-question comes last.
    if label := row["sentiment"]:
        cells |= {"sentiment": one_line(label), "score": f"{row.get('score', 0):+.2f}"}
        cells |= {"probability": f"{row[f'p_{label}']:11.0%}", "known": f"{row['known']:5.0%}"}
    elif row.get("other_language"):
        cells["sentiment"] = "(other language)"
    cells["language"] = row.get("language") or ""
    return cells


def _shown(text: str, is_truncated: bool) -> str:
    ending = "…" * (len(text) > _MAX_SHOWN_CHARACTERS) + " (read in part)" * bool(is_truncated)
    return one_line(text[:_MAX_SHOWN_CHARACTERS]) + ending


def _effect(word: dict[str, Any]) -> str:
    return f"{one_line(word['word'])[:40]}({word['effect']:+z.2f})"
