"""A summary's table as a terminal shows it."""

import math
from collections.abc import Iterator
from typing import Any

from senti_tf.reports.text_table import TextTable
from senti_tf.summaries.shares import Shares
from senti_tf.summaries.wording import points

_ONLY_IF_FILLED = ("stands out", "kind", "differs", "caution")


def text_table(shares: Shares) -> TextTable:
    records = [shares.record(row) for row in range(len(shares.groups))]
    names = [[value or "(none)" for value in record["group"]] for record in records]
    by = shares.by
    if "theme" in shares.figures:  # Its name stands in for its words.
        by = ["theme", *by[1:]]
        names = [[r["theme"], *own[1:]] for r, own in zip(records, names, strict=True)]
    cells = [dict(_cells(record, shares.classes)) for record in records]
    header = list(dict.fromkeys(name for row in cells for name in row)) or ["rows", *shares.classes]
    header = [n for n in header if n not in _ONLY_IF_FILLED or any(row[n] for row in cells)]
    rows = [[*own, *map(row.__getitem__, header)] for own, row in zip(names, cells, strict=True)]
    return TextTable([*by, *header], rows, len(by))


def _cells(row: dict[str, Any], classes: list[str]) -> Iterator[tuple[str, str]]:
    yield "rows", f"{row['n']:,}"
    for name in classes:
        share, low, high = (100 * row[f"{part}_{name}"] for part in ("share", "low", "high"))
        yield name, f"{share:.1f}% ({low:.1f}-{high:.1f})" if row["n"] else ""
    means = {"net": "+.2f"} if "net" in row else {"score": "+.2f", "mean": ".2f"}
    for name, pattern in (means | {"prevalence": ".1%"}).items():
        if name in row:
            yield name, format(row[name], pattern) if row["n"] else ""
    for name in classes:
        if f"change_{name}" in row and name != "neutral":
            values = [row[f"{part}_{name}"] for part in ("change", "change_low", "change_high")]
            words = "" if math.isnan(values[0]) else "{} ({} to {})".format(*map(points, values))
            yield f"change in {name}", words
    stands_out = row.get("stands_out")
    yield "stands out", f"{row['prevalence_elsewhere']:.1%} elsewhere" if stands_out else ""
    yield from ((name, row[name]) for name in ("kind", "differs", "caution") if name in row)
