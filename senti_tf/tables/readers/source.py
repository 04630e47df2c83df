"""The bytes of a file or a pipe, gunzipped."""

import functools
import gzip
import io
import shutil
import sys
import tempfile
import weakref
import zlib
from pathlib import Path
from typing import IO, Any

from senti_tf.errors import UserError

HEAD_BYTES = 1 << 20


class Source:
    """`head` is the start of the content. A pipe can be opened once only, until it is kept."""

    def __init__(self, location: str) -> None:
        self.name = "stdin" if location == "-" else location
        self.suffix = Path(location.lower().removesuffix(".gz")).suffix
        self.path = None if location == "-" else Path(location).expanduser()
        file = _open(self.path) if self.path else sys.stdin.buffer
        magic = file.read(2)
        self._compressed = magic == b"\x1f\x8b"
        self._rest = self._unpack(file, magic)
        self.head = self._rest.read(HEAD_BYTES)
        self.rereadable = self.path is not None and self.path.is_file()
        if self.rereadable:
            file.close()

    def open(self) -> IO[bytes]:
        if self.path and self.rereadable:
            return self._unpack(_open(self.path), b"")
        return io.BufferedReader(_Stream(self.name, self.head, self._rest))

    def keep(self) -> Path:
        """A file with the content, for formats that need random access."""
        if self.path and self.rereadable and not self._compressed:
            return self.path
        with self.open() as content, tempfile.NamedTemporaryFile(delete=False) as copy:
            self.path = Path(copy.name)
            weakref.finalize(self, self.path.unlink, missing_ok=True)
            shutil.copyfileobj(content, copy)
        self.rereadable, self._compressed = True, False
        return self.path

    def _unpack(self, file: IO[bytes], already_read: bytes) -> IO[bytes]:
        stream = io.BufferedReader(_Stream(self.name, already_read, file))
        if self._compressed:
            return io.BufferedReader(_Stream(self.name, b"", gzip.GzipFile(fileobj=stream)))
        return stream


def rereadable_source(location: str) -> Source:
    if location != "-" and Path(location).expanduser().is_file():
        return Source(location)
    return _kept_pipe(location, sys.stdin)


@functools.cache
def _kept_pipe(location: str, stdin: object) -> Source:
    """Cached, since a pipe gives its content only to the first who asks."""
    source = Source(location)
    source.keep()
    return source


def _open(path: Path) -> IO[bytes]:
    try:
        return path.open("rb")
    except FileNotFoundError:
        raise UserError(f"{path}: no such file. Check the path.") from None
    except IsADirectoryError:
        raise UserError(f"{path}: this is a folder. Name a file in it.") from None
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}. Name a file that you can read.") from None


class _Stream(io.RawIOBase):
    """Bytes that were already read from a stream, then the rest of it."""

    def __init__(self, name: str, start: bytes, rest: Any) -> None:
        self._name, self._start, self._rest = name, io.BytesIO(start), rest
        self._ended = False  # A terminal signals the end once only.

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count = self._start.readinto(buffer)
            if not count and not self._ended:
                count = self._rest.readinto1(buffer)
                self._ended = count == 0
            return count
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise UserError(
                f"{self._name}: the gzip data is damaged ({error}). Fetch or compress it again."
            ) from None

    def close(self) -> None:
        if self._rest is not getattr(sys.stdin, "buffer", None):
            self._rest.close()
        super().close()
