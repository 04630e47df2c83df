"""Has a teacher label texts, in parts that survive an interruption."""

from __future__ import annotations

import gzip
import hashlib
import itertools
import json
import shutil
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
import tqdm

from pipelines.teaching.network import HAS_BFLOAT16, Teacher, readable
from senti_tf.atomic import atomic_output

_ROWS_PER_PART = 4_096
_PIECES_PER_BATCH = 1_024


def digest(value: object, salt: bytes = b"") -> str:
    return hashlib.sha256(salt + ascii(value).encode()).hexdigest()[:16]


def _batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Rows of similar length, so that little is padding."""
    batch: list[int] = []
    for row in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and lengths[row] * (len(batch) + 1) > _PIECES_PER_BATCH:
            yield batch
            batch = []
        batch.append(row)
    yield batch


@torch.inference_mode()
def label_rows(teacher: Teacher, rows: Sequence[tuple[str, str]]) -> Iterator[dict[str, Any]]:
    """For each (text, topic), an overall row and, if the teacher can tell, one for the topic."""
    texts = [readable(text) for text, _ in rows]
    answers = torch.zeros(len(rows), 2, len(teacher.classes))
    for batch in _batches(teacher.count_pieces(texts)):
        logits = teacher([texts[row] for row in batch], [rows[row][1] for row in batch])
        answers[batch] = torch.stack(logits, 1).softmax(-1)
    for (text, topic), both in zip(rows, answers.tolist(), strict=True):
        asked = ["", topic] if topic and teacher.knows_topics else [""]
        for about, probabilities in zip(asked, both, strict=False):
            by_class = zip(teacher.classes, probabilities, strict=True)
            yield {"text": text, "topic": about} | {name: round(p, 4) for name, p in by_class}


def label(source: str, rows: Iterable[tuple[str, str]], output: Path) -> None:
    """Writes gzipped JSONL. A rerun skips the parts that this teacher has already labelled."""
    teacher = Teacher(source).eval().to(torch.bfloat16 if HAS_BFLOAT16 else torch.float32)
    weights = hashlib.sha256()
    for weight in teacher.classifier.parameters():
        weights.update(repr(weight.flatten()[:64].tolist()).encode())
    folder = output.with_name(output.name + ".parts")
    parts = []
    remaining = iter(tqdm.tqdm(rows, desc="Labelling", unit=" texts", mininterval=5, disable=None))
    while chunk := list(itertools.islice(remaining, _ROWS_PER_PART)):
        parts.append(folder / f"{digest(chunk, weights.digest())}.jsonl.gz")
        if not parts[-1].exists():
            lines = "".join(json.dumps(row) + "\n" for row in label_rows(teacher, chunk))
            with atomic_output(parts[-1]) as unfinished:
                unfinished.write_bytes(gzip.compress(lines.encode(), mtime=0))
    with atomic_output(output) as unfinished, unfinished.open("wb") as joined:
        for part in parts:
            with part.open("rb") as file:
                shutil.copyfileobj(file, joined)
