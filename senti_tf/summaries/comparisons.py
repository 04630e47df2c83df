"""Which groups differ from their like. The model errs much alike in each, which cancels."""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np

from senti_tf.summaries.answers.table import FEW_ROWS
from senti_tf.summaries.causes import with_causes
from senti_tf.summaries.findings import Finding
from senti_tf.summaries.shares import Figures, Tallies, Tally
from senti_tf.summaries.statistics.g_test import LEVEL, Floats, Indices, contrast, p_value
from senti_tf.summaries.statistics.losses import Losses
from senti_tf.summaries.themes.theme import Themes

# Between two shares. In a large file, what is left of the model's error would pass any test alone.
LEAST_DIFFERENCE = 0.02
_MOST_FINDINGS = 3  # of each direction


class Differences(NamedTuple):
    """For each group of a tally, against the other groups of its parent."""

    side: Indices  # in which it differs most
    is_more: np.ndarray
    p_value: Floats  # allowing for all the tests in the table
    losses: Losses
    is_made: np.ndarray

    @classmethod
    def of(cls, tally: Tally) -> Self:
        sides, others = tally.answers.sides, tally.rest(tally.rows)
        z = contrast(tally.distinct[None], tally.rest(tally.distinct)[None], LEAST_DIFFERENCE)
        usual = tally.rest(tally.shares * tally.rows[:, None]) / np.maximum(others, 1)[:, None]
        # The shares that are shown hold the copies, and labels may have corrected them.
        z[np.sign(z) * (tally.shares - usual) < LEAST_DIFFERENCE] = 0
        p = p_value(np.abs(z).max(1, initial=0), 2 * z.shape[1] * max(1, np.count_nonzero(others)))
        side = np.where(p < LEVEL, sides.clearest(z), sides.main)
        at = np.arange(len(z)), side
        losses = Losses.of(tally.rows, tally.left_out, others, tally.rest(tally.left_out))
        is_made = ~losses.could_reverse(tally.shares[at], usual[at])
        return cls(side, z[at] > 0, np.where(is_made, p, np.nan), losses, is_made)

    @property
    def differs(self) -> np.ndarray:
        return self.p_value < LEVEL

    def figures(self, tally: Tally) -> Figures:
        names = np.array(tally.answers.sides.names)[self.side]
        differs = np.where(self.differs, np.where(self.is_more, "more ", "less ") + names, "")
        caution = np.full(len(names), "", object)
        for group in np.flatnonzero(self.losses.are_unequal):
            own, others = self.losses.own[group], self.losses.others[group]
            verdict = "" if self.is_made[group] else "not compared: "
            caution[group] = f"{verdict}{own:.0%} left out, against {others:.0%}"
        test = {"differs": differs.astype(object), "p_value": self.p_value}
        return test | {"left_out": tally.left_out, "caution": caution}


def ranked(tally: Tally) -> Indices:
    """The worst group first or, where the classes have no order, the largest."""
    _, _, low, high = tally.answers.sides
    net = -tally.rows if low is None else -tally.shares[:, low]
    return np.argsort(net + (0 if high is None else tally.shares[:, high]), kind="stable")


def group_findings(tally: Tally, themes: Themes) -> Iterator[Finding]:
    if not tally.rest(tally.rows).any():
        return
    sides, found, order = tally.answers.sides, Differences.of(tally), ranked(tally)
    contenders = order[((tally.rows >= FEW_ROWS) | found.differs)[order]]
    for group in _worth_telling(tally, found, order):
        parts = np.where(tally.parent == tally.parent[group], 0, -1)
        parts[group], side = 1, found.side[group]
        own, rest = tally.part([group]), tally.part(np.flatnonzero(parts == 0))
        finding = Finding.comparing("group", sides, side, own, rest)
        finding = finding.but(group=tally.named(group), usual_group=tally.named(group, -1))
        if not found.differs[group]:
            yield finding.but(direction="")
            continue
        # It does worst only if it is last by net, and also by the share that the sentence gives.
        shares = tally.shares[contenders, side] * (1 if found.is_more[group] else -1)
        by_net = contenders[0 if finding.direction == "worse" else -1]
        if group == by_net == contenders[shares.argmax()]:
            aside = f"groups of under {FEW_ROWS} posts" if len(contenders) < len(order) else ""
            finding = finding.but(remark="extreme", aside=aside)
        counts = themes.counts(tally.answers, np.r_[parts, -1][tally.of_row])
        yield with_causes(finding, themes, sides, counts.within([0], [1]), counts.within([0], [0]))
    if not found.differs.any() and found.is_made.all():
        yield Finding("no_difference")


def _worth_telling(tally: Tally, found: Differences, order: Indices) -> list[int]:
    """The worst, the best, those that differ in another way, and those that lost the most rows."""
    directions = np.array([*map(tally.answers.sides.direction, found.side, found.is_more)])
    is_worse = found.differs & (directions == "worse")
    is_pair = np.bincount(tally.parent)[tally.parent] == 2  # Then one finding says it all.
    is_told = is_worse | (is_pair & np.isin(tally.parent, tally.parent[is_worse]))
    is_better = found.differs & ~is_told & (directions == "better")
    is_other = found.differs & ~is_told & ~is_better & (tally.rows >= FEW_ROWS)
    has_lost = found.losses.are_unequal & (found.losses.own > found.losses.others)

    def first(groups: Indices, is_fit: np.ndarray, most: int = _MOST_FINDINGS) -> list[int]:
        return groups[is_fit[groups]][:most].tolist()

    chosen = first(order, is_worse) + first(order[::-1], is_better, 1) + first(order, is_other)
    return list(dict.fromkeys(chosen + first(np.argsort(-tally.left_out), has_lost)))


def worst_period(tallies: Tallies, asked_period: str | None) -> Iterator[Finding]:
    """Of the worst group, or else of the whole file."""
    groups, sides = tallies(), tallies.answers.sides
    worst = [group for group in ranked(groups) if groups.rows[group] >= FEW_ROWS]
    group = groups.named(worst[0]) if worst and tallies.answers.largest_groups else {}
    if sides.low is None or not worst or not (period := tallies.chart_period(group, asked_period)):
        return
    tally, others = tallies.over_time(period, group)
    if len(enough := [name for name in others if tally.rows[others[name]] >= FEW_ROWS]) < 2:
        return
    aside = f"{period}s of under {FEW_ROWS} posts" if len(enough) < len(others) else ""
    name = max(enough, key=lambda name: tally.shares[others[name], sides.low])
    own, rest = [others.pop(name)], list(others.values())
    found = Finding.comparing("worst_period", sides, sides.low, tally.part(own), tally.part(rest))
    found = found.of_periods(group, period, [name], list(others)).but(size=0, aside=aside)
    z = contrast(tally.distinct[own], tally.distinct[rest].sum(0, keepdims=True))[sides.low]
    gap = tally.shares[own[0], sides.low] - tally.part(rest).shares[sides.low]
    if found.is_made and gap >= LEAST_DIFFERENCE:
        yield found if p_value(z, len(enough)) < LEVEL else found.but(direction="")
