"""Class counts by group, and the shares that follow from them."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from senti_tf.evaluation import metrics
from senti_tf.reports.text_table import TextTable
from senti_tf.tables.scored import ScoredBatch
from senti_tf.tables.table import Batch


@dataclasses.dataclass(frozen=True, eq=False)
class Shares:
    by: list[str]
    classes: list[str]
    groups: list[tuple[str, ...]]  # a value for each of `by`; "" where the rows have none
    counts: metrics.Counts  # [groups, classes]

    def take(self, rows: Sequence[int]) -> Shares:
        groups = [self.groups[row] for row in rows]
        return dataclasses.replace(self, groups=groups, counts=self.counts[list(rows)])

    def largest(self, count: int) -> list[int]:
        """The indices of the groups with most rows, the largest first."""
        return np.argsort(-self.counts.sum(1), kind="stable")[:count].tolist()

    def figures(self) -> dict[str, NDArray[Any]]:
        """n, each class's share with its 95% interval, and positive less negative as `net`."""
        rows = self.counts.sum(1)
        figures = {"n": rows}
        for name, count in zip(self.classes, self.counts.T, strict=True):
            low, high = metrics.share_interval(count, rows)
            figures |= {f"share_{name}": count / rows, f"low_{name}": low, f"high_{name}": high}
        if {"positive", "negative"} <= set(self.classes):
            figures["net"] = figures["share_positive"] - figures["share_negative"]
        return {name: np.round(values, 6) for name, values in figures.items()}

    def as_batch(self) -> ScoredBatch:
        """The groups as cells and their figures as results, which every writer takes."""
        columns = [[group[i] for group in self.groups] for i in range(len(self.by))]
        cells = pa.table([pa.array(values, pa.string()) for values in columns], self.by)
        rows = range(1, len(self.groups) + 1)
        return ScoredBatch(Batch(cells, pa.nulls(len(rows)), None, rows), pa.table(self.figures()))

    def table(self) -> TextTable:
        figures = self.figures()
        columns = [
            *([value or "(none)" for value in values] for values in zip(*self.groups, strict=True)),
            map("{:,}".format, figures["n"]),
            *(
                map(_share_cell, *(figures[f"{part}_{name}"] for part in ("share", "low", "high")))
                for name in self.classes
            ),
        ]
        header = [*self.by, "rows", *self.classes]
        if "net" in figures:
            header.append("net")
            columns.append(map("{:+.2f}".format, figures["net"]))
        return TextTable(header, [list(row) for row in zip(*columns, strict=True)], len(self.by))


def _share_cell(share: float, low: float, high: float) -> str:
    return f"{share:.1%} ({100 * low:.1f}-{high * 100:.1f})"
