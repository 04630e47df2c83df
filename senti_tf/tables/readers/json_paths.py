"""Finds where in a JSON file the rows are. A path is ijson's: keys and "item", joined by dots."""

import dataclasses
from collections.abc import Iterable
from typing import Any, NamedTuple

from senti_tf.errors import UserError
from senti_tf.tables import names
from senti_tf.tables.options import ReadOptions
from senti_tf.tables.readers import exports
from senti_tf.tables.records import MAX_KEYS
from senti_tf.tables.values import count_words

Event = tuple[str, str, Any]  # a path, what was met there, and its value
_MAX_PATH = 2000


@dataclasses.dataclass
class _Field:
    """The strings at one path."""

    count: int = 0
    prose: set[str] = dataclasses.field(default_factory=set)  # up to two different ones


class _Rank(NamedTuple):
    """How clearly a field holds texts. The higher wins."""

    is_sure: bool
    is_named: bool
    has_prose: bool


class Outline:
    """A file's lists, and its strings by path."""

    def __init__(self, file: str) -> None:
        self._file = file
        self._lists = {"": None}  # the paths of their items; "" is the file's top level
        self._fields: dict[str, _Field] = {}

    def add(self, events: Iterable[Event]) -> None:
        for path, event, value in events:
            if event == "string" and value:
                if field := self._fields.get(path):
                    field.count += 1
                elif len(self._fields) < MAX_KEYS:
                    field = self._fields[path] = _Field(1)
                if field and len(field.prose) < 2 and " " in value and count_words(value) > 2:
                    field.prose.add(value)
            elif len(path) > _MAX_PATH:
                raise UserError(f"{self._file}: the JSON is nested too deeply. Flatten it.")
            elif event == "start_array" and len(self._lists) < MAX_KEYS:
                self._lists[f"{path}.item" if path else "item"] = None

    def rows_path(self, options: ReadOptions) -> str:
        """The outermost list that has the best texts."""
        if options.records:
            if asked := [path for path in self._lists if shown(path) == options.records]:
                return asked[-1]
            raise self._error(f'no list "{options.records}"', self._lists)
        best: dict[str, tuple[_Rank, int]] = {}  # each list's best texts, and their number
        for path, field in self._fields.items():
            path = path.replace(exports.TEXT_PARTS, "")
            items = path if path in self._lists else self._lists_around(path)[-1]
            rank = _rank(path[len(items) :].lstrip("."), field, options)
            if any(rank) and ".includes." not in f".{path}":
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
        if len(outermost) > 1:
            raise self._error("several lists hold texts", outermost)
        return next(iter(outermost), "item" if "item" in self._lists else "")

    def responses_path(self, rows_path: str) -> str:
        """What to read whole: the rows, or the responses of X's API that they depend on."""
        outer = rows_path.removesuffix("data.item")
        return outer.rstrip(".") if outer + exports.INCLUDED_TWEETS in self._lists else rows_path

    def _lists_around(self, path: str) -> list[str]:
        """From the outermost in."""
        keys = path.split(".") if path else []
        outer = (".".join(keys[:count]) for count in range(len(keys)))
        return [items for items in outer if items in self._lists]

    def _error(self, problem: str, paths: Iterable[str]) -> UserError:
        listed = ", ".join(list(dict.fromkeys(map(shown, paths)))[:50])
        return UserError(f"{self._file}: {problem}. Choose one with --records=NAME: {listed}")


def shown(path: str) -> str:
    return ".".join(key for key in path.split(".") if key != "item") or "."


def _rank(name: str, field: _Field, options: ReadOptions) -> _Rank:
    """One sentence under a vague name may be a response's status, so it is not enough."""
    if options.text_column and not str(options.text_column).isdigit():
        is_asked = f".{name}".casefold().endswith(f".{options.text_column}".casefold())
        return _Rank(is_asked, is_asked, is_asked)
    is_sure = len(field.prose) > 1 or bool(field.prose and names.rank(name, names.TEXT[:2]))
    return _Rank(is_sure, bool(names.rank(name, names.TEXT)), bool(field.prose))
