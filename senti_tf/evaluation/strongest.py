"""Picks the few rows that a report shows, from a stream of any length."""

import math
import re
from typing import Generic, TypeVar

Item = TypeVar("Item")

# What differs between copies: a retweet's marks, links, names and reference numbers.
_NOISE = re.compile(r"^rt\b|https?://\S+|@\w+:?|\d{4,}|\s")


class Strongest(Generic[Item]):
    """Keeps the items of greatest strength. Copies and retweets of a text count as one."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._kept: dict[str, tuple[float, Item]] = {}
        self.floor = -math.inf  # what is not stronger need not be offered

    def add(self, strength: float, text: str, item: Item) -> None:
        key = _NOISE.sub("", text.casefold())
        if key not in self._kept or strength > self._kept[key][0]:
            self._kept[key] = strength, item
        if len(self._kept) > self._size:
            *best, _ = sorted(self._kept.items(), key=lambda entry: -entry[1][0])
            self._kept, self.floor = dict(best), best[-1][1][0]

    def items(self) -> list[Item]:
        """The strongest first."""
        return [item for _, item in sorted(self._kept.values(), key=lambda kept: -kept[0])]
