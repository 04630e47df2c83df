"""Puts a labelled sample to use, unless it is broken."""

import dataclasses
from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd

from senti_tf.errors import UserError
from senti_tf.summaries.answers.scoring import Scoring
from senti_tf.summaries.answers.table import Answers, Correction
from senti_tf.summaries.labelling import checks
from senti_tf.summaries.labelling.joining import NOT_FOUND, UNFILLED, LabelledSample
from senti_tf.summaries.rows.texts import Texts
from senti_tf.summaries.statistics.recalibration import recalibration

_MOST_NOT_FOUND = 0.1  # as a share of the labelled rows


def corrected(answers: Answers, sample: LabelledSample, scoring: Scoring, texts: Texts) -> Answers:
    """With recalibrated probabilities, and the residuals that correct each group's shares."""
    is_toward_topics = sample.rows["topic"].any()
    if is_toward_topics and not answers.are_mentions:
        raise UserError(
            f"{sample.name}: its labels are toward topics. Pass those as --topic, or draw a sample "
            "without."
        )
    pairs = _in_answers(answers, sample, is_toward_topics)
    is_truth = is_toward_topics or not answers.are_mentions or bool(scoring.first.written_topics)
    if is_truth:
        judged = answers.rows.take(pairs["entry"]).set_index(pairs.index)
    else:  # Labels of whole posts show how the model errs on whole posts.
        is_sampled = np.isin(np.arange(texts.count), sample.rows["row"])
        whole = scoring.frame(texts, is_sampled, toward_topics=False).query("label >= 0")
        judged = sample.rows[["row"]].join(whole.set_index("row"), "row", how="inner")
    if judged.empty:
        raise UserError(f"{sample.name}: none of its labelled rows is among those that count.")

    columns, used = [f"p_{name}" for name in answers.classes], sample.rows.loc[judged.index]
    probabilities, labels = judged[columns].to_numpy(), used["label"].to_numpy()
    entries, lines = pairs["entry"].to_numpy(), used["line"].tolist()
    problem = _bias(answers, sample, entries)
    if problem := problem or checks.fault(labels, probabilities, answers.classes, lines):
        raise UserError(f"{sample.name}: {problem}")

    recalibrated = recalibration(probabilities, labels)
    residuals = np.eye(len(columns))[labels] - recalibrated(probabilities)
    adjusted = recalibrated(answers.rows[columns].to_numpy()) * answers.is_counted[:, None]
    labelled = np.full(len(answers.rows), -1, np.int32)
    labelled[entries] = used.index.get_indexer(pairs.index)
    answers = answers.assign(labelled=labelled, **dict(zip(columns, adjusted.T, strict=True)))
    unused = len(sample.rows) - len(used)
    left_out = sample.left_out + Counter({"that the summary leaves out": unused})
    correction = Correction(residuals, is_truth, list(_doubts(answers, sample, entries)), left_out)
    return dataclasses.replace(answers, correction=correction)


def _in_answers(answers: Answers, sample: LabelledSample, is_toward_topics: bool) -> pd.DataFrame:
    """The sample's rows, each with its `entry` in the answers, or one for each of its mentions."""
    counted = np.flatnonzero(answers.is_counted)
    entries = pd.DataFrame({"entry": counted, "row": answers["row"][counted], "topic": ""})
    if is_toward_topics:  # A label says nothing of the row's other topics.
        entries["topic"] = answers.groups.iloc[counted, 0].str.casefold().to_numpy()
    return sample.rows.reset_index().merge(entries, on=["row", "topic"]).set_index("index")


def _bias(answers: Answers, sample: LabelledSample, entries: np.ndarray) -> str:
    """Rows that were picked, or left blank, for their class would shift every share."""
    labels, blanks = answers["label"], sample.left_out[UNFILLED]
    passed_over = np.isin(answers["row"], sample.passed_over) & answers.is_counted
    for which, own in {"labelled": labels[entries], "blank": labels[passed_over]}.items():
        if len(own) and (odd := checks.uneven_part(own, labels[answers.is_counted])):
            found = (
                f"the model calls {odd[1]:.0%} of its {which} rows {answers.classes[odd[0]]}, but "
                f"{odd[2]:.0%} of all rows"
            )
            if blanks:
                remedy = "Label all, from the top."
                return f"{found}, so its {blanks:,} blank(s) depend on the class. {remedy}"
            return f"{found}, so it is no random sample. Draw one with `senti-tf sample`."
    return ""


def _doubts(answers: Answers, sample: LabelledSample, entries: np.ndarray) -> Iterator[str]:
    """Signs that the rows were not drawn at random, though their classes are as usual."""
    is_counted = answers.is_counted
    if sample.left_out[NOT_FOUND] > _MOST_NOT_FOUND * len(sample.rows):
        yield "many are not in the file"
    if not len(entries):
        return
    if odd := checks.uneven_part(answers.group[entries], answers.group[is_counted]):
        name = ", ".join(answers.groups.iloc[int(np.argmax(answers.group == odd[0]))])
        yield f'{odd[1]:.0%} of them are in "{name}", against {odd[2]:.0%} of all rows'
    if checks.are_bunched((np.cumsum(is_counted)[entries] - 0.5) / is_counted.sum()):
        yield "they are bunched in one part of the file"
