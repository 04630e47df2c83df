"""Cells between Python values, Arrow columns and text."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

_SURROGATE = re.compile("[\ud800-\udfff]")
_TYPES = {
    frozenset({"bool"}): pa.bool_(),
    frozenset({"int"}): pa.int64(),
    frozenset({"long"}): pa.int64(),
    frozenset({"int", "long"}): pa.int64(),
    frozenset({"float"}): pa.float64(),
    frozenset({"int", "float"}): pa.float64(),
    frozenset({"datetime"}): pa.timestamp("us"),
}


def infer_schema(records: Iterable[Mapping[str, Any]]) -> tuple[pa.Schema, int]:
    """Every key, and the number of records. Values that no one type holds exactly become text."""
    seen: dict[tuple[str, str], None] = {}
    count = 0
    for record in records:
        count += 1
        for key, value in record.items():
            kind = type(value).__name__
            if kind == "int" and abs(value) > 2**53:  # too long for a float64
                kind = "long" if abs(value) < 2**63 else "str"
            seen[key, kind] = None
    kinds: dict[str, set[str]] = {}
    for key, kind in seen:
        kinds.setdefault(key, set()).add(kind)
    schema = pa.schema(
        (key, _TYPES.get(frozenset(found - {"NoneType"}), pa.string()))
        for key, found in kinds.items()
    )
    return schema, count


def tabulate(records: Sequence[Mapping[str, Any]], schema: pa.Schema) -> pa.Table:
    def columns() -> Iterator[pa.Array]:
        for name, kind in zip(schema.names, schema.types, strict=True):
            values = [record.get(name) for record in records]
            yield text_array(values) if kind == pa.string() else pa.array(values, kind)

    return pa.Table.from_arrays(list(columns()), schema=schema)


def text_array(values: Sequence[Any]) -> pa.Array:
    try:
        return pa.array(values, pa.string())
    except (pa.ArrowException, UnicodeError, OverflowError):
        return pa.array([_text(value) for value in values], pa.string())


def as_text(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    """Any column as strings, nested values as JSON. Nulls stay null."""
    if isinstance(column, pa.ChunkedArray):
        column = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    if not pa.types.is_duration(column.type):
        try:
            text = column.cast(pa.string())
        except pa.ArrowException:
            pass
        else:
            if pa.types.is_timestamp(column.type):
                return pc.replace_substring_regex(text, r"\.0+($|[Z+-])", r"\1")
            return text
    return text_array(column.to_pylist())


def as_trimmed(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    """Without surrounding spaces, and with "" for null."""
    return pc.utf8_trim_whitespace(as_text(column)).fill_null("")


def as_strings(column: pa.Array | pa.ChunkedArray) -> list[str]:
    return as_trimmed(column).to_pylist()


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=_text)


def without_surrogates(text: str) -> str:
    """JSON escapes and command lines can hold half a character, which UTF-8 cannot."""
    return _SURROGATE.sub("\ufffd", text)


def _text(value: Any) -> str | None:
    if value is None:
        return None
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    is_json = isinstance(value, dict | list | tuple | bool)
    return without_surrogates(as_json(value) if is_json else str(value))
