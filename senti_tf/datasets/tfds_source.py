"""Reads a TFDS text data set by name, as rows of strings."""

import contextlib
import difflib
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
import requests
import tensorflow as tf
import tensorflow_datasets as tfds

from senti_tf.data import tfds_semeval
from senti_tf.errors import UserError
from senti_tf.tables.rows import BATCH_ROWS

# How a tf.Example holds a scalar, by NumPy's kind of type.
_STORED = {
    **dict.fromkeys("OSU", tf.io.FixedLenFeature((), tf.string, "")),
    **dict.fromkeys("iub", tf.io.FixedLenFeature((), tf.int64, -1)),
    "f": tf.io.FixedLenFeature((), tf.float32, np.nan),
}


def read_tfds(spec: str) -> Iterator[dict[str, str]]:
    """Reads "NAME[/CONFIG]/SPLIT", which is downloaded and prepared on first use.

    A row has each scalar feature. The set's supervised pair is named `text` and `label`.
    """
    name, _, split = spec.rpartition("/")
    if not (name and split):
        raise UserError(f"tfds:{spec}: no split is named. Write it as tfds:sentiment140/train.")
    builder = _builder(name, spec)
    if split in builder.builder_configs:
        raise UserError(f'tfds:{spec}: "{split}" is a config. Add a split: tfds:{spec}/train.')
    features = _scalar_features(builder.info, spec)
    _prepare(builder, spec)
    keys = _keys(builder.info, features)
    for batch in _batches(builder.info, split, features, spec):
        columns = [_strings(batch[name], feature) for name, feature in features.items()]
        for row in zip(*columns, strict=True):
            yield dict(zip(keys, row, strict=True))


def _builder(name: str, spec: str) -> tfds.core.DatasetBuilder:
    try:
        return tfds.builder(name)
    except tfds.core.DatasetNotFoundError:
        known = tfds.list_builders(with_community_datasets=False)
        close = difflib.get_close_matches(name.partition("/")[0], known)
        remedy = f"Did you mean {' or '.join(close)}?" if close else "See TFDS's catalogue."
        raise UserError(f"tfds:{spec}: there is no such data set. {remedy}") from None
    except (ValueError, TypeError, AssertionError) as error:  # a bad config, version or name
        raise UserError(f"tfds:{spec}: {' '.join(str(error).split())}") from None


def _prepare(builder: tfds.core.DatasetBuilder, spec: str) -> None:
    tfds.display_progress_bar(sys.stderr.isatty())
    try:
        with contextlib.redirect_stdout(sys.stderr):  # TFDS prints, and stdout is for results.
            builder.download_and_prepare()
    except (tfds.download.DownloadError, requests.RequestException) as error:
        is_semeval = type(builder).__module__ == tfds_semeval.__name__
        local = f"set {tfds_semeval.FOLDER_VARIABLE} to their folder" if is_semeval else "name them"
        raise UserError(
            f"tfds:{spec}: the download failed ({error}). Check the connection or, if you have "
            f"the files, {local}."
        ) from None
    except (AssertionError, ImportError) as error:  # TFDS asks for a manual download or a library
        raise UserError(f"tfds:{spec}: {error}") from None


def _batches(
    info: tfds.core.DatasetInfo, split: str, features: dict[str, Any], spec: str
) -> Iterator[dict[str, np.ndarray]]:
    """Parses whole batches, in the stored order. `as_dataset` parses row by row, far slower."""
    if info.file_format != tfds.core.FileFormat.TFRECORD:
        raise UserError(f"tfds:{spec}: {info.data_dir} is not in TFRecords. Prepare it as those.")
    try:
        shards = info.splits[split].file_instructions
    except (ValueError, KeyError, AssertionError):
        splits = ", ".join(info.splits)
        raise UserError(f'tfds:{spec}: no split "{split}". Use one of {splits}.') from None
    layout = {name: _STORED[_kind(feature)] for name, feature in features.items()}
    for shard in shards:
        records = tf.data.TFRecordDataset(shard.filename).skip(shard.skip).take(shard.take)
        for batch in records.batch(BATCH_ROWS):
            yield {name: v.numpy() for name, v in tf.io.parse_example(batch, layout).items()}


def _scalar_features(info: tfds.core.DatasetInfo, spec: str) -> dict[str, Any]:
    is_flat = isinstance(info.features, tfds.features.FeaturesDict)
    features = {
        name: feature
        for name, feature in (info.features.items() if is_flat else ())
        if isinstance(feature, tfds.features.Tensor)
        and feature.shape == ()
        and _kind(feature) in _STORED
    }
    if not any(map(_is_text, features.values())):
        raise UserError(f"tfds:{spec}: this data set has no text feature. Name one that has.")
    return features


def _kind(feature: Any) -> str:
    return np.dtype(feature.np_dtype).kind


def _is_text(feature: Any) -> bool:
    return _STORED[_kind(feature)].dtype == tf.string


def _keys(info: tfds.core.DatasetInfo, features: dict[str, Any]) -> list[str]:
    texts = [name for name, feature in features.items() if _is_text(feature)]
    text, label, *_ = info.supervised_keys or (None, None)
    roles = {"text": texts[0] if len(texts) == 1 else text, "label": label}
    free = {role: name for role, name in roles.items() if role not in features}
    return [next((role for role in free if free[role] == name), name) for name in features]


def _strings(values: np.ndarray, feature: Any) -> list[str]:
    if isinstance(feature, tfds.features.ClassLabel):
        names = [*feature.names, ""]  # An unlabelled row has -1.
        return [names[index] for index in values.tolist()]
    if _is_text(feature):
        return [value.decode(errors="replace") for value in values.tolist()]
    return values.astype(str).tolist()
