"""Finds where a series of counts changes, by circular binary segmentation (Olshen et al. 2004).

Counts are [strata, periods, classes], and every test is made within the strata.
"""

import functools
import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import special

from senti_tf.summaries.statistics.g_test import Floats, contrast, p_value

_SPAN_LENGTHS = 24  # Longer series try only some lengths at every place.
_DISTINCT = 2  # the z-score under which two neighbouring stretches are one

Periods = list[int]


class Turn(NamedTuple):
    """A move from one level to another. With periods `after` it, a spell that came and went."""

    before: Periods
    during: Periods
    after: Periods
    z: Floats  # [classes]


def oddest_span(counts: Floats, level: float, least: float, risen: int | None = None) -> range:
    """The run of periods that differs most from the rest, or none if chance explains it.

    With `risen`, only a rise in that class counts.
    """
    if counts.shape[1] < 2:
        return range(0)
    starts, stops, tests = _spans(counts.shape[1])
    sums = np.cumsum(np.pad(counts, [(0, 0), (1, 0), (0, 0)]), 1)
    inside = sums[:, stops] - sums[:, starts]
    z = contrast(inside, sums[:, -1:] - inside, least)
    z, sides = (np.abs(z).max(1), 2 * z.shape[1]) if risen is None else (z[:, risen], 1)
    log_p = special.log_ndtr(-z) + np.log(tests * sides)
    best = log_p.argmin()
    return range(starts[best], stops[best]) if log_p[best] < np.log(level) else range(0)


@functools.lru_cache(64)
def _spans(periods: int) -> tuple[np.ndarray, np.ndarray, Floats]:
    """Their starts and stops, and Bonferroni's factors, which go easiest on short spans."""
    lengths = {*np.geomspace(1, periods // 2, _SPAN_LENGTHS).round().astype(int)}
    spans = {(start, start + n) for n in lengths for start in range(periods - n + 1)}
    spans |= {span for cut in range(1, periods) for span in [(0, cut), (cut, periods)]}
    starts, stops = np.array(sorted(spans)).T
    return starts, stops, (stops - starts) * (1 / (stops - starts)).sum()


def segments(counts: Floats, level: float, least: float, first: int = 0) -> list[Periods]:
    """The stretches within which nothing changes, in order."""
    if not (span := oddest_span(counts, level, least)):
        return [list(range(first, first + counts.shape[1]))]
    cuts = itertools.pairwise(sorted({0, span.start, span.stop, counts.shape[1]}))
    return [part for a, b in cuts for part in segments(counts[:, a:b], level, least, first + a)]


def turns(counts: Floats, level: float, least: float) -> list[Turn]:
    """The short spells, and then the lasting moves. Several steps the same way are one move."""
    stretches, spells = segments(counts, level, least), list[Turn]()
    while True:
        stretches = _joined(counts, stretches)
        if not (peaks := dict(_peaks(counts, stretches))):
            break
        # The dip between two bad days is a peak too, but it is the bad days that are unusual.
        spell = peaks[at := max(peaks, key=lambda i: _oddness(counts, peaks[i].during))]
        del stretches[at]
        for inner in [other for other in spells if _is_part_of(other, spell)]:
            spells = [other for other in spells if other is not inner]
            spell = spell._replace(during=sorted(spell.during + inner.during))
        spells.append(spell)

    def is_clear(turn: Turn) -> bool:
        z = _step(counts, turn.before + turn.after, turn.during, least)
        return bool(p_value(np.abs(z).max(), 2 * counts[0].size) < level)

    return list(filter(is_clear, [*spells, *_moves(counts, stretches)]))


def _step(counts: Floats, start: Periods, end: Periods, least: float = 0) -> Floats:
    return contrast(counts[:, end].sum(1), counts[:, start].sum(1), least)


def _joined(counts: Floats, stretches: list[Periods]) -> list[Periods]:
    steps = [np.abs(_step(counts, *pair)).max() for pair in itertools.pairwise(stretches)]
    if min(steps, default=_DISTINCT) >= _DISTINCT:
        return stretches
    at = int(np.argmin(steps))
    stretches[at : at + 2] = [stretches[at] + stretches[at + 1]]
    return _joined(counts, stretches)


def _peaks(counts: Floats, stretches: list[Periods]) -> Iterator[tuple[int, Turn]]:
    """The short stretches that differ from both their neighbours in the same way."""
    for at in range(1, len(stretches) - 1):
        before, during, after = stretches[at - 1 : at + 2]
        there, back = _step(counts, before, during), _step(counts, after, during)
        if there @ back > 0 and 2 * len(during) <= len(before) + len(after):
            weaker = np.sign(there) * np.minimum(np.abs(there), np.abs(back))
            yield at, Turn(before, during, after, weaker * (there * back > 0))


def _oddness(counts: Floats, periods: Periods) -> float:
    """How far their shares lie from those of a typical period."""
    totals = counts.sum(0)
    typical = np.median(totals / totals.sum(1, keepdims=True), 0)
    return float(np.abs(totals[periods].sum(0) / totals[periods].sum() - typical).sum())


def _is_part_of(inner: Turn, spell: Turn) -> bool:
    touches = inner.during[0] <= spell.during[-1] + 1 and spell.during[0] <= inner.during[-1] + 1
    return touches and bool(inner.z @ spell.z > 0)


def _moves(counts: Floats, stretches: list[Periods]) -> Iterator[Turn]:
    steps = [_step(counts, *pair) for pair in itertools.pairwise(stretches)]
    corners = [at for at in range(1, len(steps)) if steps[at - 1] @ steps[at] <= 0]
    for start, end in itertools.pairwise([0, *corners, len(steps)] if steps else []):
        before, during = stretches[start], stretches[end]
        yield Turn(before, during, [], _step(counts, before, during))
