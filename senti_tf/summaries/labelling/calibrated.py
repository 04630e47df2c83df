"""Puts a labelled sample to use: recalibrates the model on it, and then corrects a tally."""

import dataclasses
import functools
from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from senti_tf.errors import UserError
from senti_tf.summaries.answers import Answers
from senti_tf.summaries.estimates import Estimate, Estimator, Groups
from senti_tf.summaries.labelling.correction import Correction
from senti_tf.summaries.labelling.labelled_sample import LabelledSample
from senti_tf.summaries.labelling.randomness import doubts
from senti_tf.summaries.labelling.recalibration import Recalibration
from senti_tf.summaries.places import Places
from senti_tf.summaries.source import Source
from senti_tf.summaries.tally import Tally

_MOST_NOT_FOUND = 0.1  # as a share of the labelled rows


class Calibrated:
    def __init__(self, sample: LabelledSample, source: Source) -> None:
        self._sample = sample
        rows, answers = sample.rows, source.answers(toward_topics=sample.topics is not None)
        if sample.topics is not None:
            if not source.topics:
                raise UserError(
                    f"{sample.name}: its labels are toward topics. Pass those as --topic, or draw "
                    "a sample without."
                )
            rows = dataclasses.replace(rows, topics=sample.topics)
        self._topics = rows.topics
        answered = list(answers([rows], ()))
        self._used = np.array([line for part in answered for line in part.batch.lines], int)
        if not len(self._used):
            raise UserError(f"{sample.name}: none of its rows has been scored. Pass --model.")
        probabilities = np.concatenate([part.probabilities for part in answered])
        labels = sample.labels[self._used]
        self.recalibration = Recalibration.fit(probabilities, labels)
        self._residuals = np.eye(len(answers.classes))[labels] - self.recalibration(probabilities)

    def estimator(
        self, answers: Answers, topics: Sequence[str], tally: Tally, places: Places
    ) -> tuple[Estimator, list[str]]:
        """For a tally of `answers` toward `topics`, once it is complete. Also gives notes."""
        sample = self._sample
        rows = places.add(sample.rows.take(self._used))
        rows = dataclasses.replace(rows, lines=range(len(rows)))
        placed = [(np.empty(0, int),) * 3]
        for part in answers([rows], topics):
            lines = np.array(part.batch.lines, int)
            counts = np.ones(len(lines), bool)
            if sample.topics is not None:  # A label says nothing of the row's other topics.
                own = pc.utf8_lower(sample.topics.take(self._used[lines]))
                counts = np.asarray(pc.equal(pc.utf8_lower(part.batch.topics), own))
            placed.append((lines[counts], tally.cells_of(part.batch)[counts], part.labels[counts]))
        lines, cells, model_labels = map(np.concatenate, zip(*placed, strict=True))

        is_truth = not topics or self._topics is not None
        correction = Correction(self._residuals, lines, cells, is_truth)
        positions = sample.positions if self._topics is None or not topics else None
        reasons = list(doubts(tally.cells(places), answers.classes, cells, model_labels, positions))
        if sample.not_found > _MOST_NOT_FOUND * len(sample.labels):
            reasons.append("many are not in the file")
        notes = self._notes(is_truth, reasons)
        if reasons:
            return functools.partial(_cautious, correction, answers.estimator), notes
        return correction, notes

    def _notes(self, is_truth: bool, reasons: list[str]) -> list[str]:
        sample = self._sample
        notes = [
            f"The shares are corrected by {len(self._used):,} labelled row(s). A true share lies "
            "in its interval 19 times in 20."
        ]
        for count, cause in [
            (sample.unfilled, "with no label"),
            (sample.not_found, "not in the file"),
            (sample.repeats, "that it holds more than once"),
        ]:
            if count:
                notes.append(f"Left out of the sample: {count:,} row(s) {cause}.")
        if not is_truth:
            notes.append(
                "Those labels are of whole posts. For labels toward the topics, and narrower "
                "intervals, draw the sample with --topic."
            )
        if reasons:
            notes[0] = (
                f"The {len(self._used):,} labelled row(s) do not look like a random sample of the "
                f"input: {'; '.join(reasons)}. They correct the shares, but narrow no interval. "
                "Draw rows with `senti-tf sample`, and label them in its order."
            )
        return notes


def _cautious(correction: Correction, unlabelled: Estimator, groups: Groups) -> Estimate:
    corrected, wide = correction(groups), unlabelled(groups)
    low, high = np.minimum(corrected.low, wide.low), np.maximum(corrected.high, wide.high)
    return Estimate(corrected.share, low, high)
