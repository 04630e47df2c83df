"""Labelled examples for training and evaluation, checked whole before the first is used."""

import contextlib
import dataclasses
import itertools
import logging
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from senti_tf.datasets.sources import open_source
from senti_tf.errors import UserError
from senti_tf.tables import labels
from senti_tf.tables.cells import as_strings
from senti_tf.tables.options import DEFAULT_OPTIONS, ReadOptions
from senti_tf.tables.table import Batch, Table, TableSource

logger = logging.getLogger(__name__)

MAX_LABELS = 1000


class Example(NamedTuple):
    text: str
    topic: str  # "" for the overall sentiment
    label: str  # the class name
    line: int


class SoftExample(NamedTuple):
    text: str
    topic: str
    probabilities: tuple[float, ...]  # in the order of the classes; they sum to 1


class LabelledSource:
    """Yields Examples, as often as asked, in flat memory."""

    def __init__(self, table: Table, partly_labelled: bool = False) -> None:
        """A row with no label is an error, unless the file may be `partly_labelled`."""
        self.name, self.table = table.name, table
        self.counts: Counter[str] = Counter()  # by class
        self.dropped: Counter[str] = Counter()  # by reason
        self.first_lines: dict[str, int] = {}  # by class
        mapping = labels.parse_mapping(table.options.labels)
        named, self.mapped_classes = set(mapping), set(mapping.values())
        if partly_labelled or table.scale:  # People may write without rating.
            mapping.setdefault("", labels.SKIP)
        self._label_column = table.require_label_column()
        table.log_columns(with_label=True)

        spellings, first_lines = self._count_spellings()
        normalised: Counter[str] = Counter()
        for spelling, count in spellings.items():
            normalised[labels.normalise(spelling)] += count
        if table.options.labels and not table.scale and not named & {"", *normalised}:
            logger.warning("%s: --labels names none of this file's labels.", self.name)
        classes = labels.class_names(normalised, mapping)
        self._classes: dict[str, str] = {}  # by spelling
        for spelling, line in first_lines.items():
            label = labels.normalise(spelling)
            name = classes[label]
            if table.scale and label and label not in mapping:
                raise UserError(
                    f'{self.name}:{line}: "{spelling:.80}" in column "{self._label_column}" is not '
                    f"on the scale of --labels={table.scale}. Mend it, choose another "
                    "--label_column, or say what the labels mean, as in --labels=0:neg,4:pos."
                )
            if name is None:
                raise labels.unknown_label(f"{self.name}:{line}", label, mapping)
            if not name:
                raise UserError(
                    f"{self.name}:{line}: this row has no label. Give it one, or leave such rows "
                    f"out with --labels=:{labels.SKIP}."
                )
            if name == labels.OFF_TOPIC or (name == labels.SKIP and label in mapping):
                self.dropped["skipped" if name == labels.SKIP else name] += spellings[spelling]
            else:
                self._classes[spelling] = name
                self.counts[name] += spellings[spelling]
                self.first_lines.setdefault(name, line)
        for reason, count in self.dropped.items():
            logger.info("%s: dropped %d row(s): %s.", self.name, count, reason)
        if not self.counts:
            raise UserError(f"{self.name}: no row has both a text and a label. Add some.")

    @property
    def has_topics(self) -> bool:
        return self.table.topic_column is not None and any(example.topic for example in self)

    def __len__(self) -> int:
        return self.counts.total()

    def classes_of(self, batch: Batch) -> list[str | None]:
        """None for a row that is dropped for its label."""
        return list(map(self._classes.get, as_strings(batch.cells[self._label_column])))

    def __iter__(self) -> Iterator[Example]:
        for batch in self.table:
            classes = self.classes_of(batch)
            for text, topic, name, line in zip(
                batch.texts.to_pylist(), _topics(batch), classes, batch.lines, strict=False
            ):
                if text is not None and name is not None:
                    yield Example(text, topic, name, line)

    def _count_spellings(self) -> tuple[Counter[str], dict[str, int]]:
        """Each label as written, with its count and its first line, over rows that have a text."""
        counts: Counter[str] = Counter()
        first_lines: dict[str, int] = {}
        for batch in self.table:
            has_text = batch.texts.is_valid()
            written = as_strings(batch.cells[self._label_column].filter(has_text))
            lines = list(itertools.compress(batch.lines, has_text.to_pylist()))
            counts.update(written)
            if len(counts) > MAX_LABELS:
                raise UserError(
                    f'{self.name}: column "{self._label_column}" has over {MAX_LABELS:,} different '
                    "values. Choose a column of classes with --label_column."
                )
            for label in itertools.islice(counts, len(first_lines), None):
                first_lines[label] = lines[written.index(label)]
            self.dropped += batch.left_out()
        return counts, first_lines


