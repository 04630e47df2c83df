"""Picks the writer for a format, and imports only that one's library."""

import itertools
from collections.abc import Iterable
from typing import IO

from senti_tf.tables.scored import ScoredBatch
from senti_tf.tables.writers.delimited import write_delimited
from senti_tf.tables.writers.jsonl import write_jsonl


def write_batches(
    batches: Iterable[ScoredBatch], file: IO[bytes], format: str, escape_formulas: bool
) -> None:
    if format == "jsonl":
        write_jsonl(batches, file)
    elif format == "parquet":
        import pyarrow.parquet

        first = next(tables := (batch.joined(keep_structs=True) for batch in batches))
        with pyarrow.parquet.ParquetWriter(file, first.schema) as writer:
            for table in itertools.chain([first], tables):
                writer.write_table(table)
    elif format == "xlsx":
        from senti_tf.tables.writers.xlsx import write_xlsx

        write_xlsx(batches, file)
    else:
        write_delimited(batches, file, {"csv": ",", "tsv": "\t"}[format], escape_formulas)
