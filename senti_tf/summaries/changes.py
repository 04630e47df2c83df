"""The periods that differ from the others beyond chance, and the themes behind each."""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from senti_tf.evaluation.metrics import Counts
from senti_tf.summaries.differences import clearest_class
from senti_tf.summaries.estimates import Floats
from senti_tf.summaries.significance import p_value, surprise

# For shifts in sentiment, for bursts of common themes, and again for bursts of any other word.
# So a file in which nothing changes raises an alarm less than 5 times in 100.
LEVEL = 0.015
_BEHIND = 2.5  # the z-score from which a theme is named as a cause of a change
_MOST_CAUSES = 3
_MOSTLY = 0.75  # of a change in the whole file, from which it is put down to one group


class Cause(NamedTuple):
    topic: str
    rows: int  # that mention it, in the periods that changed
    expected: float  # at the rate of the other periods


@dataclasses.dataclass(frozen=True)
class Change:
    group: dict[str, str]  # by column; empty for the whole file
    periods: list[str]  # neighbours that changed alike
    rows: int
    label: str  # the class that the next two are shares of
    share: float
    usual_share: float  # in the periods that did not shift
    has_shifted: bool  # whether that difference is beyond chance; if not, a theme's burst is
    themes: list[Cause]
    z: float

    def to_dict(self) -> dict[str, Any]:
        fields = dataclasses.asdict(self) | {"themes": [cause._asdict() for cause in self.themes]}
        return {name: value for name, value in fields.items() if name != "z"}


class History(NamedTuple):
    """One group's counts over time, or the whole file's."""

    group: dict[str, str]
    periods: list[str]
    counts: Counts  # [periods, classes]
    shares: Floats  # [periods, classes], as the table has them: labels may have corrected them
    mentions: Counts  # [themes, periods, classes]
    sure_mentions: Counts  # those that the model has little doubt of


def find_changes(
    histories: list[History], classes: list[str], topics: list[str], searched: Floats
) -> list[Change]:
    """`searched` has, for each of `topics`, how many tests a test of it is counted as."""
    histories = [history for history in histories if len(history.periods) > 1]
    tests = sum(len(history.periods) for history in histories)
    found = [
        change
        for history in histories
        for change in _changes(history, classes, topics, searched, tests)
    ]
    found = [c for c in found if c.group or not any(_is_due_to(c, part) for part in found)]
    kept: list[Change] = []
    for change in sorted(found, key=lambda change: -change.z):
        if not any(_repeats(change, clearer) for clearer in kept):
            kept.append(change)
    return kept


def _repeats(change: Change, clearer: Change) -> bool:
    """One group's bad day also shows in the whole file, and the file's in each group."""
    same_scope = bool(change.group) == bool(clearer.group)
    if same_scope or not {*change.periods} <= {*clearer.periods}:
        return False
    known = {cause.topic for cause in clearer.themes}
    is_alike = change.label == clearer.label and _excess(change) * _excess(clearer) > 0
    return not known.isdisjoint(c.topic for c in change.themes) if change.themes else is_alike


def _is_due_to(whole: Change, part: Change) -> bool:
    """Whether a change in the whole file is little more than one group's."""
    if not _repeats(whole, part):
        return False
    own = {cause.topic: cause.rows - cause.expected for cause in part.themes}
    pairs = [(own.get(cause.topic, 0), cause.rows - cause.expected) for cause in whole.themes[:1]]
    if whole.has_shifted:
        pairs.append((_excess(part) * (part.label == whole.label), _excess(whole)))
    return all(in_part * in_whole >= _MOSTLY * in_whole**2 for in_part, in_whole in pairs)


def _excess(change: Change) -> float:
    """The rows of its class beyond the usual."""
    return change.rows * (change.share - change.usual_share)


