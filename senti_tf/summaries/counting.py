"""One pass over the file: answers each row, and tallies it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tqdm import tqdm

from senti_tf.errors import UserError
from senti_tf.summaries.answers import Answers
from senti_tf.summaries.breakdown import Breakdown
from senti_tf.summaries.estimates import ModelError, from_labels
from senti_tf.summaries.labelling.calibrated import Calibrated
from senti_tf.summaries.places import Places
from senti_tf.summaries.posts import Posts
from senti_tf.summaries.tally import Tally
from senti_tf.tables.results import added_names
from senti_tf.tables.table import Batch, Table


class Counted(NamedTuple):
    breakdown: Breakdown
    notes: list[str]
    withheld: int  # for their language


class Counting:
    def __init__(
        self, table: Table, row_count: int, places: Places, calibrated: Calibrated | None
    ) -> None:
        self._table, self._row_count = table, row_count
        self._places, self._calibrated = places, calibrated
        self._no_text = 0

    def run(
        self, answers: Answers, topics: Sequence[str], by_topic: bool, keep_posts: bool
    ) -> Counted:
        places, calibrated = self._places, self._calibrated
        adjust = calibrated.recalibration if calibrated else None
        tally = Tally(len(answers.classes), by_topic, adjust)
        posts = Posts(answers.classes)
        for answered in answers(self._batches(), topics):
            cells = tally.add(answered)
            if keep_posts:
                posts.add(answered, cells)
        if self._no_text == self._row_count:
            table = self._table
            raise UserError(f'{table.name}: column "{table.text_column}" has no text. Add some.')
        if tally.withheld and not topics and self._no_text + tally.withheld == self._row_count:
            raise UserError(
                f"{self._table.name}: all {tally.withheld:,} text(s) are in a language that the "
                "model has not learnt. Fine-tune it on that language, or pass --any_language."
            )

        estimator, interval_notes = answers.estimator, _interval_notes(answers)
        if calibrated:
            estimator, interval_notes = calibrated.estimator(answers, topics, tally, places)
        by = self._by(by_topic)
        breakdown = Breakdown(by, answers.classes, tally.cells(places), estimator, posts)
        unanswered = 0 if topics else self._row_count - self._no_text - breakdown.cells.counts.sum()
        notes = [f"{self._row_count - self._no_text - unanswered:,} rows {answers.origin}."]
        notes += [*interval_notes, *self._notes(tally, unanswered, bool(topics))]
        return Counted(breakdown, notes, tally.withheld)

    def nothing(self, classes: list[str]) -> Breakdown:
        """What a run toward no topics at all would give."""
        cells = Tally(len(classes), True, None).cells(self._places)
        return Breakdown(self._by(True), classes, cells, from_labels, Posts(classes))

    def _by(self, by_topic: bool) -> list[str]:
        columns = self._places.columns
        return [*added_names(["topic"] if by_topic else [], columns), *columns]

    def _batches(self) -> Iterator[Batch]:
        self._no_text = 0
        bar = tqdm(total=self._row_count, unit=" rows", unit_scale=True, disable=None, leave=False)
        with bar:
            for batch in self._table:
                self._no_text += batch.texts.null_count
                yield self._places.add(batch)
                bar.update(len(batch))

    def _notes(self, tally: Tally, unanswered: int, toward_topics: bool) -> Iterator[str]:
        yield from self._places.timeline.notes()
        if merged := self._places.merged:
            yield 'Case and spacing are ignored: "{:.40}" counts as "{:.40}".'.format(*merged)
        if self._no_text:
            yield f"Left out {self._no_text:,} row(s): no text."
        if tally.withheld:
            counted = "mention(s)" if toward_topics else "row(s)"
            yield f"Left out {tally.withheld:,} {counted}: in another language."
        if unanswered > tally.withheld:
            yield f"Left out {unanswered - tally.withheld:,} row(s): no label."
        if tally.little_known:
            yield f"The model knows under half the words of {tally.little_known:,} counted row(s)."
        if tally.truncated:
            yield f"{tally.truncated:,} counted row(s) were too long to read whole."


def _interval_notes(answers: Answers) -> list[str]:
    if not isinstance(error := answers.estimator, ModelError):
        return ["The labels are taken as true, so the 95% intervals allow only for chance."]
    allowance = (
        "The intervals allow for the model's own error, and hold a true share about 9 times in 10."
        if error.sources
        else "This model's own error has not been measured, so the intervals allow for a large one."
    )
    return [f"{allowance} To narrow them, label some rows: see senti-tf sample."]
