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
    # A new model starts from these two,
    embedding: Path | None = None  # the starting word vectors
    pretrained: Path | None = None  # the given ones, at their full size
    # and a fine-tuned one from these.
    imported: Path | None = None  # the Importer's folder of weights
    rehearsal: Path | None = None  # the Rehearser's rows


@dataclasses.dataclass(frozen=True)
class Export:
    """From Exporter."""

    model: Path  # the SavedModel
    expected: Path  # the trained members' answers, which it must reproduce
    fingerprint: str
    held_out: Path | None = None  # when cross-validating, the answers to judge it by
