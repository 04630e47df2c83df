"""ExampleGen: checks every source, and writes each split as sharded TFRecords.

Outputs `Split-<name>/`, `task.json` (classes, topics) and `report.json` (what was dropped).
Rows that are to be cross-validated have no val split, but `folds.json`: each repeat key's fold.
"""

import collections
import itertools
import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from senti_tf.datasets import labelled, records, sampling
from senti_tf.errors import UserError
from senti_tf.inference.batch_scoring import settle_training_topics
from senti_tf.stages.runner import Job
from senti_tf.tables.options import ReadOptions
from senti_tf.text import emoticons
from senti_tf.text.sameness import repeat_key

CONFIG_GROUPS = ("seed", "examples")
_FOLDS = 3
_MOST_ROWS_TO_CROSS_VALIDATE = 2_000
_log = logging.getLogger(__name__)


def _one_hot(
    examples: Iterable[labelled.Example], classes: Sequence[str]
) -> Iterator[records.TextRow]:
    targets = {name: [float(name == other) for other in classes] for name in classes}
    return (records.TextRow(row.text, row.topic, targets[row.label]) for row in examples)


def _distant_examples(
    job: Job, options: ReadOptions, classes: Sequence[str]
) -> list[labelled.Example]:
    source = job.options["distant"]
    options = labelled.options_for_side_file(source, options)
    if options.labels or labelled.has_labels(source, options):
        try:
            rows = labelled.open_labelled(source, options)
            labelled.require_classes(rows, classes)
        except UserError as error:
            raise UserError(str(error).replace("--labels", "--distant_labels")) from None
        labelled_texts: Iterable[tuple[str, str]] = ((row.label, row.text) for row in rows)
        class_count = len(rows.counts)
    elif {"negative", "positive"} <= set(classes):
        texts = labelled.read_texts(source, options)
        labelled_texts = ((label, text) for text in texts if (label := emoticons.label(text)))
        class_count = 2
    else:
        raise UserError(
            f"{source} has no labels, and emoticons give only negative and positive, which are not "
            f"among the classes ({', '.join(classes)}). Label the file, or leave --distant out."
        )
    per_class = job.config.distant_size // class_count
    sample = sampling.balanced_sample(labelled_texts, per_class, job.config.seed)
    if len({label for label, _ in sample}) < 2:
        raise UserError(
            f"{source} gives distant labels of fewer than two classes. It needs labels, or both "
            "happy and sad emoticons."
        )
    return [labelled.Example(emoticons.remove(text), "", label, 0) for label, text in sample]


def _write_folds(job: Job, rows: Iterable[labelled.Example]) -> None:
    folds = sampling.folds(((row.text, row.label) for row in rows), _FOLDS)
    if len(folds) < _FOLDS:
        raise UserError(
            f"{', '.join(job.options['train'])}: {len(folds)} different texts are too few to learn "
            "from, once any test texts are set aside. Give more rows."
        )
    (job.output / "folds.json").write_text(json.dumps(folds))


def folds_of(texts: Iterable[bytes], folds_file: Path) -> np.ndarray:
    """-1 for a text that is not among the gold rows."""
    folds = json.loads(folds_file.read_text())
    return np.array([folds.get(repeat_key(text.decode()), -1) for text in texts])


def run(job: Job) -> None:
    options = ReadOptions(**job.options["read_options"])
    train, val, tests = (
        [labelled.open_labelled(source, options) for source in job.options[role]]
        for role in ("train", "val", "test")
    )
    if job.config.use_topics:
        settle_training_topics(source.table for source in [*train, *val, *tests])
    classes = labelled.training_classes(train)
    for source in [*val, *tests]:
        labelled.require_classes(source, classes)
    has_topics = job.config.use_topics and any(source.has_topics for source in train)

    def keys(sources: Sequence[labelled.LabelledSource]) -> set[str]:
        return {repeat_key(row.text) for row in itertools.chain(*sources)}

    val_keys, test_keys = keys(val), keys(tests)
    train_rows: Iterable[labelled.Example] = itertools.chain(*train)
    val_rows: Iterable[labelled.Example] = itertools.chain(*val)
    is_small = sum(map(len, train)) <= _MOST_ROWS_TO_CROSS_VALIDATE
    cross_validates = job.options["may_cross_validate"] and is_small and not val
    if cross_validates:
        _write_folds(
            job,
            (row for row in itertools.chain(*train) if repeat_key(row.text) not in test_keys),
        )
    elif not val:
        drawn = sampling.validation_keys(
            ((row.text, row.label) for row in itertools.chain(*train)),
            sum((source.counts for source in train), collections.Counter()),
            job.config.val_share,
        )
        val_keys = drawn - test_keys
        train_rows = (row for row in train_rows if repeat_key(row.text) not in val_keys)
        val_rows = (r for r in itertools.chain(*train) if repeat_key(r.text) in val_keys)

    held_out = {} if cross_validates else {"val": _one_hot(val_rows, classes)}
    held_out |= {f"test{n}": _one_hot(source, classes) for n, source in enumerate(tests)}
    learnt_from = {"train": _one_hot(train_rows, classes)}
    if job.options["distant"]:
        learnt_from["distant"] = _one_hot(_distant_examples(job, options, classes), classes)
    elif options.distant_labels:
        raise UserError("--distant_labels describes the --distant file. Give both, or neither.")
    if taught := job.options["soft_labels"]:
        soft_options = labelled.options_for_side_file(taught, options)
        soft = labelled.read_soft_labels(taught, classes, soft_options)
        learnt_from["soft"] = (records.TextRow(*row) for row in soft if has_topics or not row.topic)

    overlap = dict.fromkeys(learnt_from, 0)
    forbidden = val_keys | test_keys

    def kept(split: str, rows: Iterable[records.TextRow]) -> Iterator[records.TextRow]:
        for row in rows:
            if split in overlap and repeat_key(row.text) in forbidden:
                overlap[split] += 1
            else:
                yield row if has_topics or not row.topic else row._replace(topic="")

    for split, rows in (held_out | learnt_from).items():
        if not records.write(records.split_folder(job.output, split), kept(split, rows)):
            raise UserError(
                f"No {split} rows are left once repeats of validation and test texts are set "
                "aside. Give more rows, and different files for training, validation and testing."
            )
        if overlap.get(split):
            _log.info(
                "Dropped %d %s rows that repeat a validation or test text.", overlap[split], split
            )
    (job.output / "task.json").write_text(
        json.dumps({"classes": classes, "has_topics": has_topics})
    )
    (job.output / "report.json").write_text(json.dumps({"overlap": overlap}))