def _changes(
    history: History, classes: list[str], topics: list[str], searched: Floats, tests: int
) -> Iterator[Change]:
    shifts = _shifts(history.counts, 2 * len(classes) * tests)
    sizes, is_usual = history.counts.sum(1), ~shifts.any(1)
    # Where labels have corrected the shares, a shift that they undo is none.
    shifts[shifts * (history.shares - np.average(history.shares, 0, sizes * is_usual)) <= 0] = 0
    labels = clearest_class(shifts, classes)
    kinds = _kinds_of_mention(history, classes)
    bursts = _theme_scores(kinds, sizes, np.eye(len(sizes), dtype=int))
    is_burst = p_value(bursts, len(kinds) * tests * searched[:, None]) < LEVEL

    def kind(period: int) -> tuple[int, ...] | None:
        """A class and a direction for a shift, or else the theme of a burst."""
        if shift := shifts[period, labels[period]]:
            return int(labels[period]), int(np.sign(shift))
        return (int(bursts[:, period].argmax()),) if is_burst[:, period].any() else None

    for key, run in itertools.groupby(range(len(history.periods)), kind):
        if key is None:
            continue
        span, has_shifted = list(run), len(key) == 2
        usual = classes.index("negative") if "negative" in classes else 0
        label = key[0] if has_shifted else usual
        inside = np.isin(np.arange(len(history.periods)), span)
        # Beside a far worse day, a bad one would look good.
        others = is_usual & ~inside if (is_usual & ~inside).any() else ~inside
        rows, other_rows = sizes[inside].sum(), max(sizes[others].sum(), 1)
        scores = _theme_scores(kinds, sizes, inside[:, None].astype(int))[:, 0]
        is_cause = is_burst[:, span].sum(1) > 0
        if has_shifted:
            hits = history.mentions[:, :, label]
            moved = surprise(hits @ inside, rows, hits @ (inside | others), rows + other_rows)
            is_cause |= moved * key[-1] >= _BEHIND
            scores = np.maximum(scores, moved * key[-1])
        mentions, class_rows = history.mentions.sum(2), history.shares[:, label] * sizes
        causes = [
            Cause(
                topics[theme],
                int(mentions[theme, inside].sum()),
                round(float(mentions[theme, others].sum() * rows / other_rows), 1),
            )
            for theme in np.argsort(-scores)
            if is_cause[theme]
        ]
        yield Change(
            history.group,
            [history.periods[period] for period in span],
            int(rows),
            classes[label],
            round(float(class_rows[inside].sum() / rows), 6),
            round(float(class_rows[others].sum() / other_rows), 6),
            has_shifted,
            causes[:_MOST_CAUSES],
            float(max(np.abs(shifts[span]).max(), scores[is_cause].max(initial=0))),
        )


def _shifts(counts: Counts, tests: int) -> Floats:
    """z-scores [periods, classes], which are 0 for the usual periods.

    The oddest period is set aside before the next is sought, or one bad day would make all the
    others look good.
    """
    shifts, usual = np.zeros(counts.shape), np.arange(len(counts))
    while len(usual) > 1:
        own = counts[usual]
        z = surprise(own, own.sum(1, keepdims=True), own.sum(0), own.sum())
        # Of two periods, either is as odd as the other, and the later one is the change.
        oddest = len(usual) - 1 - np.abs(z).max(1).round(6)[::-1].argmax()
        if p_value(np.abs(z[oddest]).max(), tests) >= LEVEL:
            break
        shifts[usual[oddest]], usual = z[oddest], np.delete(usual, oddest)
    return shifts


def _kinds_of_mention(history: History, classes: list[str]) -> list[Counts]:
    """Each [themes, periods]: all mentions, the negative ones, and the clearly negative ones."""
    kinds = [history.mentions.sum(2)]
    if "negative" in classes:
        negative = classes.index("negative")
        kinds += [history.mentions[:, :, negative], history.sure_mentions[:, :, negative]]
    return kinds


def _theme_scores(kinds: list[Counts], sizes: Counts, spans: NDArray[np.integer]) -> Floats:
    """[themes, spans], from 0/1 [periods, spans]: of the kind of mention that is most in excess."""
    scores = [surprise(h @ spans, sizes @ spans, h.sum(1)[:, None], sizes.sum()) for h in kinds]
    return np.max(scores, 0)
