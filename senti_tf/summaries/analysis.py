"""Sets the tallies of rows and of themes side by side, for the findings and the report."""

from __future__ import annotations

import collections
import dataclasses
import functools

import numpy as np

from senti_tf.summaries.breakdown import Breakdown
from senti_tf.summaries.changes import LEVEL, Change, History, find_changes
from senti_tf.summaries.places import Series
from senti_tf.summaries.shares import Shares
from senti_tf.summaries.significance import p_value, surprise
from senti_tf.summaries.themes.counted import CountedThemes

MOST_HISTORIES = 30  # the largest groups, each of which is searched for changes


@dataclasses.dataclass(frozen=True, eq=False)
class Analysis:
    rows: Breakdown
    themes: CountedThemes | None
    period: str
    can_pool: bool  # No row counts in two groups, so that their sum means something.
    changes: list[Change]

    @functools.cached_property
    def groups(self) -> Shares:
        """Over all dates, the worst first."""
        shares = self.rows.shares()
        figures = shares.figures
        return shares.take(np.argsort(figures.get("net", -figures["n"]), kind="stable").tolist())

    @functools.cached_property
    def topics(self) -> list[str]:
        """The themes that are common or else stand out somewhere, most complained about first."""
        if not self.themes:
            return []
        kept = {topic for found in self.distinctions.values() for topic, _, _ in found}
        kept |= {*self.themes.common}
        kept |= {cause.topic for change in self.changes for cause in change.themes}
        totals = self.themes.breakdown.shares(None, 1)
        weights = totals.figures["n"] * totals.figures.get("share_negative", 1)
        order = np.lexsort([-totals.figures["n"], -weights.round(2)])
        return [topic for row in order if (topic := totals.groups[row][0]) in kept]

    @functools.cached_property
    def distinctions(self) -> dict[Series, list[tuple[str, float, float]]]:
        """By group, the themes that stand out in it, with their prevalence there and elsewhere."""
        found = collections.defaultdict(list)
        if self.themes and self.rows.by:
            table = self._prevalence(self.themes, None, None)
            own, others = table.figures["prevalence"], table.figures["prevalence_elsewhere"]
            for row in np.argsort(others - own):
                if table.figures["stands_out"][row]:
                    key = table.groups[row]
                    found[key[1:]].append((key[0], own[row], others[row]))
        return dict(found)

    @property
    def has_trend(self) -> bool:
        return sum(bool(name) for (name,) in self.rows.cells.groups(self.period, 0).keys) > 1

    def theme_table(self, period: str | None, by_group: bool = True) -> Shares:
        assert self.themes
        table = self._prevalence(self.themes, period, None if by_group else 1)
        rank = {topic: number for number, topic in enumerate(self.topics)}
        rows = [row for row, (topic, *_) in enumerate(table.groups) if topic in rank]
        return table.take(sorted(rows, key=lambda row: rank[table.groups[row][0]]))

    def _prevalence(self, themes: CountedThemes, period: str | None, values: int | None) -> Shares:
        """The themes' shares, with how often each is mentioned: in a group, and in its like."""
        table = themes.breakdown.shares(period, values)
        groups = self.rows.cells.groups(period, None if values is None else 0)
        sizes = dict(zip(groups.keys, groups.counts.sum(1).tolist(), strict=True))
        mentions = table.figures["n"]
        rows = np.array([sizes[key[1:]] for key in table.groups], int)
        figures = {k: v for k, v in table.figures.items() if k not in ("differs", "p_value")}
        figures["prevalence"] = np.round(mentions / rows, 6)
        if len(table.by) > 1:
            like_rows: collections.Counter[Series] = collections.Counter()
            like_mentions: collections.Counter[Series] = collections.Counter()
            for key, size in sizes.items():
                like_rows[key[:-1]] += size
            for key, count in zip(table.groups, mentions.tolist(), strict=True):
                like_mentions[key[:-1]] += count
            all_rows = np.array([like_rows[key[1:-1]] for key in table.groups], int)
            all_mentions = np.array([like_mentions[key[:-1]] for key in table.groups], int)
            elsewhere = (all_mentions - mentions) / np.maximum(all_rows - rows, 1)
            tests = np.array([themes.searched[key[0]] for key in table.groups]) * len(sizes)
            z = surprise(mentions, rows, all_mentions, all_rows)
            figures["prevalence_elsewhere"] = np.round(elsewhere, 6)
            figures["stands_out"] = p_value(z, tests) < LEVEL
        return dataclasses.replace(table, figures=figures)


def analyse(rows: Breakdown, themes: CountedThemes | None, period: str, can_pool: bool) -> Analysis:
    searched = themes.searched if themes else {}
    groups = rows.cells.groups(None)
    histories = []
    if can_pool:
        histories += _histories(rows, themes, period, [()])
    if len(groups.keys) > 1 or not can_pool:
        largest = np.argsort(-groups.counts.sum(1), kind="stable")[:MOST_HISTORIES]
        histories += _histories(rows, themes, period, [groups.keys[row] for row in largest])
    changes = find_changes(histories, rows.classes, list(searched), np.array([*searched.values()]))
    return Analysis(rows, themes, period, can_pool, changes)


def _histories(
    rows: Breakdown, themes: CountedThemes | None, period: str, wanted: list[Series]
) -> list[History]:
    """All of `wanted` have as many values: all of a series, or none."""
    size = len(wanted[0]) if wanted else 0
    groups = rows.cells.groups(period, size)
    dated: dict[Series, dict[str, int]] = {series: {} for series in wanted}
    for row, key in enumerate(groups.keys):
        if key[-1] and key[:-1] in dated:
            dated[key[:-1]][key[-1]] = row

    topics = {topic: number for number, topic in enumerate(themes.searched if themes else ())}
    kept = [row for periods in dated.values() for row in periods.values()]
    places = {groups.keys[row]: place for place, row in enumerate(kept)}
    mentions = np.zeros((2, len(topics), len(kept), len(rows.classes)), np.int64)  # all, and sure
    if themes:
        toward = themes.breakdown.cells.groups(period, 1 + size)
        sure = np.zeros_like(toward.counts)
        np.add.at(sure, toward.of_cell, themes.breakdown.cells.sure)
        for key, *counts in zip(toward.keys, toward.counts, sure, strict=True):
            if key[1:] in places:
                mentions[:, topics[key[0]], places[key[1:]]] = counts
    shares = rows.estimator(groups).share
    return [
        History(
            dict(zip(rows.by, series, strict=False)),
            list(periods),
            groups.counts[list(periods.values())],
            shares[list(periods.values())],
            *mentions[:, :, [places[*series, name] for name in periods]],
        )
        for series, periods in dated.items()
    ]
