"""The 2017 protocol's gold rows, with tasks A and C in one set. Task B is a subset of C."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from senti_tf.atomic import atomic_output
from senti_tf.data import semeval_files
from senti_tf.datasets.labelled import Example, open_labelled
from senti_tf.tables.table import open_table
from senti_tf.text.sameness import repeat_key


def _rows(folder: Path, names: Iterable[str]) -> list[tuple[str, Example]]:
    """Each example with its tweet's id."""
    rows = []
    for name in names:
        ids: dict[int, str] = {}
        for batch in open_table(folder / name):
            ids.update(zip(batch.lines, batch.cells.column(0).to_pylist(), strict=True))
        rows += [(ids[example.line], example) for example in open_labelled(folder / name)]
    return rows


def split_2017(folder: Path) -> tuple[list[Example], list[Example], set[str]]:
    """Training rows, validation rows, and the repeat keys of all that nothing may learn from."""

    def names(tasks: str, split: str) -> list[str]:
        return [name for task in tasks for name in semeval_files.file_names("2017", task, split)]

    by_topic = _rows(folder, names("C", "validation"))
    topics = semeval_files.validation_topics(row.topic for _, row in by_topic)
    ids = {tweet for tweet, row in by_topic if row.topic in topics}
    val = [row for tweet, row in _rows(folder, names("A", "validation")) + by_topic if tweet in ids]
    test = [row for _, row in _rows(folder, names("ABC", "test"))]
    held_out = {repeat_key(row.text) for row in val + test}

    # The task B files of 2015 have all three classes, and no task C twin.
    files = names("AC", "train") + [name for name in names("B", "train") if "2015" in name]
    train = [
        row
        for tweet, row in _rows(folder, files)
        if tweet not in ids and repeat_key(row.text) not in held_out
    ]
    return list(dict.fromkeys(row._replace(line=0) for row in train)), val, held_out


def write_jsonl(path: Path, rows: Iterable[Mapping[str, Any]]) -> Path:
    with atomic_output(path) as unfinished, unfinished.open("w") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)
    return path


def write_gold(path: Path, rows: Iterable[Any]) -> Path:
    """Each row has a text, a topic and a label."""
    return write_jsonl(path, ({"text": r.text, "topic": r.topic, "label": r.label} for r in rows))
