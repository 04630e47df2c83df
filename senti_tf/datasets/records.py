"""Sharded TFRecords: raw examples from ExampleGen, and id examples from Transform."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf
from numpy.typing import NDArray

_ROWS_PER_SHARD = 50_000
_LARGEST_SHUFFLE = 2_000_000

# Who labelled a row, and for what. Class weights differ between these.
GOLD_OVERALL, GOLD_TOPIC, MACHINE = KINDS = range(3)
COUNTS = "counts.npy"


class TextRow(NamedTuple):
    text: str
    topic: str
    target: Sequence[float]  # a probability for each class


class IdRow(NamedTuple):
    ids: Sequence[int]
    positions: Sequence[int]
    topic_ids: Sequence[int]
    target: Sequence[float]
    kind: int


def gold_kinds(topics: NDArray[Any]) -> NDArray[Any]:
    """The kind of each gold row, from its topic as bytes."""
    return np.where(topics == b"", GOLD_OVERALL, GOLD_TOPIC)


def split_folder(parent: Path, split: str) -> Path:
    return parent / f"Split-{split}"


def _serialize(row: TextRow | IdRow) -> bytes:
    example = tf.train.Example()
    for name, value in zip(row._fields, row, strict=True):
        feature = example.features.feature[name]
        if isinstance(value, str):
            feature.bytes_list.value.append(value.encode("utf-8", "replace"))
        elif name == "target":
            feature.float_list.value.extend(value)
        else:
            feature.int64_list.value.extend([value] if isinstance(value, int) else value)
    return example.SerializeToString(deterministic=True)


def write(folder: Path, rows: Iterable[TextRow | IdRow]) -> int:
    """Returns the number of rows."""
    folder.mkdir(parents=True)
    options = tf.io.TFRecordOptions("GZIP", compression_level=1)
    count = 0
    for shard, part in itertools.groupby(enumerate(rows), lambda row: row[0] // _ROWS_PER_SHARD):
        with tf.io.TFRecordWriter(str(folder / f"data-{shard:05}.gz"), options) as writer:
            for _, row in part:
                writer.write(_serialize(row))
                count += 1
    return count


def serialized(folder: Path) -> tf.data.Dataset:
    shards = tf.constant(sorted(map(str, folder.glob("*.gz"))), tf.string)
    # A finished iterator waits for the autotuner's thread, which can sleep for a minute.
    options = tf.data.Options()
    options.autotune.enabled = False
    return tf.data.TFRecordDataset(shards, "GZIP").with_options(options)


def counts(folder: Path) -> NDArray[np.int64]:
    """A split of id rows, counted by kind and by most likely class."""
    return np.load(folder / COUNTS)


def shuffled(folder: Path, seed: int) -> tf.data.Dataset:
    """Serialized id rows without end, in a new order on each pass."""

    # `Dataset.shuffle` would mix in any seed that the caller has given TensorFlow.
    def shuffle(number: tf.Tensor, rows: tf.Tensor) -> tf.Tensor:
        return tf.random.experimental.stateless_shuffle(rows, tf.stack([seed, number]))

    return serialized(folder).batch(_LARGEST_SHUFFLE).repeat().enumerate().map(shuffle).unbatch()


def text_batches(folder: Path, batch_size: int = 4_096) -> Iterator[dict[str, tf.Tensor]]:
    """`text` and `topic`, string [batch], and `target`, float32 [batch, classes]."""
    features = {
        "text": tf.io.FixedLenFeature([], tf.string),
        "topic": tf.io.FixedLenFeature([], tf.string),
        "target": tf.io.FixedLenSequenceFeature([], tf.float32, allow_missing=True),
    }
    for batch in serialized(folder).batch(batch_size):
        yield tf.io.parse_example(batch, features)


class GoldRows(NamedTuple):
    """A whole split of text rows."""

    texts: NDArray[Any]  # bytes
    topics: NDArray[Any]  # bytes
    gold: NDArray[Any]  # class indices

    @classmethod
    def read(cls, folder: Path) -> "GoldRows":
        batches = text_batches(folder)
        columns = [
            (b["text"].numpy(), b["topic"].numpy(), np.argmax(b["target"], 1)) for b in batches
        ]
        return cls(*map(np.concatenate, zip(*columns, strict=True)))


def parse_ids(batch: tf.Tensor) -> dict[str, Any]:
    """A packed batch with the members' inputs, `target` and `kind`."""
    ragged = tf.io.RaggedFeature(tf.int64, row_splits_dtype=tf.int32)
    parsed = tf.io.parse_example(
        batch,
        {
            **dict.fromkeys(["ids", "positions", "topic_ids"], ragged),
            "target": tf.io.FixedLenSequenceFeature([], tf.float32, allow_missing=True),
            "kind": tf.io.FixedLenFeature([], tf.int64),
        },
    )
    return parsed | {
        **{
            name: tf.cast(parsed[name].values, tf.int32)
            for name in ("ids", "positions", "topic_ids")
        },
        "lengths": parsed["ids"].row_lengths(),
        "topic_lengths": parsed["topic_ids"].row_lengths(),
        "topic_index": tf.range(tf.size(batch)),
    }


def id_batches(folder: Path, batch_size: int = 256) -> tf.data.Dataset:
    return serialized(folder).batch(batch_size).map(parse_ids)
