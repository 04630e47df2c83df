"""Opens the files that one summary covers."""

import dataclasses
import glob
import logging
import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from senti_tf.datasets.sources import open_source
from senti_tf.errors import UserError
from senti_tf.tables.in_memory import as_source
from senti_tf.tables.options import ReadOptions
from senti_tf.tables.table import Batch, Table

logger = logging.getLogger(__name__)

ROW = "\0row"  # a column's name that no file has
_SUFFIXES = {".csv", ".tsv", ".txt", ".json", ".jsonl", ".parquet", ".xlsx", ".xls", ".ods", ".gz"}
_DEAD_LETTERS = ".dead_letters-"


class FileNames(list[str]):
    """Names from a command line, which are files whatever they look like."""


class Files(NamedTuple):
    tables: list[Table]
    dead_letters: int  # the records that `bulk` could not score

    @property
    def name(self) -> str:
        return self.tables[0].name if len(self.tables) == 1 else f"{len(self.tables):,} files"

    def short_names(self) -> dict[Table, str]:
        """Without their folders, unless it takes those to tell them apart."""
        uses = Counter(Path(table.name).name for table in self.tables)
        return {
            t: t.name if uses[Path(t.name).name] > 1 else Path(t.name).name for t in self.tables
        }

    def skipped(self) -> Counter[str]:
        """By reason, the records that are no rows. Ask after a whole pass."""
        skipped = sum((table.skipped for table in self.tables), Counter[str]())
        return skipped + Counter({"a dead letter of bulk": self.dead_letters})

    def batches(self) -> Iterator[tuple[Table, Batch]]:
        """With the rows numbered from 0 through all files. `row_numbers` reads that back."""
        start = 0
        for table in self.tables:
            for batch in table:
                numbers = pa.array(np.arange(start, start + len(batch), dtype=np.int32))
                cells, start = batch.cells.append_column(ROW, numbers), start + len(batch)
                yield table, dataclasses.replace(batch, cells=cells)


def row_numbers(batch: Batch) -> NDArray[np.int32]:
    return batch.cells[ROW].cast(pa.int32()).to_numpy()


def open_files(data: Any, options: ReadOptions) -> Files:
    if isinstance(data, str | os.PathLike):
        data = FileNames([os.fspath(data)])
    if not _are_files(data):
        return Files([open_source(as_source(data), options)], 0)
    paths = matching_files(list(map(os.fspath, data)))
    if twice := [path for path, n in Counter(map(os.path.realpath, paths)).items() if n > 1]:
        raise UserError(f"{twice[0]} is named twice, which would double its rows. Name it once.")
    if len(paths) == 1:
        return Files([open_source(paths[0], options)], 0)
    letters = [path for path in paths if _DEAD_LETTERS in Path(path).name]
    # A shard is empty when all of its input became dead letters.
    empty = [path for path in paths if Path(path).is_file() and not Path(path).stat().st_size]
    if not (wanted := [path for path in paths if path not in letters and path not in empty]):
        raise UserError(f"{paths[0]} and the other files hold no rows. Name files that have some.")
    lost = sum(Path(path).read_bytes().count(b"\n") for path in letters)
    if lost:
        logger.info("Skipped %s dead letter(s) of bulk.", f"{lost:,}")
    return Files([open_source(path, options) for path in wanted], lost)


def _are_files(data: Any) -> bool:
    """A list may also be the texts themselves."""
    if not isinstance(data, list | tuple) or not data:
        return False
    if isinstance(data, FileNames) or any(isinstance(item, os.PathLike) for item in data):
        return True
    are_named_so = all(isinstance(n, str) and Path(n).suffix.lower() in _SUFFIXES for n in data)
    return are_named_so and any(os.path.isfile(name) for name in data)  # noqa: PTH113


def matching_files(names: list[str]) -> list[str]:
    """Windows's shells, and quotes, leave a pattern such as posts-*.csv to the program."""

    def matches(name: str) -> list[str]:
        return sorted(glob.glob(os.path.expanduser(name)))  # noqa: PTH111, PTH207

    return [
        path for name in names for path in (not Path(name).exists() and matches(name)) or [name]
    ]
