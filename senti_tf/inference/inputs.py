"""From what Python callers pass to the byte strings that the graph takes."""

import sys
from collections.abc import Iterable, Mapping, Set
from typing import Any

import numpy as np
from numpy.typing import NDArray

from senti_tf.errors import UserError


def _is_missing(value: Any) -> bool:
    if value is None or (isinstance(value, float | np.floating) and np.isnan(value)):
        return True
    pandas = sys.modules.get("pandas")  # only a caller who has imported pandas can pass its NA
    return pandas is not None and value is pandas.NA


def encode(values: Iterable[Any], what: str = "texts") -> tuple[NDArray[Any], list[int]]:
    """Returns an array of UTF-8 bytes, and the rows that held None or NaN and are now empty.

    A bare string is one text.
    """
    if isinstance(values, str | bytes):
        values = [values]
    if (
        not isinstance(values, Iterable)
        or isinstance(values, Mapping | Set)
        or getattr(values, "ndim", 1) != 1
    ):
        raise UserError(
            f"{what} is a {type(values).__name__}, not a sequence of strings. "
            'Pass a list, or one column such as frame["text"].'
        )
    listed = values.tolist() if hasattr(values, "tolist") else list(values)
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

    encoded = (
        value.encode("utf-8", "replace") if isinstance(value, str) else encode_other(row, value)
        for row, value in enumerate(listed)
    )
    return np.fromiter(encoded, object, len(listed)), missing


def encode_topics(topics: Iterable[Any], text_count: int) -> NDArray[Any]:
    encoded, _ = encode(topics, "topics")
    if isinstance(topics, str | bytes):
        return encoded.repeat(text_count)
    if len(encoded) != text_count:
        raise UserError(
            f"There are {text_count} texts and {len(encoded)} topics. Pass one string for all "
            "the texts, or one topic for each."
        )
    return encoded
