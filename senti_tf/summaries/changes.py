"""What changed over time: lasting moves and short spells in sentiment, and bursts of a theme.

Each test is made within the groups, so that one that enters or leaves the file changes nothing.
"""

from collections.abc import Iterator

import numpy as np

from senti_tf.summaries.causes import cause, expected_rows, with_causes
from senti_tf.summaries.comparisons import LEAST_DIFFERENCE
from senti_tf.summaries.findings import Finding
from senti_tf.summaries.shares import Part, Tallies
from senti_tf.summaries.statistics.g_test import Floats
from senti_tf.summaries.statistics.segmentation import oddest_span, turns
from senti_tf.summaries.themes.theme import Counts, Themes, kinds

# For shifts in sentiment, for bursts of the largest themes, and again for bursts of any other word.
# So a file in which nothing changes raises an alarm less than 5 times in 100.
_LEVEL = 0.015
_SURE = 0.7  # A question about a refund leans negative, but seldom as far as a complaint does.
_BURST, _BURSTS_A_THEME = 2, 3  # times the usual rate; and how many are sought
_MOSTLY = 0.75  # of a change in the whole file, from which it is put down to one group


def find_changes(tallies: Tallies, themes: Themes, period: str) -> list[Finding]:
    """Shifts before bursts, and the largest first."""
    answers, periods = tallies.answers, tallies.answers.periods(period)
    parts = np.where(periods == "", -1, periods.codes)
    counts, low = themes.counts(answers, parts, answers.stratum), answers.sides.main
    columns = [f"p_{answers.classes[i]}" for i in np.flatnonzero(answers.sides.of_class == low)]
    is_sure = sum(answers[column] for column in columns) >= _SURE
    sure = themes.sums(answers, parts, answers.stratum, answers["weight"] * is_sure)[..., low]

    found: list[Finding] = []
    for group, strata, level in answers.scopes(_LEVEL):
        present = np.flatnonzero(counts.rows[0, strata].sum((0, 2)))
        own = Counts(*(values[:, strata][:, :, present] for values in counts))
        series = _Series(tallies, themes, period, group, list(periods.categories[present]), own)
        found += [*series.shifts(level), *series.bursts(level, sure[:, strata][:, :, present])]
    return sorted(_told_once(found), key=lambda change: (not change.has_shifted, -change.size))


