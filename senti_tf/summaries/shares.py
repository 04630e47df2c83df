"""The table that a summary gives: a row of figures for each group."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from senti_tf.reports.text_table import TextTable
from senti_tf.summaries.differences import differences
from senti_tf.summaries.estimates import Estimate, Groups
from senti_tf.tables.scored import ScoredBatch
from senti_tf.tables.table import Batch

Figures = dict[str, NDArray[Any]]


@dataclasses.dataclass(frozen=True, eq=False)
class Shares:
    by: list[str]
    classes: list[str]
    groups: list[tuple[str, ...]]  # a value for each of `by`; "" where the rows have none
    figures: Figures  # by the name of the column, a value for each group

    @classmethod
    def of(cls, by: list[str], classes: list[str], groups: Groups, estimate: Estimate) -> Shares:
        """n, each class's share with its interval, `net`, and how the groups differ."""
        figures: Figures = {"n": groups.counts.sum(1)}
        for column, name in enumerate(classes):
            for part, values in estimate._asdict().items():
                figures[f"{part}_{name}"] = values[:, column]
        if {"positive", "negative"} <= set(classes):
            figures["net"] = figures["share_positive"] - figures["share_negative"]
        figures = {name: np.round(values, 6) for name, values in figures.items()}
        if by:
            figures |= differences(groups, estimate.share, classes)._asdict()
        return cls(by, classes, groups.keys, figures)

    def take(self, rows: Sequence[int]) -> Shares:
        figures = {name: values[list(rows)] for name, values in self.figures.items()}
        return Shares(self.by, self.classes, [self.groups[row] for row in rows], figures)

    def of_classes(self) -> NDArray[np.float64]:
        """The shares, as [groups, classes]."""
        return np.stack([self.figures[f"share_{name}"] for name in self.classes], 1)

    def as_batch(self) -> ScoredBatch:
        """The groups as cells and their figures as results, which every writer takes."""
        columns = [[group[i] for group in self.groups] for i in range(len(self.by))]
        cells = pa.table([pa.array(values, pa.string()) for values in columns], self.by)
        rows = range(1, len(self.groups) + 1)
        figures = {
            name: pa.array(values, pa.string() if values.dtype == object else None)
            for name, values in self.figures.items()
        }
        return ScoredBatch(Batch(cells, pa.nulls(len(rows)), None, rows), pa.table(figures))

    def table(self) -> TextTable:
        figures = self.figures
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
        if "prevalence" in figures:
            header.append("prevalence")
            columns.append(map("{:.1%}".format, figures["prevalence"]))
        if any(figures.get("stands_out", ())):
            header.append("stands out")
            pairs = zip(figures["stands_out"], figures["prevalence_elsewhere"], strict=True)
            columns.append(f"{share:.1%} elsewhere" if it_does else "" for it_does, share in pairs)
        if any(figures.get("differs", ())):
            header.append("differs")
            columns.append(figures["differs"])
        return TextTable(header, [list(row) for row in zip(*columns, strict=True)], len(self.by))


def _share_cell(share: float, low: float, high: float) -> str:
    return f"{share:.1%} ({100 * low:.1f}-{high * 100:.1f})"
