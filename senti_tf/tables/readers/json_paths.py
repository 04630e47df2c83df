"""Finds where in a JSON file the rows are. A path is ijson's: keys and "item", joined by dots."""

import dataclasses
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from senti_tf.errors import UserError
from senti_tf.tables import names
from senti_tf.tables.options import ReadOptions
from senti_tf.tables.readers import exports
from senti_tf.tables.records import MAX_KEYS
from senti_tf.tables.results import added_names
from senti_tf.tables.values import count_words

logger = logging.getLogger(__name__)

Event = tuple[str, str, Any]  # a path, what was met there, and its value
_MAX_PATH = 2000
_ID = re.compile(r".*\d.*|[-\w]{20,}")


@dataclasses.dataclass
class _Field:
    """The strings at one path."""

    count: int = 0
    prose: set[str] = dataclasses.field(default_factory=set)  # up to two different ones


class _Rank(NamedTuple):
    """How clearly a field holds texts. The higher wins."""

    is_text_of_top_level: bool
    is_sure: bool
    is_named: bool
    has_prose: bool
    is_varied: bool


class Outline:
    """A file's lists, and its strings by path."""

    def __init__(self, file: str) -> None:
        self._file = file
        self._lists = {"": None}  # the paths of their items; "" is the file's top level
        self._fields: dict[str, _Field] = {}
        self._top_objects = 0

    def add(self, events: Iterable[Event]) -> None:
        for path, event, value in events:
            if event == "string" and value:
                if field := self._fields.get(path):
                    field.count += 1
                # Fields under ids may be countless, and must not crowd out lists and prose.
                elif len(self._fields) < MAX_KEYS * (1 + _is_prose(value) + 2 * ("item" in path)):
                    field = self._fields[path] = _Field(1)
                if field and len(field.prose) < 2 and _is_prose(value):
                    field.prose.add(value)
            elif len(path) > _MAX_PATH:
                raise UserError(f"{self._file}: the JSON is nested too deeply. Flatten it.")
            elif event == "start_array" and len(self._lists) < MAX_KEYS:
                self._lists[f"{path}.item" if path else "item"] = None
            elif event == "start_map" and not path:
                self._top_objects += 1

    def is_keyed(self, asked: Sequence[str]) -> bool:
        """Whether the file is one object, with its texts under ids rather than in a list."""
        keyed = {
            path
            for path in self._fields
            if any(map(_ID.fullmatch, path.split("."))) and self._lists_around(f"{path}.") == [""]
        }
        others = [_rank(path, self._fields[path], "") for path in self._fields.keys() - keyed]
        is_row = any(r.is_sure or r.is_text_of_top_level for r in others)
        is_row = is_row or any(name in self._fields for name in asked)
        return self._top_objects == 1 and not is_row and any(self._fields[p].prose for p in keyed)

    def rows_path(self, options: ReadOptions) -> str:
        """The outermost list that has the best texts."""
        if options.records:
            if asked := [path for path in self._lists if shown(path) == options.records]:
                return asked[-1]
            raise _error(self._file, f'no list "{options.records}"', self._lists)
        best: dict[str, tuple[_Rank, int]] = {}  # each list's best texts, and their number
        for path, field in self._fields.items():
            path = self._as_listed(path).replace(exports.TEXT_PARTS, "")
            items = path if path in self._lists else self._lists_around(path)[-1]
            rank = _rank(path[len(items) :].lstrip("."), field, items, options.text_columns)
            if (rank.is_named or rank.has_prose) and ".includes." not in f".{path}":
                best[items] = max(best.get(items, (rank, 0)), (rank, field.count))
        # A list that few rows have, such as a poll's options, is not what the file is about.
        ranks = {}
        for path, (rank, count) in best.items():
            outer = [best[items] for items in self._lists_around(path) if items in best]
            if not any(its.is_sure and its_count > count for its, its_count in outer):
                ranks[path] = rank
        top = max(ranks.values(), default=None)
        tied = dict.fromkeys(path for path in ranks if ranks[path] == top)
        outermost = [path for path in tied if not tied.keys() & self._lists_around(path)]
        if "" not in tied and "" in ranks and ranks[""].is_varied:
            outermost.insert(0, "")  # Products, say, each with its description and its reviews.
        if len(outermost) > 1:
            raise _error(self._file, "several lists hold texts", outermost)
        chosen = next(iter(outermost), "item" if "item" in self._lists else "")
        others = [p for p in best if p != chosen and best[p][0].has_prose and best[p][0].is_named]
        if shown(chosen) != "." or others:
            rest = "".join(f', not from "{shown(path)}"' for path in others[:3])
            logger.info('%s: rows from "%s"%s (see --records).', self._file, shown(chosen), rest)
        return chosen

    def has_texts_in_place_of(self, items: str) -> bool:
        return items not in self._lists and any(self._holds_texts(path) for path in self._fields)

    def whole_path(self, rows_path: str) -> str:
        """What to read whole: the rows, or what holds them where that varies or X's API does."""
        outer = rows_path.removesuffix("data.item")
        if outer + exports.INCLUDED_TWEETS in self._lists:
            return outer.rstrip(".")
        page = ["", *self._lists_around(rows_path)][-1]
        keys = rows_path.split(".")
        for path in self._fields:
            is_row = f"{self._as_listed(path)}.item.".startswith(f"{rows_path}.")
            if is_row or (page and path.startswith(page) and self._holds_texts(path, page)):
                while path.split(".")[: len(keys)] != keys:
                    keys.pop()
        return ".".join(keys)

    def _holds_texts(self, path: str, within: str = "") -> bool:
        is_listed = "item" in path.removeprefix(within).split(".")
        return bool(names.rank(path, names.TEXT[:2]) or (is_listed and self._fields[path].prose))

    def _as_listed(self, path: str) -> str:
        """A lone object, where others have a list, counts as that list's one item."""
        keys: list[str] = []
        for key in path.split("."):
            is_lone = key != "item" and ".".join([*keys, "item"]) in self._lists
            keys += ["item", key] if is_lone else [key]
        return ".".join(keys)

    def _lists_around(self, path: str) -> list[str]:
        """From the outermost in."""
        keys = path.split(".") if path else []
        outer = (".".join(keys[:count]) for count in range(len(keys)))
        return [items for items in outer if items in self._lists]


