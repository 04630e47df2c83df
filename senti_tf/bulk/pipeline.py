"""Scores globs of files on any Beam runner."""

import dataclasses
import itertools
import json
import logging
import re
import secrets
import shutil
from pathlib import Path

from apache_beam.io.filesystem import BeamIOError
from apache_beam.io.filesystems import FileSystems

from senti_tf.bulk.job import DEAD_LETTERS, BulkJob, Receipt, Shard
from senti_tf.bulk.runner import run_shards
from senti_tf.bulk.shard import set_up_file_systems
from senti_tf.errors import UserError
from senti_tf.inference.manifest import BUNDLED, Manifest, find_model

_logger = logging.getLogger(__name__)


def run(job: BulkJob) -> Receipt:
    """Returns the totals. Raises UserError if no file at all can be read."""
    set_up_file_systems(job)
    output = job.output + "part" if job.output.endswith("/") else job.output
    job = dataclasses.replace(job, output=_absolute(output), model=_pinned(job.model))
    folder, name = FileSystems.split(job.output)
    # Receipts bring the counts back on runners that have no metrics, such as Dask's.
    work = FileSystems.join(folder, f".{name}-partial-{secrets.token_hex(4)}", "")
    shards = _plan(job, work)
    if not FileSystems.exists(work):
        FileSystems.mkdirs(work)
    try:
        run_shards(shards, job)
        receipts = [_read_receipt(shard.receipt) for shard in shards]
    finally:
        if FileSystems.get_scheme(work):
            FileSystems.delete([work])
        else:  # Beam would leave the empty folder
            shutil.rmtree(work)

    failures = list(dict.fromkeys(receipt.failure for receipt in receipts if receipt.failure))
    if all(receipt.failure for receipt in receipts):
        FileSystems.delete([shard.dead_letters for shard in shards if shard.part == 0])
        raise UserError(failures[0])
    total = Receipt(
        sum(r.scored for r in receipts),
        sum(r.dead for r in receipts),
        sum(r.withheld for r in receipts),
    )
    _logger.info("Scored %s rows into %s-*.%s.", f"{total.scored:,}", job.output, job.format)
    if total.withheld:
        _logger.warning(
            "%s of them are in another language, and so have empty results; --any_language would "
            "answer.",
            f"{total.withheld:,}",
        )
    for failure in failures:
        _logger.warning("Left out a whole file. %s", failure)
    if total.dead:
        _logger.warning(
            "%s bad record(s) are in %s%s-*.", f"{total.dead:,}", job.output, DEAD_LETTERS
        )
    return total


def _plan(job: BulkJob, work: str) -> list[Shard]:
    paths = []
    for pattern in job.patterns:
        if not (found := _match(_absolute(pattern))):
            raise UserError(f"No file matches {pattern}. Check the path.")
        paths += found
    parts = list(itertools.product(sorted(set(paths)), range(job.parts_per_file)))
    shards = []
    for index, (path, part) in enumerate(parts):
        number = f"{index:05}-of-{len(parts):05}"
        scored = f"{job.output}-{number}.{job.format}"
        dead_letters = f"{job.output}{DEAD_LETTERS}-{number}.jsonl"
        shards.append(Shard(path, part, scored, dead_letters, work + number))

    is_output = re.compile(rf"{re.escape(job.output)}({DEAD_LETTERS})?-\d+-of-\d+\.\w+").fullmatch
    if clash := next(filter(is_output, paths), None):
        raise UserError(f"{clash}: this input is named like an output. Choose another --output.")
    replaced = {name for shard in shards for name in (shard.scored, shard.dead_letters)}
    if stale := sorted(set(filter(is_output, _match(f"{job.output}*"))) - replaced):
        raise UserError(
            f"{stale[0]}: this is from a run over other files, and its rows would mix with the "
            "new ones. Remove that run's outputs, or choose another --output."
        )
    return shards


def _match(pattern: str) -> list[str]:
    try:
        return [found.path for found in FileSystems.match([pattern])[0].metadata_list]
    except (BeamIOError, ValueError) as error:
        raise UserError(f"Cannot list {pattern}: {error}") from None


def _absolute(path: str) -> str:
    """Workers may have another current folder."""
    return path if FileSystems.get_scheme(path) else str(Path(path).expanduser().absolute())


def _pinned(model: str) -> str:
    """A version that is pushed during the run must not score some of the rows."""
    folder = find_model(model)
    Manifest.load(folder)
    return model if model in BUNDLED else str(folder.absolute())


def _read_receipt(path: str) -> Receipt:
    with FileSystems.open(path) as file:
        return Receipt(**json.load(file))
