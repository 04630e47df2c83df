"""A summary's table as a terminal shows it."""

import math
from collections.abc import Callable
from typing import Any

from senti_tf.reports.text_table import TextTable
from senti_tf.summaries.shares import Shares
from senti_tf.summaries.wording import points

Record = dict[str, Any]


def text_table(shares: Shares) -> TextTable:
    figures, records = shares.figures, shares.records()
    columns: dict[str, Callable[[Record], str]] = {"rows": lambda row: f"{row['n']:,}"}
    columns |= {name: _share(name) for name in shares.classes}
    means = {"net": "+.2f"} if "net" in figures else {"score": "+.2f", "mean": ".2f"}
    for name, pattern in (means | {"prevalence": ".1%"}).items():
        columns |= {name: _number(name, pattern)} if name in figures else {}
    for name in shares.classes:
        if f"change_{name}" in figures and name != "neutral":
            columns[f"change in {name}"] = _change(name)
    if any(figures.get("stands_out", ())):
        columns["stands out"] = lambda r: (
            f"{r['prevalence_elsewhere']:.1%} elsewhere" * r["stands_out"]
        )
    for name in ("kind", "differs", "caution"):
        columns |= {name: _number(name, "")} if any(figures.get(name, ())) else {}

    def names(row: Record) -> list[str]:
        first = [row["theme"]] if "theme" in row else []
        return [*first, *(value or "(none)" for value in row["group"][len(first) :])]

    by = ["theme", *shares.by[1:]] if "theme" in figures else shares.by
    rows = [[*names(row), *(cell(row) for cell in columns.values())] for row in records]
    return TextTable([*by, *columns], rows, len(by))


def _number(name: str, pattern: str) -> Callable[[Record], str]:
    return lambda row: format(row[name], pattern) if row["n"] else ""


def _share(name: str) -> Callable[[Record], str]:
    def cell(row: Record) -> str:
        share, low, high = (100 * row[f"{part}_{name}"] for part in ("share", "low", "high"))
        return f"{share:.1f}% ({low:.1f}-{high:.1f})" if row["n"] else ""

    return cell


def _change(name: str) -> Callable[[Record], str]:
    def cell(row: Record) -> str:
        values = [row[f"{part}_{name}"] for part in ("change", "change_low", "change_high")]
        return "" if math.isnan(values[0]) else "{} ({} to {})".format(*map(points, values))

    return cell
