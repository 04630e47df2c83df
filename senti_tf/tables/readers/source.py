"""The bytes of a file or a pipe, decompressed."""

import bz2
import contextlib
import functools
import gzip
import io
import lzma
import re
import shutil
import sys
import tempfile
import weakref
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from backports import zstd

from senti_tf.errors import UserError

HEAD_BYTES = 1 << 20
_LONG_WINDOW = {zstd.DecompressionParameter.window_log_max: 31}  # as in Reddit's dumps
_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {  # by a pattern for the first bytes
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
    rb"\x28\xb5\x2f\xfd|P\*M\x18": functools.partial(zstd.open, options=_LONG_WINDOW),
}


class Source:
    """`head` is the start of the content. A pipe can be opened once only, until it is kept."""

    def __init__(self, location: str) -> None:
        self.name = "stdin" if location == "-" else location
        self.suffix = Path(re.sub(r"\.(gz|bz2|xz|zst)$", "", location.lower())).suffix
        self._path = Path(location).expanduser()
        self.rereadable = location != "-" and self._path.is_file()
        try:
            file: Any = sys.stdin.buffer if location == "-" else self._path.open("rb")
        except OSError as error:
            raise UserError(f"{location}: {str(error.strerror).lower()}. Name a file.") from None
        # A terminal signals its end once only. A second buffer fills up whole, even from a pipe.
        file = io.BufferedReader(io.BytesIO(file.read()) if file.isatty() else file, HEAD_BYTES)
        found = (opener for magic, opener in _DECOMPRESSORS.items() if re.match(magic, file.peek()))
        self._decompress = next(found, None)
        self._unread = self._unpacked(file)
        weakref.finalize(self, file.close)
        with self._refusing_damage():
            self.head = self._unread.peek()

    @contextlib.contextmanager
    def open(self) -> Iterator[io.BufferedReader]:
        file = self._path.open("rb") if self.rereadable else self._unread
        with file, self._refusing_damage():
            yield self._unpacked(file) if self.rereadable else file

    def keep(self) -> Path:
        """A file with the content, for formats that need random access."""
        if self._decompress or not self.rereadable:
            with self.open() as content, tempfile.NamedTemporaryFile(delete=False) as copy:
                weakref.finalize(self, Path(copy.name).unlink, missing_ok=True)
                shutil.copyfileobj(content, copy)
            self._path, self.rereadable, self._decompress = Path(copy.name), True, None
        return self._path

    def _unpacked(self, file: Any) -> io.BufferedReader:
        return io.BufferedReader(self._decompress(file), HEAD_BYTES) if self._decompress else file

    @contextlib.contextmanager
    def _refusing_damage(self) -> Iterator[None]:
        try:
            yield
        except (EOFError, OSError, UnicodeError, zlib.error, lzma.LZMAError, zstd.ZstdError) as why:
            if getattr(why, "errno", None):  # the system's fault, as with a full disk
                raise
            raise UserError(f"{self.name}: the data is damaged ({why}). Fetch it again.") from None


def rereadable_source(location: str) -> Source:
    is_file = location != "-" and Path(location).expanduser().is_file()
    return Source(location) if is_file else _kept_pipe(location, sys.stdin)


@functools.cache
def _kept_pipe(location: str, stdin: object) -> Source:
    """Cached, since a pipe gives its content only to the first who asks."""
    (source := Source(location)).keep()
    return source
