"""Reads what is in Arrow's columns already: Parquet files and tables in memory."""

from collections.abc import Callable, Iterable, Iterator

import pyarrow as pa

from senti_tf.errors import UserError
from senti_tf.tables.readers.source import Source
from senti_tf.tables.rows import BATCH_ROWS, Rows, Sheet, unique_names
from senti_tf.tables.spreadsheet_rows import same_rows

_BATCH_BYTES = 8 << 20
_PARQUET_ROWS = 128  # at a time, since nothing tells how large its cells are once unpacked


def arrow_sheet(schema: pa.Schema, read: Callable[[], Iterable[pa.RecordBatch]]) -> Sheet:
    """Rows are numbered from 1 in place of lines."""
    names = unique_names(schema.names)
    plain = pa.schema(zip(names, map(_without_views, schema.types), strict=True))

    def numbered() -> Iterator[Rows]:
        line = 1
        for batches in _gathered(read()):
            table = (
                pa.Table.from_batches(batches).rename_columns(names).cast(plain).combine_chunks()
            )
            flat = _flattened(table)
            yield Rows(
                flat, range(line, line + len(table)), nested=None if flat is table else table
            )
            line += len(table)

    return Sheet(_flattened(plain.empty_table()).schema, numbered, spreadsheet_rows=same_rows)


def open_parquet(source: Source) -> Sheet:
    import pyarrow.parquet

    def damaged(error: Exception) -> UserError:
        return UserError(f"{source.name}: not a readable Parquet file ({error}). Export it again.")

    def read() -> Iterator[pa.RecordBatch]:
        try:
            # Without a buffer, a whole row group is read at once.
            with pyarrow.parquet.ParquetFile(
                source.keep(), buffer_size=1 << 20, pre_buffer=False
            ) as file:
                for batch in file.iter_batches(_PARQUET_ROWS, use_threads=False):
                    batch.validate(full=True)
                    yield batch
        except (pa.ArrowException, OSError) as error:
            raise damaged(error) from None

    try:
        return arrow_sheet(pyarrow.parquet.read_schema(source.keep()), read)
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise damaged(error) from None


def _gathered(batches: Iterable[pa.RecordBatch]) -> Iterator[list[pa.RecordBatch]]:
    group, rows, size = [], 0, 0
    for batch in filter(len, batches):
        group.append(batch)
        rows, size = rows + len(batch), size + batch.get_total_buffer_size()
        if rows >= BATCH_ROWS or size >= _BATCH_BYTES:
            yield group
            group, rows, size = [], 0, 0
    if group:
        yield group


def _flattened(table: pa.Table) -> pa.Table:
    while any(map(pa.types.is_struct, table.schema.types)):
        table = table.flatten()
        table = table.rename_columns(unique_names(table.column_names))
    return table


def _without_views(kind: pa.DataType) -> pa.DataType:
    """Few of Arrow's functions take the string views that polars and DuckDB write."""
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(_without_views(field.type)) for field in kind])
    if "_view" not in str(kind):
        return kind
    if pa.types.is_dictionary(kind):
        return pa.dictionary(kind.index_type, pa.string(), kind.ordered)
    if hasattr(kind, "value_type"):
        return pa.large_list(_without_views(kind.value_type))
    return {pa.string_view(): pa.string(), pa.binary_view(): pa.binary()}.get(kind, kind)
