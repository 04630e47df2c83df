"""A source's text, in blocks of whole lines."""

import io
import logging
import re
from collections.abc import Iterator

import chardet

from senti_tf.errors import UserError
from senti_tf.tables.cells import without_surrogates
from senti_tf.tables.readers.source import HEAD_BYTES, Source
from senti_tf.tables.rows import BadRow, OnBadRow

logger = logging.getLogger(__name__)

BLOCK_CHARACTERS = 1 << 20
MAX_ROW_CHARACTERS = 1 << 24
# Unicode, and the code pages that Windows saves text in.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "gb18030", "big5", "cp874", "cp932", "cp949"]
_ENCODINGS += [f"cp{page}" for page in range(1250, 1258)]
_RIVAL = 0.8  # of the best guess's confidence


class TextFile:
    def __init__(self, source: Source, encoding: str | None, on_bad_row: OnBadRow | None) -> None:
        self.source, self.name, self._on_bad_row = source, source.name, on_bad_row
        self._encoding = encoding or _detect_encoding(source)
        try:
            head = source.head.decode(self._encoding, "replace").lstrip("\ufeff")
        except (LookupError, UnicodeError):
            raise UserError(f'Unknown encoding "{encoding}". Use a name like cp1252.') from None
        if head.count("\0") > max(2, len(head) // 5):
            raise UserError(
                f"{self.name}: this is not text. Save it as CSV, JSON, Parquet or xlsx, "
                "or pass --encoding=utf-16-le if it is UTF-16 without a byte-order mark."
            )
        # A carriage return alone ends lines only in a file that begins so and keeps it up.
        is_old_mac = re.match(r"[^\r\n]*\r(?!\n)", head) and head.count("\r") > 2 * head.count("\n")
        self._newline = None if is_old_mac else "\n"
        self.head = io.StringIO(head, self._newline).read()

    def blocks(self, whole_lines: bool = True) -> Iterator[tuple[int, str]]:
        """Each block, after the number of its first line. See `admits` for undecodable bytes."""
        line = 1
        with self.source.open() as raw:
            stream = io.TextIOWrapper(raw, self._encoding, "surrogateescape", self._newline)
            while block := stream.read(BLOCK_CHARACTERS):
                if whole_lines and not block.endswith("\n"):
                    block = self._finish_line(block, line, stream)
                yield line, block.lstrip("\ufeff") if line == 1 else block
                line += block.count("\n")

    def _finish_line(self, block: str, line: int, stream: io.TextIOWrapper) -> str:
        ending = stream.readline(MAX_ROW_CHARACTERS)
        if len(ending) < MAX_ROW_CHARACTERS:
            return block + (ending.removesuffix("\n") + "\n")
        start = block.rfind("\n") + 1
        reason = f"this line has over {MAX_ROW_CHARACTERS:,} characters. Split or shorten it."
        self.reject(line + block.count("\n"), reason, (block[start:] + ending)[:1000])
        while ending and not ending.endswith("\n"):
            ending = stream.readline(MAX_ROW_CHARACTERS)
        return block[:start] + "\n"

    def lines(self) -> Iterator[Iterator[tuple[int, str]]]:
        """Each block's lines, numbered. Unlike for str.splitlines, U+0085 and U+2028 end none."""
        for start, block in self.blocks():
            lines = enumerate(block.replace("\r\n", "\n").split("\n")[:-1], start)
            yield lines if is_decoded(block) else (row for row in lines if self.admits(*row))

    def admits(self, line: int, record: str) -> bool:
        """Rejects a record that could not be decoded."""
        if not (decoded := is_decoded(record)):
            remedy = "Save the file as UTF-8, or name its encoding, as in --encoding=cp1252."
            self.reject(line, f"this row is not valid {self._encoding}. {remedy}", record)
        return decoded

    def reject(self, line: int, reason: str, record: str) -> None:
        """Stops the reading, unless somebody takes the bad rows. Then the caller skips this one."""
        if self._on_bad_row is None:
            raise UserError(f"{self.name}:{line}: {reason}")
        self._on_bad_row(BadRow(line, reason, without_surrogates(record)))


def is_decoded(text: str) -> bool:
    """An undecodable byte is read as a lone surrogate, which UTF-8 cannot hold."""
    try:
        text.encode()
    except UnicodeError:
        return False
    return True


def _detect_encoding(source: Source) -> str:
    guesses = chardet.detect_all(
        source.head, ignore_threshold=True, max_bytes=HEAD_BYTES, include_encodings=_ENCODINGS
    )
    rivals = [
        g["encoding"] for g in guesses if g["confidence"] >= _RIVAL * guesses[0]["confidence"]
    ]
    best, *others = [name or "utf-8" for name in rivals]
    if len({source.head.decode(name, "replace") for name in [best, *others]}) > 1:
        raise UserError(
            f"{source.name}: not UTF-8, and it could be {best} or {' or '.join(others)}. "
            f"Save it as UTF-8, or name its encoding, as in --encoding={best}."
        )
    if not (source.head.isascii() or best.lower().startswith("utf")):
        logger.info("%s: not UTF-8, so read as %s (see --encoding).", source.name, best)
    return "utf-8" if source.head.isascii() else best
