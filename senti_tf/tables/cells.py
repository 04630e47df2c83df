"""Cells between Python values, Arrow columns and text."""

import contextlib
import decimal
import json
import re
from collections.abc import Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

_SURROGATE = re.compile("[\ud800-\udfff]")


def text_array(values: Sequence[Any]) -> pa.Array:
    try:
        return pa.array(values, pa.string())
    except (pa.ArrowException, UnicodeError, OverflowError):
        return pa.array([_text(value) for value in values], pa.string())


def as_text(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    """Any column as strings, nested values as JSON. Nulls stay null."""
    if isinstance(column, pa.ChunkedArray):
        column = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    if pa.types.is_timestamp(column.type):
        return pc.replace_substring_regex(column.cast(pa.string()), r"\.0+($|[Z+-])", r"\1")
    if not pa.types.is_duration(column.type):
        with contextlib.suppress(pa.ArrowException):
            return column.cast(pa.string())
    return text_array(column.to_pylist())


def as_trimmed(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    """Without surrounding spaces, and with "" for null."""
    return pc.utf8_trim_whitespace(as_text(column)).fill_null("")


def as_strings(column: pa.Array | pa.ChunkedArray) -> list[str]:
    return as_trimmed(column).to_pylist()


def holds_any(cells: pa.Array, characters: str) -> bool:
    """Far quicker than a pattern. For a slice, it may go by the cells that were cut off too."""
    content = bytes(cells.buffers()[2] or b"")
    return any(character.encode() in content for character in characters)


def as_json(value: Any) -> str:
    return _JSON.encode(value)


def reopened(objects: pa.Array) -> pa.Array:
    """Each JSON object without its closing brace, ready for further keys."""
    is_empty = pc.match_substring_regex(objects, r"\A\{\s*\}")
    return pc.if_else(is_empty, "{", pc.binary_replace_slice(objects, -1, 2**31, ", "))


def without_surrogates(text: str) -> str:
    """JSON escapes and command lines can hold half a character, which UTF-8 cannot."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _text(value: Any) -> str | None:
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    is_json = isinstance(value, dict | list | tuple | bool)
    return None if value is None else without_surrogates(as_json(value) if is_json else str(value))


_JSON = json.JSONEncoder(
    ensure_ascii=False,
    default=lambda value: float(value) if isinstance(value, decimal.Decimal) else _text(value),
)
