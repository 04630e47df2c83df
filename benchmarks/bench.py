"""What the sections share: texts, input files, loaded models and finished runs."""

from __future__ import annotations

import csv
import functools
import glob
import hashlib
import itertools
import os
import platform
import random
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import senti_tf
from benchmarks.settings import Settings
from benchmarks.timing import SENTI_TF, Finished, run_program
from senti_tf.datasets.labelled import open_labelled, read_texts
from senti_tf.errors import UserError
from senti_tf.tables.options import ReadOptions

BUNDLED = ("fast", "default")
MILLION = 1_000_000
_Item = TypeVar("_Item")


def describe_machine() -> str:
    return f"{os.cpu_count()} {platform.machine()} cores"


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def batches(items: list[_Item], size: int) -> list[list[_Item]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def _files(patterns: Iterable[str]) -> Iterator[str]:
    for pattern in patterns:
        if not (found := sorted(glob.glob(pattern))):  # noqa: PTH207
            raise UserError(f"No file matches {pattern}. See --help for the input flags.")
        yield from found


def _labelled(patterns: Iterable[str]) -> tuple[list[str], list[str]]:
    rows = [row for path in _files(patterns) for row in open_labelled(path) if not row.topic]
    return [row.text for row in rows], [row.label for row in rows]


class Bench:
    def __init__(self, settings: Settings, scratch: Path) -> None:
        self.settings = settings
        self.scratch = scratch
        self.cache = Path(settings.cache)
        self.cache.mkdir(parents=True, exist_ok=True)
        self.model = functools.cache(senti_tf.load)
        self.predicted = functools.cache(self._predict)

    def scaled(self, count: int, least: int = 1) -> int:
        return max(least, round(count * self.settings.scale))

    @functools.cached_property
    def tweets(self) -> list[str]:
        """Distinct and shuffled."""
        return self.distinct(self.settings.texts, self.scaled(200_000, least=2000))

    @functools.cached_property
    def many_tweets(self) -> list[str]:
        return self.distinct(
            [*self.settings.texts, *self.settings.more_texts], self.scaled(MILLION, least=2000)
        )

    @functools.cached_property
    def train(self) -> tuple[list[str], list[str]]:
        return self._sample(*_labelled(self.settings.train))

    @functools.cached_property
    def test(self) -> tuple[list[str], list[str]]:
        return self._sample(*_labelled([self.settings.test]))

    def csv_file(self, rows: int, first_id: int = 0) -> Path:
        """Columns id, day, label (arbitrary) and text. Texts repeat only past a million."""
        path = self.scratch / f"posts-{first_id}-{rows}.csv"
        if not path.exists():
            labels, texts = ("negative", "neutral", "positive"), self.many_tweets
            with path.open("w", encoding="utf-8", newline="") as file:
                writer = csv.writer(file)
                writer.writerow(["id", "day", "label", "text"])
                writer.writerows(
                    (i, f"2024-03-{i % 28 + 1:02}", labels[i % 3], texts[i % len(texts)])
                    for i in range(first_id, first_id + rows)
                )
        return path

    def _predict(self, model: str, rows: int) -> tuple[Finished, Path]:
        """Runs `senti-tf predict` from CSV to CSV, and gives the output file too."""
        output = self.scratch / f"{model}-{rows}.csv"
        command: list[str | Path] = [
            SENTI_TF,
            "predict",
            self.csv_file(rows),
            f"--model={model}",
            f"--output={output}",
        ]
        return run_program(command), output

    def _sample(self, texts: list[str], labels: list[str]) -> tuple[list[str], list[str]]:
        """Shuffled, so that any prefix is a fair sample. Whole at full scale."""
        order = random.Random(0).sample(range(len(texts)), len(texts))
        kept = order[: self.scaled(len(texts), least=100)]
        return [texts[i] for i in kept], [labels[i] for i in kept]

    def distinct(self, patterns: Iterable[str], count: int) -> list[str]:
        found: dict[str, None] = {}
        for text in itertools.chain.from_iterable(
            read_texts(path, ReadOptions()) for path in _files(patterns)
        ):
            found[text] = None
            if len(found) == count:
                break
        return random.Random(0).sample(list(found), len(found))
