"""Rows of figures, and their Markdown."""

import itertools
import operator
from typing import Any

Row = dict[str, Any]
_COMPARE = {">=": operator.ge, "<=": operator.le}


def figure(measure: str, value: float, detail: str = "") -> Row:
    return {"Measure": measure, "Measured": value, "Target": None, "Met": None, "Detail": detail}


def target(measure: str, value: float, sign: str, limit: float, detail: str = "") -> Row:
    verdict = {"Target": f"{sign} {_cell(limit)}", "Met": bool(_COMPARE[sign](value, limit))}
    return figure(measure, value, detail) | verdict


def markdown(rows: list[Row]) -> str:
    """Neighbouring rows with the same keys share a table."""
    tables = []
    for header, group in itertools.groupby(rows, key=list):
        lines = [header, ["---"] * len(header), *(map(_cell, row.values()) for row in group)]
        tables.append("\n".join(f"| {' | '.join(line)} |" for line in lines))
    return "\n\n".join(tables)


def _cell(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "**no**"
    if isinstance(value, int | float):
        return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return "" if value is None else value