class _Series:
    """One group's periods, or the whole file's."""

    def __init__(
        self,
        tallies: Tallies,
        themes: Themes,
        period: str,
        group: dict[str, str],
        names: list[str],
        counts: Counts,
    ) -> None:
        self._themes, self._group, self._names, self._counts = themes, group, names, counts
        self._sides, self._period = tallies.answers.sides, period
        self._tally, self._numbers = tallies.over_time(period, group)

    def shifts(self, level: float) -> Iterator[Finding]:
        for turn in turns(self._counts.distinct[0], level, LEAST_DIFFERENCE):
            # The shares that are shown hold the copies, and labels may have corrected them.
            shares, others = self._part(turn.during).shares, filter(None, [turn.before, turn.after])
            gaps = [np.sign(turn.z) * (shares - self._part(other).shares) for other in others]
            if np.abs(z := turn.z * (np.min(gaps, 0) >= LEAST_DIFFERENCE)).max() < 2:
                continue
            side = int(self._sides.clearest(z))
            change = self._finding(
                "spell" if turn.after else "lasting", side, turn.during, turn.before
            )
            if turn.after:
                later = self._part(turn.after).shares[side]
                change = change.but(later_periods=self._named(turn.after), later_share=later)
            else:  # The steps on the way are part of it.
                since = self._part(list(range(turn.before[-1] + 1, turn.during[-1] + 1)))
                change = change.but(size=since.rows * abs(since.shares[side] - change.usual_share))
            if any(own[-1] - own[0] >= len(own) for own in filter(None, turn[:3])):
                change = change.but(aside="short spells")
            own, usual = self._sum(turn.during), self._sum(turn.before)
            yield with_causes(change, self._themes, self._sides, own, usual)

    def bursts(self, level: float, sure: Floats) -> Iterator[Finding]:
        """Of a theme's mentions, or of its clear complaints."""
        found: dict[range, dict[int, Finding]] = {}
        low = self._sides.main
        for number, theme in enumerate(self._themes.all):
            series = self._counts.distinct[1 + number].sum(2), sure[1 + number]
            spans = self._spans(series, level / len(series) / self._themes.tests(theme))
            usual = [at for at in range(len(self._names)) if not any(at in span for span in spans)]
            for span in spans:
                side, own = kinds(self._sides).get(theme.kind, low), self._sum([*span])
                named = cause(self._themes, number, self._sides, side, own, self._sum(usual))
                if (size := named.rows - named.expected) > 0:
                    # It claims nothing of sentiment, which lost rows might reverse.
                    burst = self._finding("burst", low, [*span], usual).but(is_made=True)
                    found.setdefault(span, {})[number] = burst.but(
                        direction="up", themes=[named], size=size
                    )
        for alike in found.values():
            main = self._themes.main_ones(sorted(alike, key=lambda number: -alike[number].size))
            yield alike[main[0]].but(themes=[alike[number].themes[0] for number in main])

    def _spans(self, series: tuple[Floats, ...], level: float) -> list[range]:
        rows, spans = self._counts.distinct[0].sum(2), list[range]()
        is_open = np.ones(rows.shape[1], bool)
        for hits in series:
            for _ in range(_BURSTS_A_THEME if hits.sum() >= 4 else 0):
                counts = np.stack([hits, np.maximum(rows - hits, 0)], 2) * is_open[:, None]
                if not (span := oddest_span(counts, level, 0, risen=0)) or not is_open[span].all():
                    break
                own = counts[None, :, span].sum(2)
                usual = expected_rows(own, counts[None].sum(2) - own)[0, 0]
                if own[0, :, 0].sum() < _BURST * usual:
                    break
                is_open[span] = False
                # Most of the rows are no burst, unless the theme rose and stayed.
                if 2 * own.sum() < rows.sum() or span.stop == len(is_open):
                    spans.append(span)
        return spans

    def _finding(self, kind: str, side: int, during: list[int], usual: list[int]) -> Finding:
        found = Finding.comparing(kind, self._sides, side, self._part(during), self._part(usual))
        return found.of_periods(self._group, self._period, self._named(during), self._named(usual))

    def _named(self, periods: list[int]) -> list[str]:
        return [self._names[at] for at in periods]

    def _part(self, periods: list[int]) -> Part:
        return self._tally.part([self._numbers[name] for name in self._named(periods)])

    def _sum(self, periods: list[int]) -> Counts:
        return self._counts.within(slice(None), periods)


def _told_once(changes: list[Finding]) -> list[Finding]:
    """One group's bad day also shows in the whole file, and the file's in each group."""
    dropped: set[int] = set()
    for whole in changes:
        alike = [
            part for part in changes if part.group and not whole.group and _are_alike(whole, part)
        ]
        is_of_one = len({tuple(part.group.values()) for part in alike}) == 1
        is_of_one &= sum(part.size for part in alike) >= _MOSTLY * whole.size
        dropped.update(map(id, [whole] if is_of_one else alike))
    kept = [change for change in changes if id(change) not in dropped]
    shifts = [change for change in kept if change.has_shifted]
    # A burst that a shift already names as its cause is no news.
    return [c for c in kept if c.has_shifted or not any(_has_as_cause(s, c) for s in shifts)]


def _are_alike(change: Finding, other: Finding) -> bool:
    if change.kind != other.kind or {*change.periods}.isdisjoint(other.periods):
        return False
    if change.has_shifted:
        return change.direction == other.direction
    return _has_as_cause(change, other)


def _has_as_cause(change: Finding, burst: Finding) -> bool:
    is_same_place = change.group == burst.group or not (change.group and burst.group)
    is_named = burst.themes[0].theme in [found.theme for found in change.themes]
    return is_same_place and is_named and not {*change.periods}.isdisjoint(burst.periods)
