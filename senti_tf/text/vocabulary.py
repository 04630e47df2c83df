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
# A piece starts a word or goes on with one. Those of a script without spaces have neither mark.
WORD_START, CONTINUATION = "▁", "##"
_RETIRED_KEYS = "~~ "  # formats 1 and 2 guessed at a word by its consonants
GRAMMAR_FILE = Path(__file__).with_name("grammar.toml")


def grammar_beside(path: Path) -> str:
    """The grammar of the vocabulary in that file. Formats 1 and 2 have none, and get today's."""
    own = path.with_name(GRAMMAR_FILE.name)
    return (own if own.exists() else GRAMMAR_FILE).read_text("utf-8")


@dataclasses.dataclass(frozen=True)
class Vocabulary:
    words: list[str]  # by id: the reserved words, then the most frequent first
    aliases: dict[str, int]  # further keys that lead to those ids
    # Clause words and endings. They are kept beside the words, since the weights depend on both.
    grammar: str = dataclasses.field(default_factory=lambda: GRAMMAR_FILE.read_text("utf-8"))

    def __len__(self) -> int:
        return len(self.words)

    def ids(self) -> dict[str, int]:
        return {word: word_id for word_id, word in enumerate(self.words)} | self.aliases

    @property
    def has_pieces(self) -> bool:
        """Whether it reads other languages than English in word pieces, and not as it does that."""
        return any(word.startswith(CONTINUATION) for word in self.words)

    def save(self, path: Path) -> None:
        lines = (f"{key}\t{word_id}\n" for key, word_id in self.ids().items())
        path.write_text("".join(lines), encoding="utf-8", newline="\n")
        path.with_name(GRAMMAR_FILE.name).write_text(self.grammar, "utf-8", newline="\n")

    @classmethod
    def load(cls, path: Path) -> Vocabulary:
        return cls.parse(path.read_text("utf-8"), grammar_beside(path))

    @classmethod
    def parse(cls, content: str, grammar: str) -> Vocabulary:
        words: list[str] = []
        aliases = {}
        for line in content.split("\n")[:-1]:
            key, word_id = line.split("\t")
            if int(word_id) == len(words):
                words.append(key)
            elif not key.startswith(_RETIRED_KEYS):
                aliases[key] = int(word_id)
        return cls(words, aliases, grammar)
