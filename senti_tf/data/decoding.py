"""A source's text, in blocks of whole lines."""

import codecs
import io
import logging
import math
import re
from collections.abc import Iterator

import charset_normalizer

from senti_tf.data.source import HEAD_BYTES, Source
from senti_tf.errors import UserError

logger = logging.getLogger(__name__)

BLOCK_CHARACTERS = 1 << 20
MAX_ROW_CHARACTERS = 1 << 24
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # what Excel saves, the strictest first

# No valid text decodes to a lone surrogate, so one marks the place of an undecodable byte.
_BAD_BYTE = "\udcff"
codecs.register_error("senti_tf.mark", lambda error: (_BAD_BYTE, error.end))


class TextFile:
    def __init__(self, source: Source, encoding: str | None) -> None:
        self.source = source
        self.name = source.name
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
        """Each block, ending in a line break, after the number of its first line."""
        line = 1
        with io.TextIOWrapper(
            self.source.open(), self._encoding, "senti_tf.mark", self._newline
        ) as stream:
            while block := stream.read(BLOCK_CHARACTERS):
                ending = "" if block.endswith("\n") else stream.readline(MAX_ROW_CHARACTERS)
                if len(ending) == MAX_ROW_CHARACTERS:
                    line += block.count("\n")
                    raise UserError(
                        f"{self.name}:{line}: this line has over {MAX_ROW_CHARACTERS:,} "
                        "characters. Put each text on a line of its own, or shorten it."
                    )
                block = (block.lstrip("\ufeff") if line == 1 else block) + ending
                if (position := block.find(_BAD_BYTE)) >= 0:
                    line += block.count("\n", 0, position)
                    raise UserError(
                        f"{self.name}:{line}: this line is not valid {self._encoding}. Save the "
                        "file as UTF-8, or name its encoding, as in --encoding=cp1252."
                    )
                if block:
                    yield line, block if block.endswith("\n") else block + "\n"
                line += block.count("\n")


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
