"""Scores one shard on a worker."""

import dataclasses
import functools
import itertools
import json
import logging
import secrets
import shutil
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, TYPE_CHECKING

import numpy as np
from apache_beam.io.filesystem import CompressionTypes
from apache_beam.io.filesystems import FileSystems

from senti_tf.bulk.job import NO_TEXT, BulkJob, DeadLetter, Receipt, Shard
from senti_tf.bulk.screening import screen
from senti_tf.bulk.worker_model import worker_model
from senti_tf.data.cells import as_json
from senti_tf.data.formats import open_sheet
from senti_tf.data.options import ReadOptions
from senti_tf.data.scored import ScoredBatch
from senti_tf.data.source import Source
from senti_tf.data.table import Batch, Table
from senti_tf.data.writers.delimited import write_delimited
from senti_tf.data.writers.jsonl import write_jsonl
from senti_tf.data.writers.parquet import write_parquet
from senti_tf.errors import UserError
from senti_tf.serving.batch_scoring import score_batch, settle_topics

if TYPE_CHECKING:
    from senti_tf.serving.predictor import Predictor

_logger = logging.getLogger(__name__)


def score_shard(shard: Shard, job: BulkJob) -> None:
    model = worker_model(job.model)
    with tempfile.TemporaryDirectory() as scratch:
        scored, dead, receipt_file = (Path(scratch, name) for name in ("scored", "dead", "receipt"))
        try:
            with scored.open("wb") as file, dead.open("w", encoding="utf-8") as letters:
                receipt = _Scorer(shard, job, letters).write(model, Path(scratch), file)
        except UserError as error:
            receipt = Receipt(failure=str(error))
            dead.write_text(_letter_line(shard, DeadLetter(None, str(error), None)))
        receipt_file.write_text(json.dumps(dataclasses.asdict(receipt)))
        _publish(None if receipt.failure else scored, shard.scored, shard)
        has_letters = receipt.dead or (receipt.failure and shard.part == 0)
        _publish(dead if has_letters else None, shard.dead_letters, shard)
        _publish(receipt_file, shard.receipt, shard)
    if not receipt.failure:
        _logger.info("%s: scored %s rows.", shard.path, f"{receipt.scored:,}")


class _Scorer:
    def __init__(self, shard: Shard, job: BulkJob, letters: IO[str]) -> None:
        self._shard, self._job, self._letters = shard, job, letters
        self._scored = self._dead = 0
        self._screened_lines: set[int | None] = set()

    def write(self, model: "Predictor", scratch: Path, file: IO[bytes]) -> Receipt:
        table = self._open(scratch)
        settle_topics(table, model, self._job.topics)
        if self._shard.part == 0:
            table.log_columns()
        delimited = functools.partial(write_delimited, escape_formulas=self._job.escape_formulas)
        writers: dict[str, Callable[..., None]] = {
            "jsonl": write_jsonl,
            "parquet": write_parquet,
            "csv": functools.partial(delimited, delimiter=","),
            "tsv": functools.partial(delimited, delimiter="\t"),
        }
        writers[self._job.format](self._score(model, table), file)
        return Receipt(self._scored, self._dead)

    def _open(self, scratch: Path) -> Table:
        """Only a file that the reader refuses pays for screening."""
        source, options = _fetch(self._shard.path, scratch), self._job.options
        try:
            return _checked_table(source, options)
        except UserError:
            if source.suffix in (".parquet", ".xlsx"):
                raise
        clean = scratch / f"clean{source.suffix}"
        with clean.open("w", encoding="utf-8", newline="") as file:
            for letter in screen(source, options, file):
                self._screened_lines.add(letter.line)
                if self._shard.part == 0:
                    self._reject(letter)
        options = dataclasses.replace(options, encoding="utf-8")
        return _checked_table(_named_source(clean, source.name), options)

    def _score(self, model: "Predictor", table: Table) -> Iterator[ScoredBatch]:
        own = itertools.islice(table, self._shard.part, None, self._job.parts_per_file)
        for batch in map(self._with_text, own):
            if len(batch):
                self._scored += len(batch)
                yield score_batch(model, batch, self._job.topics)
        if not self._scored:  # the output still needs its header
            yield score_batch(model, table.empty_batch(), self._job.topics)

    def _with_text(self, batch: Batch) -> Batch:
        if not batch.texts.null_count:
            return batch
        has_text = batch.texts.is_valid().to_numpy(zero_copy_only=False)
        empty = batch.take(np.flatnonzero(~has_text))
        if empty.json_lines is None:
            records = [as_json(row) for row in empty.cells.to_pylist()]
        else:
            records = empty.json_lines.to_pylist()
        for line, record in zip(empty.lines, records, strict=True):
            if line not in self._screened_lines:  # in a one-column file, a blank line is a row
                self._reject(DeadLetter(line, NO_TEXT, record))
        return batch.take(np.flatnonzero(has_text))

    def _reject(self, letter: DeadLetter) -> None:
        self._dead += 1
        self._letters.write(_letter_line(self._shard, letter))


def _letter_line(shard: Shard, letter: DeadLetter) -> str:
    return json.dumps({"file": shard.path, **letter._asdict()}) + "\n"


def _checked_table(source: Source, options: ReadOptions) -> Table:
    # Unmarked as delimited, a row that ends before its text counts as one without text.
    sheet = dataclasses.replace(open_sheet(source, options), is_delimited=False)
    table = Table(source.name, sheet, options)
    table.count_rows()
    return table


def _named_source(path: Path, name: str) -> Source:
    source = Source(str(path))
    source.name = name
    return source


def _fetch(path: str, scratch: Path) -> Source:
    """The reader takes local files, and undoes gzip itself."""
    if FileSystems.get_scheme(path) is None:
        return Source(path)
    local = scratch / f"input-{Path(path).name}"
    remote = FileSystems.open(path, compression_type=CompressionTypes.UNCOMPRESSED)
    with remote, local.open("wb") as file:
        shutil.copyfileobj(remote, file)
    return _named_source(local, path)


def _publish(local: Path | None, target: str, shard: Shard) -> None:
    """Makes `target` a whole copy of `local`, or absent: an earlier run may have left one."""
    if local is None:
        if FileSystems.exists(target):
            FileSystems.delete([target])
        return
    partial = f"{shard.receipt}.{secrets.token_hex(8)}.partial"
    with local.open("rb") as file, FileSystems.create(partial) as remote:
        shutil.copyfileobj(file, remote)
    FileSystems.rename([partial], [target])
