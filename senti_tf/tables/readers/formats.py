"""Picks the reader for a source, by its content first and its name second."""

from collections.abc import Callable, Iterable, Iterator

import pyarrow as pa

from senti_tf.errors import UserError
from senti_tf.tables.options import ReadOptions
from senti_tf.tables.readers.decoding import TextFile
from senti_tf.tables.readers.delimited import open_delimited
from senti_tf.tables.readers.jsonl import is_jsonl, open_jsonl
from senti_tf.tables.readers.source import Source
from senti_tf.tables.rows import BATCH_ROWS, OnBadRow, Rows, Sheet, unique_names

_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old (.xls) or password-protected Office file",
    b"%PDF-": "a PDF",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"BZh91AY": "a bzip2 archive",
    b"\xfd7zXZ": "an xz archive",
    b"\x28\xb5\x2f\xfd": "a zstd archive",
    b"version https://git-lfs": "a Git LFS pointer",
}


def open_sheet(source: Source, options: ReadOptions, on_bad_row: OnBadRow | None = None) -> Sheet:
    for magic, kind in _OTHER_FORMATS.items():
        if source.head.startswith(magic):
            raise UserError(
                f"{source.name}: this is {kind}. Use CSV, TSV, JSONL, Parquet, xlsx or plain lines."
            )
    if source.head.startswith(b"PAR1\x15") or source.suffix == ".parquet":
        return _open_parquet(source)
    if source.head.startswith(b"PK\x03\x04") or source.suffix == ".xlsx":
        from senti_tf.tables.readers.xlsx import open_xlsx

        return open_xlsx(source, options)
    file = TextFile(source, options.encoding, on_bad_row)
    return open_jsonl(file) if is_jsonl(file) else open_delimited(file, options)


def arrow_sheet(schema: pa.Schema, read: Callable[[], Iterable[pa.RecordBatch]]) -> Sheet:
    """Rows are numbered from 1 in place of lines."""
    names = unique_names(schema.names)
    schema = pa.schema(zip(names, schema.types, strict=True))

    def numbered() -> Iterator[Rows]:
        line = 1
        for batch in filter(len, read()):
            yield Rows(pa.table(batch.columns, schema=schema), range(line, line + len(batch)))
            line += len(batch)

    return Sheet(schema, numbered)


def _open_parquet(source: Source) -> Sheet:
    import pyarrow.parquet

    def damaged(error: Exception) -> UserError:
        return UserError(f"{source.name}: not a readable Parquet file ({error}). Export it again.")

    def read() -> Iterator[pa.RecordBatch]:
        try:
            # Without a buffer, a whole row group is read at once.
            with pyarrow.parquet.ParquetFile(
                source.keep(), buffer_size=1 << 20, pre_buffer=False
            ) as file:
                for batch in file.iter_batches(BATCH_ROWS, use_threads=False):
                    batch.validate(full=True)
                    yield batch
        except (pa.ArrowException, OSError) as error:
            raise damaged(error) from None

    path = source.keep()
    try:
        return arrow_sheet(pyarrow.parquet.read_schema(path), read)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise damaged(error) from None
