"""The themes that are behind a difference."""

import numpy as np

from senti_tf.summaries.answers.table import Sides
from senti_tf.summaries.findings import Cause, Finding
from senti_tf.summaries.statistics.g_test import LEVEL, Floats, p_value, stratified_g_test
from senti_tf.summaries.themes.theme import Counts, Themes

_REAL_PART, _LEAST_ROWS = 0.1, 5


def with_causes(
    finding: Finding, themes: Themes, sides: Sides, own: Counts, usual: Counts
) -> Finding:
    """A cause is mentioned more than usual within the groups, its posts lean the way that the
    finding does, and they make up a real part of the difference."""
    risen = {"worse": sides.low, "better": sides.high, "up": sides.names.index(finding.label)}
    if (side := risen.get(finding.direction)) is None:
        return finding
    mentions, hits = own.rows.sum((1, 2)), own.rows[..., side].sum(1)
    expected = expected_rows(own.rows, usual.rows)[:, side]
    excess = hits - expected
    z = rise_in(own.distinct.sum(2), usual.distinct.sum(2), own.distinct[0], usual.distinct[0])
    is_cause = p_value(z, np.array([1, *map(themes.tests, themes.all)])) < LEVEL
    is_cause &= hits > mentions * max(0.5, hits[0] / mentions[0])
    is_cause &= (excess >= _REAL_PART * excess[0]) & (excess[0] > 0) & (hits >= _LEAST_ROWS)
    # A theme that merely rose with all the complaints explains nothing.
    is_cause &= hits * expected[0] > hits[0] * expected
    found = themes.main_ones([at - 1 for at in np.argsort(-excess) if is_cause[at]])
    causes = [cause(themes, theme, sides, side, own, usual) for theme in found]
    return finding.but(themes=[found for found in causes if found.rows > found.expected])


def cause(themes: Themes, theme: int, sides: Sides, side: int, own: Counts, usual: Counts) -> Cause:
    counts, named = own.rows[1 + theme].sum(0), themes.all[theme]
    expected = round(float(expected_rows(own.rows, usual.rows)[1 + theme].sum()), 1)
    share = counts[side] / counts.sum()
    return Cause(named.topic, int(counts.sum()), expected, named.name, share, sides.names[side])


def expected_rows(own: Floats, usual: Floats) -> Floats:
    """[1 + themes, sides], at each stratum's usual rates. A new stratum is as usual as can be."""
    rows, usual_rows = own[0].sum(1, keepdims=True), usual[0].sum(1, keepdims=True)
    return np.where(usual_rows > 0, usual * rows / np.maximum(usual_rows, 1e-9), own).sum(1)


def rise_in(hits: Floats, usual_hits: Floats, rows: Floats, usual_rows: Floats) -> Floats:
    """A z-score for each row of `hits` [themes, strata], among `rows` [strata, sides]."""
    rows, all_rows = rows.sum(1, keepdims=True), (rows + usual_rows).sum(1, keepdims=True)
    return stratified_g_test(hits.T, rows, (hits + usual_hits).T, all_rows)