def open_labelled(source: TableSource, options: ReadOptions = DEFAULT_OPTIONS) -> LabelledSource:
    return LabelledSource(open_source(source, options))


def training_classes(sources: Iterable[LabelledSource]) -> tuple[str, ...]:
    """Sorted, which for sentiment is negative, neutral, positive."""
    sources = list(sources)
    counts: Counter[str] = sum((source.counts for source in sources), Counter())
    deliberate = {name for source in sources for name in source.mapped_classes}
    slips = set(labels.likely_slips(counts)) - deliberate
    classes = tuple(sorted(counts.keys() - slips, key=labels.sort_key))
    for source in sources:
        require_classes(source, classes)
    if len(classes) < 2:
        raise UserError(
            f"{', '.join(source.name for source in sources)}: every row has the label "
            f'"{"".join(classes)}". Training needs rows of at least two classes.'
        )
    return classes


def require_classes(source: LabelledSource, classes: Sequence[str]) -> None:
    for name, line in source.first_lines.items():
        if name not in classes:
            raise labels.unknown_label(f"{source.name}:{line}", name, classes)


def options_for_side_file(source: TableSource, options: ReadOptions) -> ReadOptions:
    """What holds for a distant or soft-label file, of what was said about the gold files.

    Such a file is seldom of their shape, so only the names of columns that it has carry over.
    """
    kept = ReadOptions(labels=options.distant_labels, encoding=options.encoding)
    for role in ("text_column", "label_column", "topic_column"):
        if (name := getattr(options, role)) and not str(name).isdigit():
            tried = dataclasses.replace(kept, **{role: name})
            with contextlib.suppress(UserError):
                getattr(open_source(source, tried), role)
                kept = tried
    return kept


def has_labels(source: TableSource, options: ReadOptions = DEFAULT_OPTIONS) -> bool:
    return open_source(source, options).label_column is not None


def read_texts(source: TableSource, options: ReadOptions = DEFAULT_OPTIONS) -> Iterator[str]:
    """Skips rows that have no text."""
    table = open_source(source, dataclasses.replace(options, topic_column="none"))
    table.log_columns()
    for batch in table:
        yield from batch.texts.drop_null().to_pylist()


def read_soft_labels(
    source: TableSource, classes: Sequence[str], options: ReadOptions = DEFAULT_OPTIONS
) -> Iterator[SoftExample]:
    """Reads a column of probabilities per class, named `<class>` or `p_<class>`."""
    table = open_source(source, options)
    named = {name.strip().lower(): name for name in table.schema.names}
    if not options.topic_column:
        # A teacher may be asked about topics that a text lacks. But where `predict` scored
        # overall, a column named "topic" is the input's, and holds categories.
        is_ours = "known" in table.result_columns
        table.topic_column = (table.result_columns if is_ours else named).get("topic")
    named |= table.result_columns
    columns = []
    for name in classes:
        found = [named[key] for key in (f"p_{name}", name) if key in named]
        if not found:
            raise UserError(
                f'{table.name}: no probabilities for the class "{name}". Add a column named '
                f'"{name}" or "p_{name}". The columns are {", ".join(table.schema.names)}.'
            )
        columns.append(found[0])
    table.log_columns()
    for batch in table:
        rows = zip(*(as_strings(batch.cells[column]) for column in columns), strict=True)
        for text, topic, cells, line in zip(
            batch.texts.to_pylist(), _topics(batch), rows, batch.lines, strict=False
        ):
            if text is None:
                continue
            if (probabilities := _probabilities(cells)) is None:
                raise UserError(
                    f"{table.name}:{line}: {', '.join(columns)} are {list(cells)}. "
                    "Give numbers from 0 to 1 that sum to 1."
                )
            yield SoftExample(text, topic, probabilities)


def _probabilities(cells: Sequence[str]) -> tuple[float, ...] | None:
    try:
        values = [float(cell) for cell in cells]
    except ValueError:
        return None
    total = sum(values)
    if min(values) < 0 or not math.isclose(total, 1, abs_tol=0.02):  # Files round their numbers.
        return None
    return tuple([value / total for value in values])


def _topics(batch: Batch) -> Iterable[str]:
    return itertools.repeat("") if batch.topics is None else batch.topics.to_pylist()