def keyed_rows(file: str, document: Any, asked: str | None) -> list[exports.Record]:
    """A row per id. Objects with the same ids are its columns, as pandas writes them."""
    found = dict(_keyed_objects(document, ""))
    chosen = {name: values for name, values in found.items() if asked in (None, name or ".")}
    if len({frozenset(values) for values in chosen.values()}) > 1 or (asked and not chosen):
        raise _error(file, "cannot tell which object holds the rows", found)
    rows: dict[str, exports.Record] = {}
    for name, values in chosen.items():
        for key, value in values.items():
            cells = value if type(value) is dict and not name else {name or "text": value}
            rows.setdefault(key, {}).update(cells)
    (id_name,) = added_names(["key"], list({name for row in rows.values() for name in row}))
    return [{id_name: key} | row for key, row in rows.items()] or [document]


def _keyed_objects(value: Any, name: str) -> Iterator[tuple[str, dict[str, Any]]]:
    if type(value) is dict and value:
        is_frame = all(type(v) is dict and "".join(v).isdigit() for v in value.values())
        if all(map(_ID.fullmatch, value)) and not is_frame:
            yield name, value
        else:
            for key, child in value.items():
                yield from _keyed_objects(child, f"{name}.{key}" if name else key)


def _error(file: str, problem: str, paths: Iterable[str]) -> UserError:
    listed = ", ".join(list(dict.fromkeys(map(shown, paths)))[:50])
    return UserError(f"{file}: {problem}. Choose one with --records=NAME: {listed}")


def shown(path: str) -> str:
    return ".".join(key for key in path.split(".") if key != "item") or "."


def _is_prose(value: str) -> bool:
    return (" " in value or not value.isascii()) and count_words(value) > 2


def _rank(name: str, field: _Field, items: str, asked: Sequence[str] = ()) -> _Rank:
    """One sentence under a vague name may be a response's status, so it is not enough."""
    if endings := tuple(f".{column}".casefold() for column in asked if not column.isdigit()):
        return _Rank(*[f".{name}".casefold().endswith(endings)] * 5)
    is_clear, is_varied = bool(names.rank(name, names.TEXT[:2])), len(field.prose) > 1
    return _Rank(
        is_text_of_top_level=is_clear and "." not in name and items in ("", "item"),
        is_sure=is_varied or (is_clear and bool(field.prose)),
        is_named=bool(names.rank(name, names.TEXT)),
        has_prose=bool(field.prose),
        is_varied=is_varied,
    )
