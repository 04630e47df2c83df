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
    usual_share: float  # in the other periods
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
    mentions: Counts  # [themes, periods, classes]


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
    is_alike = (change.share > change.usual_share) == (clearer.share > clearer.usual_share)
    return not known.isdisjoint(c.topic for c in change.themes) if change.themes else is_alike


def _changes(
    history: History, classes: list[str], topics: list[str], searched: Floats, tests: int
) -> Iterator[Change]:
    shifts = _shifts(history.counts, 2 * len(classes) * tests)
    bursts = _theme_scores(history, classes, np.eye(len(history.periods), dtype=int))
    is_burst = p_value(bursts, 2 * tests * searched[:, None]) < LEVEL
    labels = clearest_class(shifts, classes)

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
        own, rest = history.counts[inside].sum(0), history.counts[~inside].sum(0)
        scores = _theme_scores(history, classes, inside[:, None].astype(int))[:, 0]
        is_cause = is_burst[:, span].sum(1) > 0
        if has_shifted:
            hits = history.mentions[:, :, label]
            moved = surprise(hits[:, span].sum(1), own.sum(), hits.sum(1), own.sum() + rest.sum())
            is_cause |= moved * key[-1] >= _BEHIND
            scores = np.maximum(scores, moved * key[-1])
        mentions = history.mentions.sum(2)
        causes = [
            Cause(
                topics[theme],
                int(mentions[theme, inside].sum()),
                round(float(mentions[theme, ~inside].sum() * own.sum() / max(rest.sum(), 1)), 1),
            )
            for theme in np.argsort(-scores)
            if is_cause[theme]
        ]
        yield Change(
            history.group,
            [history.periods[period] for period in span],
            int(own.sum()),
            classes[label],
            round(float(own[label] / own.sum()), 6),
            round(float(rest[label] / max(rest.sum(), 1)), 6),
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


def _theme_scores(history: History, classes: list[str], spans: NDArray[np.integer]) -> Floats:
    """[themes, spans], from 0/1 [periods, spans]: of mentions or, if higher, of negative ones."""
    rows = history.counts.sum(1)
    kinds = [history.mentions.sum(2)]
    if "negative" in classes:
        kinds.append(history.mentions[:, :, classes.index("negative")])
    scores = [surprise(h @ spans, rows @ spans, h.sum(1)[:, None], rows.sum()) for h in kinds]
    return np.max(scores, 0)
