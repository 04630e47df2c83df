"""TFDS builders for SemEval's Twitter tasks: semeval_a, semeval_b and semeval_c."""

import abc
import hashlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow_datasets as tfds
from tensorflow_datasets.core import constants

from senti_tf.data import semeval_files
from senti_tf.errors import UserError
from senti_tf.tables import labels
from senti_tf.tables.table import open_table

FOLDER_VARIABLE = "SENTI_TF_SEMEVAL_DIR"

_TOPIC_FILE = ("C", "2016test")  # which tells the 2017 protocol's validation tweets
_BY_SIGN = {"-2": "negative", "-1": "negative", "0": "neutral", "1": "positive", "2": "positive"}

Release = tuple[str, str]  # task, release
Row = dict[str, Any]


class _Semeval(tfds.core.GeneratorBasedBuilder):
    """One config per protocol of `semeval_files`. Without a local `folder`, it downloads."""

    VERSION = tfds.core.Version("1.0.0")  # Raise it when the same files would give other rows.
    BUILDER_CONFIGS = tuple(
        tfds.core.BuilderConfig(name=name, description=f"The splits of SemEval-{name} Task 4.")
        for name in semeval_files.PROTOCOLS
    )
    classes: tuple[str, ...] = labels.SENTIMENTS

    @property
    @abc.abstractmethod
    def task(self) -> str:
        """Being abstract, this also keeps the base class out of TFDS's register."""

    def __init__(
        self, *, folder: str | Path | None = None, data_dir: str | None = None, **kwargs: Any
    ) -> None:
        folder = folder or os.environ.get(FOLDER_VARIABLE)
        self._folder = Path(folder).expanduser() if folder else None
        if self._folder:
            # TFDS reuses whatever it has prepared, so each state of the files gets its own place.
            root = Path(data_dir or constants.DATA_DIR).expanduser()
            data_dir = os.fspath(root / "semeval_local" / _fingerprint(self._folder))
        super().__init__(data_dir=data_dir, **kwargs)

    def _info(self) -> tfds.core.DatasetInfo:
        features = {
            "id": tfds.features.Text(),
            "text": tfds.features.Text(),
            "label": tfds.features.ClassLabel(names=self.classes),
        }
        if self.task != "A":
            features["topic"] = tfds.features.Text()
        if self.task == "C":
            features["rating"] = tfds.features.Scalar(np.int32)
        return tfds.core.DatasetInfo(
            builder=self,
            description=type(self).__doc__,
            features=tfds.features.FeaturesDict(features),
            supervised_keys=("text", "label"),
            homepage="https://alt.qcri.org/semeval2017/task4/",
            disable_shuffling=True,
        )

    def _split_generators(self, dl_manager: tfds.download.DownloadManager) -> dict[str, Any]:
        def read(release: Release) -> list[Row]:
            if self._folder:
                return _read(_require_file(self._folder, release), release[0])
            url = f"{semeval_files.MIRROR}/{semeval_files.mirror_path(*release)}"
            return _read(Path(dl_manager.download(url)), release[0])

        protocol = self.builder_config.name
        splits = {
            split: [row for release in releases for row in read((self.task, release))]
            for split, releases in semeval_files.PROTOCOLS[protocol][self.task].items()
        }
        if protocol == "2017":
            rated = read(_TOPIC_FILE)
            topics = semeval_files.validation_topics(row["topic"] for row in rated)
            ids = {row["id"] for row in rated if row["topic"] in topics}
            splits["validation"] = [row for row in splits["validation"] if row["id"] in ids]
        held_out = {row["id"] for split in splits if split != "train" for row in splits[split]}
        splits["train"] = [row for row in splits["train"] if row["id"] not in held_out]
        return {split: self._generate_examples(rows) for split, rows in splits.items()}

    def _generate_examples(self, rows: list[Row]) -> Iterator[tuple[int, Row]]:
        for key, row in enumerate(rows):
            if row["label"] in self.classes:
                yield key, {name: row[name] for name in self.info.features}


class SemevalA(_Semeval):
    """The overall sentiment of a tweet: negative, neutral or positive."""

    task = "A"


class SemevalB(_Semeval):
    """A tweet's sentiment toward a topic: negative or positive."""

    task = "B"
    classes = ("negative", "positive")  # The 2015 files' neutral rows are no part of the task.


class SemevalC(_Semeval):
    """A tweet's sentiment toward a topic: a rating from -2 to 2, and its sign as the label."""

    task = "C"


def _read(path: Path, task: str) -> list[Row]:
    table = open_table(path)
    columns = ["id", "label", "text"] if task == "A" else ["id", "topic", "label", "text"]
    if table.schema.names != columns:
        raise UserError(f"{path}: not a task {task} file. Its columns are {', '.join(columns)}.")
    known = _BY_SIGN if task == "C" else {name: name for name in labels.SENTIMENTS}
    rows = []
    for batch in table:
        texts, all_cells = batch.texts.to_pylist(), batch.cells.to_pylist()
        for line, text, cells in zip(batch.lines, texts, all_cells, strict=True):
            if text is None or (label := labels.normalise(cells["label"])) == labels.OFF_TOPIC:
                continue
            if label not in known:
                raise UserError(f'{path}:{line}: unknown label "{label}". Use {", ".join(known)}.')
            row = {"id": cells["id"], "topic": cells.get("topic", "").strip(), "text": text}
            rows.append(row | {"label": known[label], "rating": task == "C" and int(label)})
    return rows


def _find_file(folder: Path, release: Release) -> Path | None:
    """The folder holds the files themselves, or is a clone of the mirror or its `dataset`."""
    nested = semeval_files.mirror_path(*release)
    places = semeval_files.file_name(*release), nested, f"dataset/{nested}"
    return next((folder / place for place in places if (folder / place).is_file()), None)


def _require_file(folder: Path, release: Release) -> Path:
    if path := _find_file(folder, release):
        return path
    raise UserError(
        f"{folder}: {semeval_files.file_name(*release)} is missing. Add it, or unset "
        f"{FOLDER_VARIABLE} to download the files."
    )


def _fingerprint(folder: Path) -> str:
    releases = {
        (task, release)
        for tasks in semeval_files.PROTOCOLS.values()
        for task, splits in tasks.items()
        for releases in splits.values()
        for release in releases
    }
    digest = hashlib.sha256()
    for release in sorted(releases):
        path = _find_file(folder, release)
        digest.update(hashlib.sha256(path.read_bytes() if path else b"").digest())
    return digest.hexdigest()[:16]
