"""A source's text, in blocks of whole lines."""

import codecs
import io
import logging
import math
import re
from collections.abc import Iterator

import charset_normalizer

from senti_tf.errors import UserError
from senti_tf.tables.readers.source import HEAD_BYTES, Source
from senti_tf.tables.rows import BadRow, OnBadRow

logger = logging.getLogger(__name__)

BLOCK_CHARACTERS = 1 << 20
MAX_ROW_CHARACTERS = 1 << 24
_QUOTED_CHARACTERS = 1000  # of a line that is over the limit
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # what Excel saves, the strictest first

# No valid text decodes to a lone surrogate, so one marks the place of an undecodable byte.
_BAD_BYTE = "\udcff"
codecs.register_error("senti_tf.mark", lambda error: (_BAD_BYTE, error.end))


class TextFile:
    def __init__(self, source: Source, encoding: str | None, on_bad_row: OnBadRow | None) -> None:
        self.source = source
        self.name = source.name
        self._on_bad_row = on_bad_row
        self._encoding = encoding or _detect_encoding(source)
        try:
            head = source.head.decode(self._encoding, "replace").lstrip("\ufeff")
        except (LookupError, UnicodeError):
            raise UserError(
                f'Unknown encoding "{encoding}". Use a name such as utf-8, utf-16 or cp1252.'
            ) from None
        if head.count("\0") > max(2, len(head) // 5):
            raise UserError(
                f"{self.name}: this is not text. Save it as CSV, JSONL, Parquet or xlsx, "
                "or pass --encoding=utf-16-le if it is UTF-16 without a byte-order mark."
            )
        # A carriage return alone ends lines only in a file that begins so and keeps it up.
        is_old_mac = re.match(r"[^\r\n]*\r(?!\n)", head) and head.count("\r") > 2 * head.count("\n")
        self._newline = None if is_old_mac else "\n"
        self.head = io.StringIO(head, self._newline).read()

    def blocks(self) -> Iterator[tuple[int, str]]:
        """Each block, ending in a line break, after the number of its first line.

        A block may hold undecodable bytes: see `has_bad_bytes` and `admits`.
        """
        line = 1
        with io.TextIOWrapper(
            self.source.open(), self._encoding, "senti_tf.mark", self._newline
        ) as stream:
            while block := stream.read(BLOCK_CHARACTERS):
                ending = "" if block.endswith("\n") else stream.readline(MAX_ROW_CHARACTERS)
                if len(ending) == MAX_ROW_CHARACTERS:
                    start = block.rfind("\n") + 1
                    self.reject(
                        line + block.count("\n"),
                        f"this line has over {MAX_ROW_CHARACTERS:,} characters. Put each text on "
                        "a line of its own, or shorten it.",
                        (block[start:] + ending)[:_QUOTED_CHARACTERS],
                    )
                    while ending and not ending.endswith("\n"):
                        ending = stream.readline(MAX_ROW_CHARACTERS)
                    block, ending = block[:start], "\n"
                block = (block.lstrip("\ufeff") if line == 1 else block) + ending
                if block:
                    yield line, block if block.endswith("\n") else block + "\n"
                line += block.count("\n")

    def admits(self, line: int, record: str) -> bool:
        """Rejects a record that could not be decoded."""
        if is_bad := has_bad_bytes(record):
            self.reject(
                line,
                f"this row is not valid {self._encoding}. Save the file as UTF-8, or name its "
                "encoding, as in --encoding=cp1252.",
                record,
            )
        return not is_bad

    def reject(self, line: int, reason: str, record: str) -> None:
        """Stops the reading, unless somebody takes the bad rows. Then the caller skips this one."""
        if self._on_bad_row is None:
            raise UserError(f"{self.name}:{line}: {reason}")
        self._on_bad_row(BadRow(line, reason, record.replace(_BAD_BYTE, "\ufffd")))


def has_bad_bytes(text: str) -> bool:
    return _BAD_BYTE in text


def split_lines(block: str) -> list[str]:
    """Unlike str.splitlines, leaves U+0085, U+2028 and form feeds inside their texts."""
    return block.replace("\r\n", "\n").removesuffix("\n").split("\n")


def _detect_encoding(source: Source) -> str:
    end = len(source.head)
    if end == HEAD_BYTES:
        while not source.head[end - 2 : end].isascii():  # Stop short of a character cut in two.
            end -= 2
    # With no threshold, text full of emoji is not turned down as noise.
    matches = charset_normalizer.from_bytes(
        source.head[:end], cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    possible = {name for match in matches for name in match.could_be_from_charset}
    encoding = min(possible, key=_ENCODINGS.index, default="utf_8").replace("_", "-")
    if encoding == "cp1252":
        logger.info("%s: not UTF-8, so read as Windows-1252 (see --encoding).", source.name)
    return encoding
