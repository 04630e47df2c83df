"""The rows that pass between the steps of teaching, and the files that keep them."""

import gzip
import hashlib
import itertools
import json
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from senti_tf.atomic import atomic_output

Row = TypeVar("Row")


class Question(NamedTuple):
    text: str
    topic: str = ""  # "" asks about the whole text


class Lesson(NamedTuple):
    source: str
    text: str
    topic: str
    label: str


class Sample(NamedTuple):
    """A text, with the things in it that are worth asking about."""

    text: str
    topics: list[str]


def digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]


def write_records(path: Path, records: Iterable[Mapping[str, Any]]) -> Path:
    """Writes gzipped JSONL, with the same bytes for the same rows."""
    remaining = iter(records)
    with atomic_output(path) as unfinished, unfinished.open("wb") as file:
        while block := list(itertools.islice(remaining, 100_000)):
            lines = "".join(json.dumps(record) + "\n" for record in block)
            file.write(gzip.compress(lines.encode(), compresslevel=5, mtime=0))
    return path


def write(path: Path, rows: Iterable[Question | Lesson]) -> Path:
    return write_records(path, (row._asdict() for row in rows))


def write_answers(
    path: Path, answers: Iterable[tuple[str, str, Sequence[float]]], classes: Sequence[str]
) -> Path:
    """Takes texts, topics and probabilities, and writes them as soft labels."""
    return write_records(
        path,
        (
            {"text": text, "topic": topic}
            | {name: round(p, 4) for name, p in zip(classes, probabilities, strict=True)}
            for text, topic, probabilities in answers
        ),
    )


def read(path: Path, row_type: Callable[..., Row]) -> Iterator[Row]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        for line in file:
            yield row_type(**json.loads(line))


def parts_folder(output: Path) -> Path:
    """Where a long job keeps what it has finished, so that a rerun can skip it."""
    return output.with_name(output.name + ".parts")


def join(parts: Iterable[Path], output: Path) -> None:
    with atomic_output(output) as unfinished, unfinished.open("wb") as joined:
        for part in parts:
            with part.open("rb") as file:
                shutil.copyfileobj(file, joined)
