"""Writes Parquet, keeping the input's column types."""

import itertools
from collections.abc import Iterable
from typing import IO

import pyarrow.parquet

from senti_tf.tables.scored import ScoredBatch


def write_parquet(batches: Iterable[ScoredBatch], file: IO[bytes]) -> None:
    tables = (batch.joined() for batch in batches)
    first = next(tables)
    with pyarrow.parquet.ParquetWriter(file, first.schema) as writer:
        for table in itertools.chain([first], tables):
            writer.write_table(table)
