"""What a reader must know about which rows were counted, and how sure the intervals are."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from senti_tf.summaries.answers.model_error import Margin
from senti_tf.summaries.answers.scoring import NO_MENTION, Scoring
from senti_tf.summaries.answers.table import Answers, Correction
from senti_tf.summaries.rows.reading import Rows
from senti_tf.summaries.shares import Tallies
from senti_tf.summaries.wording import group_name, listed

_NOTABLE = 0.05  # as a share of the rows
_GROUPS_NAMED = 3


def left_out(rows: Rows, scoring: Scoring, answers: Answers) -> Counter[str]:
    """By reason. With those that are counted, they are all the rows that were read."""
    reasons = answers.rows["reason"]
    if answers.are_mentions:
        reasons = reasons[~answers.rows["row"].duplicated()]
    return rows.not_picked + scoring.without_mention + Counter(reasons.value_counts().to_dict())


def list_notes(rows: Rows, scoring: Scoring, tallies: Tallies, is_grouped: bool) -> Iterator[str]:
    answers, lost = tallies.answers, left_out(rows, scoring, tallies.answers)
    described = dict.fromkeys(origin.description for origin in scoring.origins.values())
    counted = rows.texts.count - lost.total() + lost.pop(NO_MENTION, 0)
    yield f"{counted:,} rows {', or '.join(described)}."
    if answers.are_labels:
        yield "The labels are taken as true, so the 95% intervals allow only for chance."
    elif answers.correction:
        yield from _correction(answers.correction, is_grouped)
    else:
        remedy = "To narrow them, label some rows: see senti-tf sample."
        yield f"{_model_error(answers, scoring, is_grouped)} {remedy}"
    if "split" in answers.rows and not (answers.are_labels or answers.correction):
        yield "The 95% interval of a change allows for chance, but not for the model's own error."
    if len({origin.error for origin in scoring.origins.values()}) > 1:
        yield "Two models' answers can differ by themselves. Pass --model to score the files alike."
    yield from rows.notes
    yield from (f"Left out {count:,} row(s): {reason}." for reason, count in lost.items())
    for reason, count in scoring.files.skipped().items():
        yield f"Skipped {count:,} record(s): {reason}."
    yield from _about_counted_rows(tallies, scoring.first.topics)


def _about_counted_rows(tallies: Tallies, topics: list[str]) -> Iterator[str]:
    answers, is_counted = tallies.answers, tallies.answers.is_counted
    if not (gone := answers.groups[tallies().of_row < 0]).empty:
        largest = gone.astype(str).value_counts().index[:_GROUPS_NAMED]
        names = listed(f'"{group_name(key)}"' for key in largest)
        yield f"A group that lost every row is not listed, such as {names}."
    if "weight" in answers.rows:
        copies = round((is_counted - answers["weight"]).sum(dtype=float))
        if copies > _NOTABLE * is_counted.sum():
            yield f"{copies:,} row(s) are copies. They count in the shares, and once in the tests."
    if little_known := answers["little_known"].sum():
        yield f"The model knows under half the words of {little_known:,} counted row(s)."
    if truncated := answers["truncated"].sum():
        yield f"{truncated:,} counted row(s) were too long to read whole."
    if topics:
        mentions = answers.groups.iloc[:, 0][is_counted].value_counts()
        found = ", ".join(f'{mentions.get(topic, 0):,} for "{topic}"' for topic in topics)
        yield f"Only rows that mention a topic count toward it: {found}."


def _correction(correction: Correction, is_grouped: bool) -> Iterator[str]:
    """Claims no more than `pipelines.shares` measured."""
    labelled = f"{len(correction.residuals):,} labelled row(s)"
    if correction.doubts:
        yield (
            f"The {labelled} do not look like a random sample of the input: "
            f"{'; '.join(correction.doubts)}. They correct the shares, but narrow no interval. "
            "Draw rows with `senti-tf sample`, and label them in its order."
        )
    elif correction.is_truth:
        groups = ", and a small group's about 17 times" if is_grouped else ""
        yield (
            f"The shares are corrected by {labelled}. A file's interval holds its true share 18 or "
            f"19 times in 20{groups}."
        )
    else:
        yield f"The shares are corrected by {labelled}. How well such intervals hold is not known."
    for reason, count in correction.left_out.items():
        yield f"Left out of the sample: {count:,} row(s) {reason}."
    if not correction.is_truth:
        yield (
            "Those labels are of whole posts. For labels toward the topics, and narrower "
            "intervals, draw the sample with --topic."
        )


def _model_error(answers: Answers, scoring: Scoring, is_grouped: bool) -> str:
    known = {np.float32(m.margin): m for origin in scoring.origins.values() for m in origin.error}
    shares = answers.rows["margin"][answers.is_counted].value_counts(normalize=True)
    margins = [known.get(np.float32(value), Margin()) for value in shares.index[shares >= _NOTABLE]]
    if not margins or not all(margin.sources for margin in margins):
        return (
            "This model's own error has not been measured on such text, so the intervals allow for "
            "a large one."
        )

    def times(coverage: float) -> str:
        return f"about {min(9, int(10 * coverage + 0.2))} times in 10"  # rounded down, nearly

    words = "The intervals allow for the model's own error."
    if coverage := min(margin.coverage for margin in margins):
        words += f" A file's holds its true share {times(coverage)}."
    if is_grouped and (coverage := min(margin.group_coverage for margin in margins)):
        words += f" A group's does so {times(coverage)}; periods and themes were not measured."
    return words
