"""Finds a file's themes among its kept posts, and then counts them over all its rows."""

from typing import NamedTuple

from senti_tf.summaries.breakdown import Breakdown
from senti_tf.summaries.counting import Counting
from senti_tf.summaries.source import Source
from senti_tf.summaries.themes.finding import find_themes


class CountedThemes(NamedTuple):
    breakdown: Breakdown  # as `--topic` would give it
    common: list[str]  # The others were picked for standing out in a group or a period.
    searched: dict[str, float]  # by topic, as `Themes.tests`
    note: str


def count_themes(rows: Breakdown, period: str, source: Source, counting: Counting) -> CountedThemes:
    common, searched = find_themes(rows, period, source.model)
    if not searched:
        note = "Found no themes: no English noun is in several texts that the model can read."
        return CountedThemes(counting.nothing(rows.classes), [], {}, note)
    breakdown, *_ = counting.run(source.answers(True), list(searched), True, keep_posts=True)
    note = "A theme counts the rows that mention it, so a row can count toward several."
    return CountedThemes(breakdown, common, searched, note)
