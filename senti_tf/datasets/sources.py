"""Opens whatever a command can read: a file, a pipe, a table in memory or a TFDS data set."""

import itertools
from collections.abc import Iterator

import pyarrow as pa

from senti_tf.tables.options import DEFAULT_OPTIONS, ReadOptions
from senti_tf.tables.readers.arrow import arrow_sheet
from senti_tf.tables.rows import BATCH_ROWS, text_schema
from senti_tf.tables.table import Table, TableSource, open_table


def open_source(
    source: TableSource, options: ReadOptions = DEFAULT_OPTIONS, *, single_pass: bool = False
) -> Table:
    """As `open_table`, and it also takes "tfds:NAME/SPLIT"."""
    if not (isinstance(source, str) and source.startswith("tfds:")):
        return open_table(source, options, single_pass=single_pass)
    from senti_tf.datasets.tfds_source import read_tfds

    spec = source.removeprefix("tfds:")
    schema = text_schema(list(next(read_tfds(spec), ["text"])))

    def read() -> Iterator[pa.RecordBatch]:
        rows = read_tfds(spec)
        while batch := list(itertools.islice(rows, BATCH_ROWS)):
            yield pa.RecordBatch.from_pylist(batch, schema)

    return Table(source, arrow_sheet(schema, read), options)
