"""Writes one JSON object a line. Rows that were read from JSONL keep their exact text."""

import json.encoder
from collections.abc import Iterable
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc

from senti_tf.tables.cells import as_json, as_text, reopened
from senti_tf.tables.scored import ScoredBatch
from senti_tf.tables.writers.lines import join_rows

# Legal in JSON, but many programs take them for the end of a line.
_LINE_BREAKS = "\x85\u2028\u2029"


def write_jsonl(batches: Iterable[ScoredBatch], file: IO[bytes]) -> None:
    for scored in batches:
        if scored.batch.json_lines is None:
            opening, table = "{", scored.joined(keep_structs=True)
        else:
            opening, table = reopened(scored.batch.json_lines), scored.added()
        parts = [opening]
        for name, column in zip(table.column_names, table.columns, strict=True):
            parts += [f"{as_json(name)}: ", _values(column), ", "]
        lines = join_rows([*parts[:-1], "}"])
        for character in _LINE_BREAKS:
            lines = lines.replace(character.encode(), b"\\u%04x" % ord(character))
        file.write(lines)


def _values(column: pa.ChunkedArray) -> pa.Array:
    kind = column.type
    if pa.types.is_floating(kind):
        column = pc.if_else(pc.is_finite(column.cast(pa.float64())), column, None)
    values = as_text(column)
    is_bare = (
        pa.types.is_floating(kind)
        or pa.types.is_integer(kind)
        or pa.types.is_boolean(kind)
        or pa.types.is_nested(kind)
    )
    if not is_bare:
        quoted = map(json.encoder.encode_basestring, values.fill_null("").to_pylist())
        values = pc.if_else(values.is_valid(), pa.array(list(quoted), pa.string()), None)
    return values.fill_null("null")
