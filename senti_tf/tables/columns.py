"""Chooses the text, label and topic columns: as asked, by name, or by their values."""

import functools
import re
import statistics
from collections.abc import Callable, Collection, Iterable, Sequence

import pyarrow as pa

from senti_tf.errors import UserError
from senti_tf.tables import labels, names, values
from senti_tf.tables.cells import as_strings
from senti_tf.tables.rows import text_schema

_SAMPLE_ROWS = 1000
_PROSE_WORDS = 2.5  # a cell, on average


class ColumnChooser:
    def __init__(self, file: str, sample: pa.Table, has_header: bool) -> None:
        self._file, self._has_header = file, has_header
        self._names: list[str] = sample.column_names
        self._is_plain_texts = not has_header or sample.schema == text_schema(["text"])
        self._values = functools.cache(
            lambda name: list(filter(values.is_filled, as_strings(sample[name][:_SAMPLE_ROWS])))
        )

    def find(self, asked: str | int, flag: str) -> str:
        """The column of that name in any case, at that 1-based position, or with that as a part."""
        asked = str(asked)
        for spelling in (str, str.casefold, names.plain):
            matches = [name for name in self._names if spelling(name) == spelling(asked)]
            if len(matches) == 1:
                return matches[0]
        if re.fullmatch(r"[0-9]{1,9}", asked) and 1 <= int(asked) <= len(self._names):
            return self._names[int(asked) - 1]
        part = re.compile(rf"(?i)(\.| - ){re.escape(asked)}$|^{re.escape(asked)} - ")
        matches = list(filter(part.search, self._names))
        if len(matches) == 1:
            return matches[0]
        raise self.error(f'no column "{asked}"', flag, matches)

    def text(self) -> str:
        possible = [name for name in self._names if self._share(values.may_be_text, name) > 0.2]
        if len(self._names) == 1 and (possible or self._is_plain_texts):
            return self._names[0]
        others = [*names.LABEL, names.PERSON]
        words = {name: self._words(name) for name in possible if not names.rank(name, others)}
        prose = [name for name in words if words[name] >= _PROSE_WORDS]
        # A nested field that few rows have, such as a quoted post's text, is not their own.
        fullest = max((len(self._values(name)) for name in prose), default=0)
        full = [
            n for n in possible if len(names.path(n)) == 1 or len(self._values(n)) > fullest / 2
        ]
        prose = [name for name in prose if name in full]
        varied = [name for name in prose if not self._repeats(name)]
        named = self._named(names.TEXT, full)
        if len(named) == 1 and not self._named(names.TEXT[:2], named):
            # A vague name, such as "message", beats no clear one, and may hold a mere status.
            named += varied if self._repeats(named[0]) else self._named(names.TEXT[:2], varied)
        empty = self._named(names.TEXT, (name for name in self._names if not self._values(name)))
        short = [name for name in full if words.get(name, 0) > (1 if self._has_header else 0)]
        unnamed = empty if empty and len(names.path(empty[0])) == 1 else varied or prose or short
        best = named or unnamed
        are_copies = len({tuple(self._values(name)) for name in best}) == 1
        return self._only(best[:1] if are_copies and self._values(best[0]) else best, "text")

    def label(self, taken: Collection[str | None], scale: str | None) -> str | None:
        free = [name for name in self._names if name not in taken]
        if scale:
            free = self._mostly(lambda v: labels.normalise(v) in labels.NAMED_SCALES[scale], free)
        candidates = self._named(names.NPS, free) if scale == labels.NPS else []
        if scale == labels.NPS:  # Under any other name, numbers up to 5 are stars.
            free = [n for n in free if self._share(lambda v: v[0] > "5" or v[:2] == "10", n)]
        candidates = candidates or (self._named(names.RATING, free) if scale else [])
        candidates = candidates or self._named(names.LABEL[:2], free)
        candidates = candidates or self._mostly(labels.is_sentiment_word, free)
        candidates = candidates or self._named(names.LABEL[2:], free)
        if not self._has_header:
            candidates = candidates or self._mostly(labels.is_small_number, free)
            candidates = candidates or [name for name in free if self._repeats(name)]
        return self._only(candidates, "label") if candidates else None

    def refuse_structure(self, name: str) -> None:
        if line := values.structured_line(self._values(name)):
            raise UserError(
                f'{self._file}: lines such as "{line:.60}" hold times or names in an unknown form. '
                "Save the texts in a column of their own, or pass --noheader to score them whole."
            )

    def topic_candidates(self, taken: Collection[str | None]) -> list[str]:
        """Columns that are topics if the texts mention their values, the likeliest first."""
        free = [name for name in self._names if name not in taken]
        if self._has_header:
            named = [name for group in names.TOPIC for name in self._named([group], free)]
            return [name for name in named if self._share(values.is_coded, name) <= 0.5]
        return [name for name in free if self._words(name) > 0]

    def error(self, problem: str, flag: str, candidates: Sequence[str] = ()) -> UserError:
        described = [
            f'\n  {number} "{name}": {" ".join(next(iter(self._values(name)), "").split()):.60}'
            for number, name in enumerate(self._names, 1)
            if name in candidates or not candidates
        ]
        return UserError(
            f"{self._file}: {problem}. Choose one with --{flag}=NAME or its number:"
            + "".join(described[:50])
        )

    def _only(self, candidates: Sequence[str], role: str) -> str:
        if len(candidates) == 1:
            return candidates[0]
        raise self.error(f"cannot tell which column is the {role}", f"{role}_column", candidates)

    def _named(self, groups: Sequence[re.Pattern[str]], among: Iterable[str]) -> list[str]:
        ranks = {name: rank for name in among if (rank := names.rank(name, groups))}
        best = min(ranks.values(), default=None)
        return [name for name in ranks if ranks[name] == best]

    def _share(self, test: Callable[[str], bool], name: str) -> float:
        cells = self._values(name)[:200]
        return sum(map(test, cells)) / max(1, len(cells))

    def _mostly(self, test: Callable[[str], bool], among: Iterable[str]) -> list[str]:
        return [name for name in among if self._share(test, name) > 0.5]

    def _words(self, name: str) -> float:
        counts = list(map(values.count_words, self._values(name)[:200]))
        return statistics.fmean(counts) if counts and statistics.median(counts) else 0

    def _repeats(self, name: str) -> bool:
        cells = self._values(name)
        return 0 < len(set(cells)) <= min(50, len(cells) / 2)
