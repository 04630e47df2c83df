"""Collects a column's values, merges the spellings of one name, and puts them in order."""

import re
import unicodedata
from collections.abc import Callable, Collection, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from senti_tf.tables.cells import as_trimmed
from senti_tf.tables.table import Batch, Table

_ID_NAME = re.compile(r"(?i:(^|[\W_])(g?u*id|key|token|hash|url|uri|link|file)s?$)|[a-z]I[dD]s?$")
# A link, or one word with digits or capitals where no name has them.
_ID = re.compile(r"\w+://|(?!.*\s)(?=.*\d[A-Za-z]|(?=.*\d).*[a-z][A-Z]|(.*[a-z][A-Z]){2})")
_IDS_TO_JUDGE = 200
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d+)?|\.\d+|[1-9]\d{0,2}(,\d{3})+(\.\d+)?)([eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_VERSION_NAME = re.compile(r"version|release|build|firmware", re.IGNORECASE)

# None for a value that has no place in the order, such as "" or "Varies with device".
Place = tuple[tuple[int, float, str], ...] | None


class ValueColumn:
    def __init__(self, name: str, cells: Callable[[Table, Batch], pa.Array]) -> None:
        self.name, self._cells = name, cells
        self._parts: list[pa.DictionaryArray] = []
        self.notes: list[str] = []

    def add(self, table: Table, batch: Batch) -> None:
        self._parts.append(as_trimmed(self._cells(table, batch)).dictionary_encode())

    def finish(self) -> pd.Categorical:
        """In order, with "" last. A name takes its commonest spelling."""
        written = pa.chunked_array(self._parts).to_pandas().array
        self._parts.clear()
        spellings = written.categories.tolist()
        same_as = comparable(self.name, spellings)
        rarest_first = np.argsort(-np.bincount(written.codes), kind="stable")[::-1]
        commonest = {same_as(spellings[i]): spellings[i] for i in rarest_first}
        names = [commonest[same_as(spelling)] for spelling in spellings]
        if merged := [pair for pair in zip(spellings, names, strict=True) if pair[0] != pair[1]]:
            note = 'Case and spacing are ignored: "{:.40}" counts as "{:.40}".'
            self.notes.append(note.format(*merged[0]))
        return in_order(self.name, names).take(written.codes)


def in_order(column: str, values: Sequence[str]) -> pd.Categorical:
    distinct = set(values)
    key = sort_key(column, distinct)
    order = sorted(distinct, key=lambda v: (not v, (place := key(v)) is None, place or (), v))
    return pd.Categorical(values, pd.Index(order, dtype=object))


def comparable(column: str, values: Sequence[str]) -> Callable[[str], str]:
    """Evens out case, spacing and Unicode form, unless the column holds ids."""
    judged = list(filter(None, values[:_IDS_TO_JUDGE]))
    ids = sum(_ID.match(value[:40]) is not None for value in judged)
    if _ID_NAME.search(column) or ids > len(judged) / 2:
        return str
    return lambda value: " ".join(unicodedata.normalize("NFKC", value).casefold().split())


def sort_key(column: str, values: Collection[str]) -> Callable[[str], Place]:
    """As numbers if the column holds those, and else in natural order."""
    with_digits = [value for value in values if re.search(r"\d", value)]
    is_mostly_digits = 2 * len(with_digits) > len(values) - 2
    are_numbers = is_mostly_digits and all(map(_NUMBER.fullmatch, with_digits))
    # Whoever writes decimals pads all of them or none, so 9.10 beside 9.9 is a version.
    fractions = {value.partition(".")[2] for value in with_digits} - {""}
    is_padded_unevenly = len({*map(len, fractions)}) > 1 and any(
        len(fraction) > 1 and fraction.endswith("0") for fraction in fractions
    )
    if with_digits and are_numbers and not (is_padded_unevenly or _VERSION_NAME.search(column)):
        return _as_number
    return _naturally


def _as_number(value: str) -> Place:
    if not _NUMBER.fullmatch(value):
        return None
    return ((0, float(value.replace(",", "" if _THOUSANDS.fullmatch(value) else ".")), ""),)


def _naturally(value: str) -> Place:
    """A leading v and trailing zeros say nothing: v9.1.0 is 9.1."""
    value = re.sub(r"^v(?=\d)|(?<=\d)(\.0){1,9}$", "", value.casefold())
    parts = re.findall(r"(\d+)|(\D+)", value)
    place = [(0, float(number), "") if number else (1, 0, word) for number, word in parts]
    return tuple(place) or None
