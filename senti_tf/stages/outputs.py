"""What each stage hands to the later ones."""

import dataclasses
from pathlib import Path

Paths = dict[str, Path]


@dataclasses.dataclass(frozen=True)
class Examples:
    """From ExampleGen."""

    splits: Paths  # TFRecords of texts: train, val, test0, test1, ..., distant, soft
    task: Path  # the classes, and whether there are topics
    report: Path  # how many rows were dropped
    folds: Path | None = None  # when cross-validating; the val split is then the train split


@dataclasses.dataclass(frozen=True)
class Transformed:
    """From Transform."""

    splits: Paths  # TFRecords of ids, for all but the test splits
    examples: Examples  # what they were made from
    blueprint: Path
    vocabulary: Path
    topics: Path  # the frozen table behind the topic vector
    pretrained: Path  # the given vectors at their full size, with zeros for words that have none
    embedding: Path | None = None  # the word vectors that a new model starts from
    # A fine-tuned model starts from these.
    imported: Path | None = None  # the Importer's folder of weights
    rehearsal: Path | None = None  # the Rehearser's rows; unrelated classes have none
    baseline: Path | None = None  # for new classes, the Baseline's answers
    ngrams: Path | None = None  # the linear member's weights, if it votes


@dataclasses.dataclass(frozen=True)
class Export:
    """From Exporter."""

    model: Path  # the SavedModel
    expected: Path  # the trained members' answers, which it must reproduce
    fingerprint: str
    held_out: Path | None = None  # when cross-validating, the answers to judge it by
    baseline: Path | None = None  # for new classes, the answers to compare with
