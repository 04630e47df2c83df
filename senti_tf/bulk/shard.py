"""Scores one shard on a worker."""

import dataclasses
import itertools
import json
import logging
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, TYPE_CHECKING

import numpy as np
import pyarrow.compute as pc
from apache_beam.io.filesystem import CompressionTypes
from apache_beam.io.filesystems import FileSystems
from apache_beam.options.pipeline_options import PipelineOptions

from senti_tf.bulk.job import EMPTY_ROW, BulkJob, Receipt, Shard
from senti_tf.bulk.worker_model import worker_model
from senti_tf.errors import UserError
from senti_tf.inference.batch_scoring import score_batch, settle_topics
from senti_tf.tables.cells import as_json
from senti_tf.tables.readers.formats import open_sheet
from senti_tf.tables.readers.source import Source
from senti_tf.tables.rows import BadRow
from senti_tf.tables.scored import ScoredBatch
from senti_tf.tables.table import NO_TEXT, Batch, Table
from senti_tf.tables.writers.formats import write_batches

if TYPE_CHECKING:
    from senti_tf.inference.predictor import Predictor

_logger = logging.getLogger(__name__)


def set_up_file_systems(job: BulkJob) -> None:
    """Beam does this only as it builds a pipeline, and until then cannot reach s3://."""
    FileSystems.set_options(PipelineOptions(list(job.beam_arguments)))


def score_shard(shard: Shard, job: BulkJob) -> None:
    set_up_file_systems(job)
    model = worker_model(job.model, job.any_language)
    with tempfile.TemporaryDirectory() as scratch:
        scored, dead, receipt_file = (Path(scratch, name) for name in ("scored", "dead", "receipt"))
        try:
            with scored.open("wb") as file, dead.open("w", encoding="utf-8") as letters:
                receipt = _Scorer(shard, job, letters).write(model, Path(scratch), file)
        except UserError as error:
            receipt = Receipt(failure=str(error))
            dead.write_text(_letter_line(shard, None, str(error), None))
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
        self._scored = self._dead = self._withheld = 0
        self._bad_lines: set[int] = set()

    def write(self, model: "Predictor", scratch: Path, file: IO[bytes]) -> Receipt:
        table = self._open(scratch)
        settle_topics(table, model, self._job.topics)
        if self._shard.part == 0:
            table.log_columns()
        write_batches(self._score(model, table), file, self._job.format, self._job.escape_formulas)
        return Receipt(self._scored, self._dead, self._withheld)

    def _open(self, scratch: Path) -> Table:
        source, options = _fetch(self._shard.path, scratch), self._job.options
        sheet = open_sheet(source, options, self._take_bad_row)
        # Unmarked as delimited, a row that ends before its text counts as one without text.
        return Table(source.name, dataclasses.replace(sheet, is_delimited=False), options)

    def _take_bad_row(self, row: BadRow) -> None:
        """Every pass of every part meets the row, and it gets one letter."""
        if row.line not in self._bad_lines and self._shard.part == 0:
            self._reject(row)
        self._bad_lines.add(row.line)

    def _score(self, model: "Predictor", table: Table) -> Iterator[ScoredBatch]:
        own = itertools.islice(table, self._shard.part, None, self._job.parts_per_file)
        for batch in map(self._with_text, own):
            if len(batch):
                self._scored += len(batch)
                scored = score_batch(model, batch, self._job.topics)
                self._withheld += scored.withheld() // (len(self._job.topics) or 1)
                yield scored
        if not self._scored:  # the output still needs its header
            yield score_batch(model, table.empty_batch(), self._job.topics)

    def _with_text(self, batch: Batch) -> Batch:
        """A placeholder, a notice or a question left blank is no fault, and so its row stays."""
        if batch.reasons is None or batch.questions is not None or not batch.texts.null_count:
            return batch
        has_text = np.asarray(pc.not_equal(batch.reasons, NO_TEXT).fill_null(True))
        empty = batch.take(np.flatnonzero(~has_text))
        if empty.json_lines is None:
            records = [as_json(row) for row in empty.cells.to_pylist()]
        else:
            records = empty.json_lines.to_pylist()
        for line, record in zip(empty.lines, records, strict=True):
            if line not in self._bad_lines:  # a line over the limit is read as a blank one
                self._reject(BadRow(line, EMPTY_ROW, record))
        return batch.take(np.flatnonzero(has_text))

    def _reject(self, row: BadRow) -> None:
        self._dead += 1
        self._letters.write(_letter_line(self._shard, *row))


def _letter_line(shard: Shard, line: int | None, reason: str, record: str | None) -> str:
    """A whole file that is unreadable has no line and no record."""
    return json.dumps({"file": shard.path, "line": line, "reason": reason, "record": record}) + "\n"


def _fetch(path: str, scratch: Path) -> Source:
    """The reader takes local files, and undoes gzip itself."""
    if FileSystems.get_scheme(path) is None:
        return Source(path)
    local = scratch / f"input-{Path(path).name}"
    remote = FileSystems.open(path, compression_type=CompressionTypes.UNCOMPRESSED)
    with remote, local.open("wb") as file:
        shutil.copyfileobj(remote, file)
    source = Source(str(local))
    source.name = path
    return source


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
