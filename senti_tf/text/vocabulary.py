"""Words and their ids, and the file that the exported graph loads them from."""

from __future__ import annotations

import dataclasses
from pathlib import Path

UNKNOWN_ID = 0
MISSING = -1  # what a lookup gives for a key that is not listed
# Every vocabulary starts with these, so an id alone tells whether a word ends a clause.
SOFT_BREAKS = (",", "and", "-", "&", ":", "or", "so", "because", "than")
HARD_BREAKS = (
    *(".", "!", "?", ";", "...", "..", "!!", "!!!", "—", "–"),
    *("but", "however", "though", "although", "tho", "while", "whereas", "yet", "unlike"),
    *("except", "despite", "meanwhile"),
)
RESERVED = ("<unknown>", *SOFT_BREAKS, *HARD_BREAKS, "url", "author")
FILE_NAME = "vocabulary.tsv"


@dataclasses.dataclass(frozen=True)
class Vocabulary:
    words: list[str]  # by id: the reserved words, then the most frequent first
    aliases: dict[str, int]  # further keys that lead to those ids

    def __len__(self) -> int:
        return len(self.words)

    def ids(self) -> dict[str, int]:
        return {word: word_id for word_id, word in enumerate(self.words)} | self.aliases

    def save(self, path: Path) -> None:
        lines = (f"{key}\t{word_id}\n" for key, word_id in self.ids().items())
        path.write_text("".join(lines), encoding="utf-8", newline="\n")

    @classmethod
    def load(cls, path: Path) -> Vocabulary:
        return cls.parse(path.read_text(encoding="utf-8"))

    @classmethod
    def parse(cls, content: str) -> Vocabulary:
        words: list[str] = []
        aliases = {}
        for line in content.split("\n")[:-1]:
            key, word_id = line.split("\t")
            if int(word_id) == len(words):
                words.append(key)
            else:
                aliases[key] = int(word_id)
        return cls(words, aliases)
