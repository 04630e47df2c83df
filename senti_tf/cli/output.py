"""Where `predict` writes, and in which format."""

from __future__ import annotations

import contextlib
import dataclasses
import gzip
import io
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, cast

from senti_tf.atomic import atomic_output
from senti_tf.cli.terminal import printable
from senti_tf.errors import UserError

if TYPE_CHECKING:
    from senti_tf.tables.scored import ScoredBatch

FORMATS = ("table", "csv", "tsv", "jsonl", "parquet", "xlsx")
_SUFFIXES = {f".{name}": name for name in FORMATS[1:]} | {".ndjson": "jsonl", "": "csv"}


@dataclasses.dataclass(frozen=True)
class Output:
    path: Path | None  # None for stdout
    format: str
    escape_formulas: bool = True

    @classmethod
    def choose(cls, path: str | None, format: str | None, escape_formulas: bool) -> Output:
        if path in (None, "", "-", "/dev/stdout"):
            if sys.stdout.isatty() and format in ("parquet", "xlsx"):
                raise UserError(f"A terminal cannot show {format}. Name a file with --output.")
            return cls(None, format or ("table" if sys.stdout.isatty() else "csv"), escape_formulas)
        suffix = Path(str(path).lower().removesuffix(".gz")).suffix
        if not format and suffix not in _SUFFIXES:
            raise UserError(
                f'{path}: cannot tell the format from "{suffix}". End the name in .csv, .tsv, '
                ".jsonl, .parquet or .xlsx, or pass --format."
            )
        return cls(Path(str(path)).expanduser(), format or _SUFFIXES[suffix], escape_formulas)

    def refuse_to_replace(self, source: str) -> None:
        """Compares the files themselves, since links and redirections hide behind names."""
        try:
            read = (
                os.fstat(sys.stdin.fileno()) if source == "-" else Path(source).expanduser().stat()
            )
            written = self.path.stat() if self.path else os.fstat(sys.stdout.fileno())
        except OSError:
            return
        if stat.S_ISREG(read.st_mode) and os.path.samestat(read, written):
            raise UserError(f"{self.path or 'stdout'}: this is the input. Write to another file.")

    def write(self, batches: Iterable[ScoredBatch]) -> None:
        from senti_tf.tables.writers.formats import write_batches

        with self.open() as file:
            if self.format == "table":
                from senti_tf.cli.result_table import write_result_table

                write_result_table(batches, file)
            else:
                safe = cast(IO[bytes], _Defused(file)) if file.isatty() else file
                write_batches(batches, safe, self.format, self.escape_formulas)

    @contextlib.contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        if self.path is None:
            yield sys.stdout.buffer
            return
        with atomic_output(self.path) as temporary, temporary.open("wb") as file:
            if self.path.suffix.lower() != ".gz":
                yield file
                return
            with gzip.GzipFile(self.path.name, "wb", 3, file, mtime=0) as compressed:
                yield cast(IO[bytes], compressed)


class _Defused(io.RawIOBase):
    """A terminal, to which control characters are spelt out. Each write is whole lines."""

    def __init__(self, terminal: IO[bytes]) -> None:
        self._terminal = terminal

    def write(self, data: Any) -> int:
        return self._terminal.write(printable(bytes(data).decode(errors="replace")).encode())
