"""From dicts to typed columns. The fields of a nested dict are columns with dotted names."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pyarrow as pa

from senti_tf.errors import UserError
from senti_tf.tables.cells import text_array, without_surrogates
from senti_tf.tables.rows import unique_names

MAX_KEYS = 10_000
# Past these a nested dict is kept whole, as JSON. Its keys are then data, such as ids.
_MAX_NESTED_KEYS, _MAX_DEPTH = 256, 8
_TYPES = {"bool": pa.bool_(), "int": pa.int64(), "datetime": pa.timestamp("us")}


class Shape:
    """What all the values at one place have in common. Those that no type holds become text."""

    def __init__(self, depth: int = 0) -> None:
        self._depth = depth
        self._kinds: set[str] = set()  # of the values that are not taken apart
        self._largest = 0  # of the integers
        self._fields: dict[str, Shape] | None = {} if depth < _MAX_DEPTH else None

    def add(self, values: Sequence[Any]) -> "Shape":
        kinds = {kind.__name__ for kind in set(map(type, values))} - {"NoneType"}
        if "int" in kinds:
            self._largest = max(self._largest, *(abs(v) for v in values if type(v) is int))
        if "dict" in kinds and self._fields is not None:
            records = [value for value in values if type(value) is dict]
            keys = dict.fromkeys(itertools.chain.from_iterable(records))
            if len(keys | self._fields) <= (_MAX_NESTED_KEYS if self._depth else MAX_KEYS):
                kinds.remove("dict")
                for key in keys:
                    field = self._fields.setdefault(key, Shape(self._depth + 1))
                    field.add([record.get(key) for record in records])
            elif self._depth:
                self._fields = None
            else:
                raise UserError(f"There are over {MAX_KEYS:,} keys. Give the rows the same keys.")
        self._kinds |= kinds
        return self

    def table(self, records: Sequence[Mapping[str, Any]]) -> pa.Table:
        if not self._fields:
            return pa.table({"text": pa.nulls(len(records), pa.string())})
        names, columns = zip(*self._columns(records, ()), strict=True)
        return pa.table(list(columns), unique_names(names))

    def _columns(self, values: Sequence[Any], path: tuple[str, ...]) -> Iterator[tuple[str, Any]]:
        name = without_surrogates(".".join(path))
        if self._fields is None or not (self._fields or self._kinds):
            yield name, text_array(values)
        elif self._kinds:
            yield name, self._array([None if type(value) is dict else value for value in values])
        if self._fields:
            records = [value if type(value) is dict else {} for value in values]
            for key, field in self._fields.items():
                yield from field._columns([row.get(key) for row in records], (*path, str(key)))

    def _array(self, values: Sequence[Any]) -> pa.Array:
        if self._kinds - {"int"} in ({"float"}, {"Decimal"}) and self._largest <= 2**53:
            return pa.array([None if v is None else float(v) for v in values], pa.float64())
        if len(self._kinds) == 1 and self._kinds <= _TYPES.keys() and self._largest < 2**63:
            return pa.array(values, _TYPES[min(self._kinds)])
        return text_array(values)
