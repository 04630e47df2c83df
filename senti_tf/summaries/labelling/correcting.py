"""Puts a labelled sample to use, unless it is broken."""

import dataclasses
from collections import Counter

import numpy as np
import pandas as pd

from senti_tf.errors import UserError
from senti_tf.summaries.answers.scoring import Scoring
from senti_tf.summaries.answers.table import Answers, Correction
from senti_tf.summaries.labelling import checks
from senti_tf.summaries.labelling.joining import NOT_FOUND, UNFILLED, LabelledSample
from senti_tf.summaries.statistics.recalibration import Recalibration

_MOST_NOT_FOUND = 0.1  # as a share of the labelled rows


def corrected(
    answers: Answers, sample: LabelledSample, scoring: Scoring, row_count: int
) -> Answers:
    """With recalibrated probabilities, and the residuals that correct each group's shares."""
    is_toward_topics = sample.rows["topic"].any()
    if is_toward_topics and not answers.are_mentions:
        raise UserError(
            f"{sample.name}: its labels are toward topics. Pass those as --topic, or draw a sample "
            "without."
        )
    counted = np.flatnonzero(answers["label"] >= 0)
    entries = pd.DataFrame({"entry": counted, "row": answers["row"][counted], "topic": ""})
    if is_toward_topics:  # A label says nothing of the row's other topics.
        entries["topic"] = answers.groups.iloc[counted, 0].str.casefold().to_numpy()
    # Labels of whole posts show how the model errs on whole posts.
    is_truth = is_toward_topics or not answers.are_mentions or bool(scoring.first.written_topics)
    pairs = sample.rows.reset_index().merge(entries, on=["row", "topic"])
    if is_truth:
        used, judged = pairs, answers.rows.take(pairs["entry"])
    else:
        whole = scoring.frame(
            np.isin(np.arange(row_count), sample.rows["row"]), toward_topics=False
        )
        used = sample.rows.reset_index().merge(
            whole[whole["label"] >= 0].drop(columns=["label", "topic"]), on="row"
        )
        judged = used
    if used.empty:
        raise UserError(
            f"{sample.name}: none of its labelled rows is among those that are counted."
        )

    columns, labels = [f"p_{name}" for name in answers.classes], used["label"].to_numpy()
    probabilities = judged[columns].to_numpy()
    if problem := _bias(answers, sample, pairs["entry"].to_numpy()) or checks.fault(
        labels, probabilities, answers.classes, used["line"].tolist()
    ):
        raise UserError(f"{sample.name}: {problem}")

    recalibration = Recalibration.fit(probabilities, labels)
    residuals = np.eye(len(columns))[labels] - recalibration(probabilities)
    adjusted = recalibration(answers.rows[columns].to_numpy()) * (answers["label"] >= 0)[:, None]
    labelled = np.full(len(answers.rows), -1, np.int32)
    labelled[pairs["entry"]] = pd.Index(used["index"]).get_indexer(pairs["index"])
    doubts = _doubts(answers, pairs["entry"].to_numpy()) if len(pairs) else []
    doubts += ["many are not in the file"] * (
        sample.left_out[NOT_FOUND] > _MOST_NOT_FOUND * len(used)
    )
    uncounted = Counter({"that the summary leaves out": len(sample.rows) - len(used)})
    answers = answers.assign(labelled=labelled, **dict(zip(columns, adjusted.T, strict=True)))
    correction = Correction(residuals, is_truth, doubts, sample.left_out + uncounted)
    return dataclasses.replace(answers, correction=correction)


def _bias(answers: Answers, sample: LabelledSample, entries: np.ndarray) -> str:
    """Rows that were picked, or left blank, for their class would shift every share."""
    labels = answers["label"]
    if not len(entries) or not (odd := checks.uneven_part(labels[entries], labels[labels >= 0])):
        return ""
    found = (
        f"the model calls {odd[1]:.0%} of its labelled rows {answers.classes[odd[0]]}, but "
        f"{odd[2]:.0%} of all rows"
    )
    if blanks := sample.left_out[UNFILLED]:
        return f"{found}, so its {blanks:,} blank(s) depend on the class. Label all, from the top."
    return f"{found}, so it is no random sample. Draw one with `senti-tf sample`."


def _doubts(answers: Answers, entries: np.ndarray) -> list[str]:
    is_counted, doubts = answers["label"] >= 0, []
    if odd := checks.uneven_part(answers.group[entries], answers.group[is_counted]):
        name = ", ".join(answers.groups.iloc[int(np.argmax(answers.group == odd[0]))])
        doubts.append(f'{odd[1]:.0%} of them are in "{name}", against {odd[2]:.0%} of all rows')
    return [*doubts, *checks.bunching((np.cumsum(is_counted)[entries] - 0.5) / is_counted.sum())]
