"""Before and after: the change in each share, and the themes that rose, fell, appeared and went."""

from collections.abc import Iterator

import numpy as np

from senti_tf.summaries.answers.table import FEW_ROWS, Sides
from senti_tf.summaries.causes import expected_rows, rise_in, with_causes
from senti_tf.summaries.comparisons import Differences
from senti_tf.summaries.findings import Finding
from senti_tf.summaries.shares import Figures, Tallies, Tally, by_class
from senti_tf.summaries.statistics import intervals
from senti_tf.summaries.statistics.g_test import LEVEL, contrast, p_value
from senti_tf.summaries.themes.theme import Counts, Themes, kinds

_WITHIN_GROUPS = 2  # the z-score that the whole file's change must keep there
_MOVED, _APPEARED = 1.25, 10  # times as common
_LARGE = 0.05  # A theme in over a tenth of this share of the posts was there before.


def share_changes(tally: Tally, by_side: bool = False) -> intervals.Estimate:
    """After less before, on the `after` groups of a tally that ends with the split. Else NaN."""
    answers, (share, low, high) = tally.answers, tally.estimate
    # Kish's effective size: a text with many copies is one chance event with a large weight.
    weights = answers["weight"]
    rows = tally.rows**2 / tally.sum(np.divide(1, weights, out=0 * weights, where=weights > 0))
    doubts = np.array([share - low, high - share]) * (answers.correction is not None)
    if by_side:
        share, doubts = answers.sides.sum(share), answers.sides.sum(doubts)
    chance = intervals.wilson(share * rows[:, None])
    down, up = np.hypot(doubts, [share - chance.low, chance.high - share])
    after = intervals.Estimate(share, share - down, share + up)
    found = intervals.difference(intervals.Estimate(*map(tally.rest, after)), after)
    is_shown = Differences.of(tally).is_made & (tally.rest(tally.rows) > 0)
    is_shown &= np.array([key[-1] == "after" for key in tally.keys], bool)
    return intervals.Estimate(*np.where(is_shown[:, None], found, np.nan))


def change_figures(tally: Tally) -> Figures:
    parts = "change", "change_low", "change_high"
    return by_class(parts, tally.answers.classes, share_changes(tally))


def split_findings(tallies: Tallies, themes: Themes) -> Iterator[Finding]:
    """For the whole file, and for each of its largest groups that has enough rows on both sides."""
    answers, sides = tallies.answers, tallies.answers.sides
    if "split" not in answers.rows:
        return
    counts = themes.counts(answers, answers.rows["split"].cat.codes.to_numpy(), answers.stratum)
    tests = {by_group: tallies(split=True, groups=by_group) for by_group in (False, True)}
    tested = {k: (Differences.of(t), share_changes(t, by_side=True)) for k, t in tests.items()}
    for group, strata, level in answers.scopes(LEVEL):
        tally, (found, change) = tests[bool(group)], tested[bool(group)]
        pair = [n for n, key in enumerate(tally.keys) if key[:-1] == tuple(group.values())]
        if len(pair) < 2 or (group and tally.rows[pair].min() < FEW_ROWS):
            continue
        (before, after), side = pair, found.side[pair[1]]
        finding = Finding.comparing("split", sides, side, tally.part([after]), tally.part([before]))
        finding = finding.but(group=tally.named(after), usual_group=tally.named(before))
        if not finding.is_made:
            yield finding
            continue
        own, usual = counts.within(strata, [1]), counts.within(strata, [0])
        low, high = (end[after, side].item() for end in change[1:])
        finding = finding.but(interval=(low, high))
        if low * high <= 0 or not found.differs[after]:
            yield finding.but(direction="", remark="slight" if low * high > 0 else "", size=0)
        elif contrast(own.distinct[0], usual.distinct[0])[side] * np.sign(low) < _WITHIN_GROUPS:
            yield finding.but(direction="", remark="mix")
        else:
            yield with_causes(finding, themes, sides, own, usual)
        yield from _theme_moves(finding, themes, sides, own, usual, level)


def _theme_moves(
    split: Finding, themes: Themes, sides: Sides, after: Counts, before: Counts, level: float
) -> Iterator[Finding]:
    """Of complaints about a theme, not of its mentions: "no more crashes" is no rise in crashes."""
    excess = after.rows.sum(1) - expected_rows(after.rows, before.rows)
    for at, theme in enumerate(themes.all, 1):
        if (side := kinds(sides).get(theme.kind)) is None:
            continue
        hits, usual_hits = after.distinct[[at], :, side], before.distinct[[at], :, side]
        (z,) = rise_in(hits, usual_hits, after.distinct[0], before.distinct[0])
        share, usual = (c.rows[at, :, side].sum() / c.rows[0].sum() for c in (after, before))
        more, less = (share, usual) if z > 0 else (usual, share)
        if p_value(abs(z), 2 * themes.tests(theme)) < level and more >= _MOVED * less:
            was_rare = _APPEARED * less <= min(more, _LARGE)
            up, down = ("appeared", "went") if was_rare else ("rose", "fell")
            move = split.but(kind="theme_move", theme=theme.name, direction=up if z > 0 else down)
            move = move.but(label=sides.names[side], interval=None, size=abs(excess[at, side]))
            yield move.but(share=share, usual_share=usual)
