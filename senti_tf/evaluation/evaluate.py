"""Checks a model against gold labels."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from senti_tf.datasets.labelled import Example, LabelledSource, open_labelled, require_classes
from senti_tf.errors import UserError
from senti_tf.evaluation.advice import Background
from senti_tf.evaluation.grading import allowed_classes, restrict
from senti_tf.evaluation.mistakes import Mistakes
from senti_tf.evaluation.scorecard import Scorecard
from senti_tf.inference.batch_scoring import settle_topics
from senti_tf.inference.model_argument import as_predictor, model_name
from senti_tf.reports.pages import check_report_path
from senti_tf.tables.in_memory import as_source
from senti_tf.tables.options import ReadOptions

if TYPE_CHECKING:
    from senti_tf.inference.predictor import Predictor

_ROWS_A_CALL = 16_384


def evaluate(
    data: Any,
    model: str | Path | Predictor = "default",
    *,
    labels: Any = None,
    topics: Any = None,
    any_language: bool = False,
    report: str | Path | None = None,
    **read_options: Any,
) -> Scorecard:
    """Scores `model` on labelled data. Data with two classes is scored between those two.

    data: a file, "tfds:NAME/SPLIT", a DataFrame, a dict of columns, or a sequence of texts.
    labels: the texts' gold labels or, for the others, what theirs mean: {0: "negative", ...},
        "stars" or "nps".
    topics: one for each of the texts.
    any_language: also scores the rows in a language that the model has not learnt.
    report: an HTML file to write.
    read_options: text_column, label_column, topic_column and encoding.
    """
    check_report_path(report)
    if isinstance(labels, str | Mapping):
        read_options["labels"], labels = labels, None
    if topics is not None:
        read_options["topic_column"] = "topic"
    source = open_labelled(as_source(data, label=labels, topic=topics), ReadOptions(**read_options))
    predictor = as_predictor(model, any_language)
    require_classes(source, predictor.classes)
    settle_topics(source.table, predictor)
    scorecard = _score(source, predictor)
    if report:
        from senti_tf.evaluation.report import write_evaluation_report

        write_evaluation_report(scorecard, predictor, report)
    return scorecard


def _score(source: LabelledSource, model: Predictor) -> Scorecard:
    classes = allowed_classes(model.classes, source.counts)
    index = {name: i for i, name in enumerate(classes)}
    with_topics = source.has_topics and source.table.topic_column is not None
    golds, votes = [], []
    members: dict[str, list[NDArray[np.intp]]] = {}
    mistakes = Mistakes(classes)
    for examples in _batches(source):
        texts, topics, _, _ = zip(*examples, strict=True)
        by_member = model.predict_members(texts, topics if with_topics else None, with_vote=True)
        vote = by_member.pop("vote")
        answered = np.flatnonzero(~np.isnan(vote[:, 0]))
        if not len(answered):
            continue
        examples = [examples[row] for row in answered]
        gold = np.array([index[example.label] for example in examples])
        probabilities = restrict(vote[answered], model.classes, classes)
        golds.append(gold)
        votes.append(probabilities)
        if len(model.members) > 1:
            for name, own in by_member.items():
                labels = restrict(own[answered], model.classes, classes).argmax(1)
                members.setdefault(name, []).append(labels)
        mistakes.add(examples, gold, probabilities)
    if not golds:
        raise UserError(
            f"{source.name}: every text is in a language that the model has not learnt. Fine-tune "
            "it on that language, or pass --any_language."
        )
    withheld = len(source) - sum(map(len, golds))
    return Scorecard(
        source.name,
        classes,
        np.concatenate(golds),
        np.concatenate(votes),
        {name: np.concatenate(parts) for name, parts in members.items()},
        *mistakes.shown(source.table.spreadsheet_rows),
        list(_notes(source, model, classes, with_topics, withheld)),
        Background.of(model),
        withheld,
    )


def _batches(source: LabelledSource) -> Iterator[list[Example]]:
    examples = iter(source)
    with tqdm(total=len(source), unit=" rows", unit_scale=True, disable=None, leave=False) as bar:
        while batch := list(itertools.islice(examples, _ROWS_A_CALL)):
            yield batch
            bar.update(len(batch))


def _notes(
    source: LabelledSource, model: Predictor, classes: list[str], with_topics: bool, withheld: int
) -> Iterator[str]:
    toward = ", each toward its topic," if with_topics else ""
    yield f"{len(source) - withheld:,} rows{toward} scored by the model {model_name(model)}."
    yield f'The gold labels come from the column "{source.table.label_column}".'
    if len(classes) < len(model.classes):
        yield "The gold labels are {} and {}, so the model chose between those two.".format(
            *classes
        )
    if absent := [name for name in classes if name not in source.counts]:
        yield f"No gold label is {' or '.join(absent)}; recall is the mean over the other classes."
    for reason, count in (source.table.skipped + source.dropped).items():
        yield f"Left out {count:,} row(s): {reason}."
    if withheld:
        yield f"Left out {withheld:,} row(s): in another language. --any_language would score them."
