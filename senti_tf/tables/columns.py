"""Chooses the text, label and topic columns: as asked, by name, or by their values."""

import re
import statistics
from collections.abc import Callable, Iterable, Sequence

import pyarrow as pa

from senti_tf.errors import UserError
from senti_tf.tables import labels, names
from senti_tf.tables.cells import as_strings
from senti_tf.tables.readers import header

_SAMPLE_ROWS = 1000
_WORD = re.compile(r"(?<!\S)[^\s\d]*[^\W\d_]")
_TIME = re.compile(r".{0,20}\d\d:\d\d:\d\d.{0,12}")


class ColumnChooser:
    def __init__(self, file: str, sample: pa.Table, has_header: bool) -> None:
        self._file, self._has_header = file, has_header
        self._sample = sample.slice(0, _SAMPLE_ROWS)
        self._names: list[str] = sample.column_names

    def find(self, asked: str | int, flag: str) -> str:
        """The column of that name, in any case, or at that 1-based position."""
        asked = str(asked)
        for spelling in (str, str.casefold, names.plain):
            matches = [name for name in self._names if spelling(name) == spelling(asked)]
            if len(matches) == 1:
                return matches[0]
        if re.fullmatch(r"[0-9]{1,9}", asked) and 1 <= int(asked) <= len(self._names):
            return self._names[int(asked) - 1]
        raise self.error(f'no column "{asked}"', flag)

    def text(self) -> str:
        if len(self._names) == 1:
            return self._names[0]
        named = self._named(names.TEXT, self._names)
        # A column such as "tweet" may hold ids or counts.
        named = self._named(names.TEXT, filter(self._may_be_text, self._names)) or named
        if len(named) == 1 and (self._may_be_text(named[0]) or not self._prose(self._names)):
            return named[0]
        if len(named) > 1:
            return self._only(named, "text")
        wordy = [name for name in self._names if self._words(name) > 0]
        wordy = [name for name in wordy if not names.is_named(name, *names.LABEL)]
        return self._only(self._prose(wordy) or wordy, "text")

    def label(self, taken: Sequence[str | None]) -> str | None:
        free = [name for name in self._names if name not in taken]
        candidates = self._named(names.LABEL[:2], free)
        candidates = candidates or self._mostly(labels.is_sentiment_word, free)
        candidates = candidates or self._named(names.LABEL[2:], free)
        if not self._has_header:
            candidates = candidates or self._mostly(labels.is_small_number, free)
            candidates = candidates or [name for name in free if self._repeats(name)]
        return self._only(candidates, "label") if candidates else None

    def topic_candidates(self, taken: Sequence[str | None]) -> list[str]:
        """Columns that are topics if their values occur in the texts, the likeliest first."""
        free = [name for name in self._names if name not in taken]
        if self._has_header:
            named = [name for group in names.TOPIC for name in self._named([group], free)]
            return [name for name in named if not self._mostly(header.is_coded, [name])]
        return [name for name in free if self._words(name) > 0]

    def error(self, problem: str, flag: str) -> UserError:
        described = [
            f'{number} "{name if self._has_header else next(iter(self._values(name)), ""):.40}"'
            for number, name in enumerate(self._names[:50], 1)
        ]
        listing = "The columns are" if self._has_header else "There is no header; the columns hold"
        return UserError(
            f"{self._file}: {problem}. {listing} {', '.join(described)}. "
            f"Choose one with --{flag}=NAME or its number."
        )

    def _only(self, candidates: Sequence[str], role: str) -> str:
        if len(candidates) == 1:
            return candidates[0]
        rivals = f" ({' or '.join(candidates[:10])})" if candidates and self._has_header else ""
        raise self.error(f"cannot tell which column is the {role}{rivals}", f"{role}_column")

    def _named(self, groups: Iterable[re.Pattern[str]], among: Iterable[str]) -> list[str]:
        among = list(among)
        matches = ([name for name in among if names.is_named(name, group)] for group in groups)
        return next(filter(None, matches), [])

    def _values(self, name: str) -> list[str]:
        return [value[:500] for value in as_strings(self._sample[name]) if value]

    def _mostly(self, test: Callable[[str], bool], among: Iterable[str]) -> list[str]:
        columns = {name: self._values(name) for name in among}
        return [name for name, cells in columns.items() if sum(map(test, cells)) > len(cells) / 2]

    def _may_be_text(self, name: str) -> bool:
        return names.is_named(name, *names.TEXT) and not self._mostly(header.is_coded, [name])

    def _words(self, name: str) -> float:
        """Mean words a cell, not counting dates, sentiments and nested values."""
        counts = [
            0
            if header.is_coded(cell) or _TIME.fullmatch(cell) or cell.startswith(('{"', "[{"))
            else len(_WORD.findall(cell))
            for cell in self._values(name)[:200]
        ]
        return statistics.fmean(counts) if counts and statistics.median(counts) else 0

    def _prose(self, among: Iterable[str]) -> list[str]:
        prose = [name for name in among if self._words(name) >= 2.5]
        return [name for name in prose if not self._repeats(name)] or prose

    def _repeats(self, name: str) -> bool:
        values = self._values(name)
        return 0 < len(set(values)) <= min(50, len(values) / 2)


def count_mentions(texts: Iterable[str | None], topics: Iterable[str]) -> int:
    """How many topics occur in their texts, whatever the case, @, # and spacing."""
    return sum(
        _squeeze(topic) in _squeeze(text or "") for text, topic in zip(texts, topics, strict=True)
    )


def _squeeze(text: str) -> str:
    return re.sub(r"[\s@#_]", "", text.casefold())
