"""What a bulk run is to do, and its units of work."""

import dataclasses
from typing import NamedTuple

from senti_tf.tables.options import DEFAULT_OPTIONS, ReadOptions

FORMATS = ("jsonl", "csv", "tsv", "parquet")
DEAD_LETTERS = ".dead_letters"
EMPTY_ROW = "the row has no text"


@dataclasses.dataclass(frozen=True)
class BulkJob:
    patterns: tuple[str, ...]
    output: str  # a prefix
    model: str = "default"
    any_language: bool = False
    format: str = "jsonl"
    topics: tuple[str, ...] = ()
    options: ReadOptions = DEFAULT_OPTIONS
    parts_per_file: int = 1
    escape_formulas: bool = True
    beam_arguments: tuple[str, ...] = ()


class Shard(NamedTuple):
    """Every `parts_per_file`th batch of one input, from batch number `part` on.

    Its outputs have fixed names, so running it again replaces them and doubles no row.
    """

    path: str
    part: int
    scored: str
    dead_letters: str
    receipt: str


@dataclasses.dataclass(frozen=True)
class Receipt:
    scored: int = 0
    dead: int = 0
    withheld: int = 0  # of those scored, for their language
    failure: str = ""  # why the whole file is unreadable
