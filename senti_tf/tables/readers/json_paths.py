"""Finds where in a JSON file the rows are. A path is ijson's: keys and "item", joined by dots."""

import dataclasses
from collections.abc import Iterable
from typing import Any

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
            asked = (path for path in reversed(self._lists) if shown(path) == options.records)
            if (path := min(asked, key=lambda path: (not path, len(path)), default=None)) is None:
                raise self._error(f'no list "{options.records}"', self._lists)
            return path
        best: dict[str, tuple[tuple[bool, bool, bool], int]] = {}
        for path, field in self._fields.items():
            if ".includes." not in f".{path}":
                path = path.replace(exports.TEXT_PARTS, "")
                owner = max((items for items in self._lists if _is_in(path, items)), key=len)
                if any(rank := _rank(path[len(owner) :].lstrip("."), field, options)):
                    best[owner] = max(best.get(owner, (rank, 0)), (rank, field.count))
        # A list that few rows have, such as a poll's options, is not what the file is about.
        ranks = {
            path: rank
            for path, (rank, count) in best.items()
            if not any(_is_in(path, up) and r[0] and count < n for up, (r, n) in best.items())
        }
        tied = [path for path in ranks if ranks[path] == max(ranks.values())]
        outermost = [
            path for path in tied if not any(up != path and _is_in(path, up) for up in tied)
        ]
        if len(outermost) > 1:
            raise self._error("several lists hold texts", outermost)
        return next(iter(outermost), "item" if "item" in self._lists else "")

    def responses_path(self, rows_path: str) -> str:
        """What to read whole: the rows, or the responses of X's API that they depend on."""
        outer = rows_path.removesuffix("data.item")
        return outer.rstrip(".") if outer + exports.INCLUDED_TWEETS in self._lists else rows_path

    def _error(self, problem: str, paths: Iterable[str]) -> UserError:
        listed = ", ".join(list(dict.fromkeys(map(shown, paths)))[:50])
        return UserError(f"{self._file}: {problem}. Choose one with --records=NAME: {listed}")


def shown(path: str) -> str:
    return ".".join(key for key in path.split(".") if key != "item") or "."


def _is_in(path: str, outer: str) -> bool:
    return not outer or f"{path}.".startswith(f"{outer}.")


def _rank(name: str, field: _Field, options: ReadOptions) -> tuple[bool, bool, bool]:
    """One sentence under a vague name may be a response's status, so it is not enough."""
    if options.text_column and not str(options.text_column).isdigit():
        is_asked = f".{name}".casefold().endswith(f".{options.text_column}".casefold())
        return is_asked, is_asked, is_asked
    is_sure = len(field.prose) > 1 or bool(field.prose and names.rank(name, names.TEXT[:2]))
    return is_sure, bool(names.rank(name, names.TEXT)), bool(field.prose)
