"""From what Python callers pass to the byte strings that the graph takes."""

import sys
from collections.abc import Iterable, Mapping, Set
from typing import Any

import numpy as np

from senti_tf.errors import UserError
from senti_tf.inference.strings import Strings


def _is_missing(value: Any) -> bool:
    if value is None or (isinstance(value, float | np.floating) and np.isnan(value)):
        return True
    pandas = sys.modules.get("pandas")  # only a caller who has imported pandas can pass its NA
    return pandas is not None and value is pandas.NA


def encode(values: Iterable[Any], what: str = "texts") -> tuple[Strings, list[int]]:
    """Returns the values in UTF-8, and the rows that held None or NaN and are now empty.

    A bare string is one text.
    """
    if isinstance(values, str | bytes):
        values = [values]
    if not isinstance(values, list):
        if (arrow_texts := _as_arrow(values)) is not None:
            return _from_arrow(arrow_texts)
        values = _listed(values, what)
    try:
        return Strings.from_bytes(list(map(str.encode, values))), []
    except (TypeError, UnicodeEncodeError):  # not all are strings, or one has a lone surrogate
        return _from_mixed(values, what)


def _as_arrow(values: Any) -> Any:
    """One Arrow array, if Arrow already holds these strings, as it may for a pandas column."""
    arrow = sys.modules.get("pyarrow")
    if arrow is None:
        return None
    if getattr(getattr(values, "dtype", None), "storage", None) == "pyarrow":
        values = arrow.array(values)
    is_array = isinstance(values, arrow.Array | arrow.ChunkedArray)
    if not is_array or values.type not in (arrow.string(), arrow.large_string()):
        return None
    values = values.cast(arrow.large_string())  # for 64-bit offsets; the text is not copied
    return values if isinstance(values, arrow.Array) else values.combine_chunks()


def _from_arrow(texts: Any) -> tuple[Strings, list[int]]:
    """Arrow keeps its texts end to end in UTF-8, so the graph can read them where they lie."""
    if not len(texts):
        return Strings.from_bytes([]), []
    missing = []
    if texts.null_count:
        missing = np.flatnonzero(texts.is_null().to_numpy(zero_copy_only=False)).tolist()
        texts = texts.fill_null("")
    _, offsets, content = texts.buffers()
    bounds = np.frombuffer(offsets, np.int64, texts.offset + len(texts) + 1)[texts.offset :]
    return Strings.end_to_end(np.diff(bounds), content.address + int(bounds[0]), texts), missing


def _listed(values: Any, what: str) -> list[Any]:
    if (
        not isinstance(values, Iterable)
        or isinstance(values, Mapping | Set)
        or getattr(values, "ndim", 1) != 1
    ):
        raise UserError(
            f"{what} is a {type(values).__name__}, not a sequence of strings. "
            'Pass a list, or one column such as frame["text"].'
        )
    if hasattr(values, "to_pylist"):
        return values.to_pylist()
    return values.tolist() if hasattr(values, "tolist") else list(values)


def _from_mixed(values: list[Any], what: str) -> tuple[Strings, list[int]]:
    missing = []

    def encode_other(row: int, value: Any) -> bytes:
        if isinstance(value, bytes):
            return value
        if not _is_missing(value):
            raise UserError(
                f"{what}[{row}] is of type {type(value).__name__}. Pass a string, or None for "
                "a missing one."
            )
        missing.append(row)
        return b""

    encoded = [
        value.encode("utf-8", "replace") if isinstance(value, str) else encode_other(row, value)
        for row, value in enumerate(values)
    ]
    return Strings.from_bytes(encoded), missing


def encode_topics(topics: Iterable[Any], text_count: int) -> Strings:
    encoded, _ = encode(topics, "topics")
    if isinstance(topics, str | bytes):
        return encoded[np.zeros(text_count, np.intp)]
    if len(encoded) != text_count:
        raise UserError(
            f"There are {text_count} texts and {len(encoded)} topics. Pass one string for all "
            "the texts, or one topic for each."
        )
    return encoded
