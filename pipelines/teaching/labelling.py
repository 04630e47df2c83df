"""Has a teacher label texts, in parts that survive an interruption."""

from __future__ import annotations

import gzip
import hashlib
import itertools
import json
import logging
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
import tqdm

from pipelines.teaching import class_names
from pipelines.teaching.network import HAS_BFLOAT16, Teacher, readable
from pipelines.teaching.spans import mention_span
from senti_tf.atomic import atomic_output
from senti_tf.tables.labels import SKIP

_ROWS_PER_PART = 4_096
_PIECES_PER_BATCH = 1_024
_WITHOUT_MENTION = 1e-6  # a weight that matters only where no passage has the mention
_log = logging.getLogger(__name__)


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
def _evidence(teacher: Teacher, rows: Sequence[tuple[str, str]]) -> Any:
    """Overall and toward the topic, [rows, 2, classes], in proportion to the probabilities.

    A long text adds up its passages, by their length. Toward its topic, only those count
    that mention it.
    """
    by_row = teacher.passages([readable(text) for text, _ in rows])
    texts = list(itertools.chain(*by_row))
    owners = [row for row, passages in enumerate(by_row) for _ in passages]
    topics, lengths = [rows[row][1] for row in owners], teacher.count_pieces(texts)
    answers = torch.zeros(len(texts), 2, len(teacher.classes))
    for batch in _batches(lengths):
        logits = teacher([texts[at] for at in batch], [topics[at] for at in batch])
        answers[batch] = torch.stack(logits, 1).softmax(-1)
    weights = [
        [length, length if any(mention_span(text, topic)) else _WITHOUT_MENTION * length]
        for text, topic, length in zip(texts, topics, lengths, strict=True)
    ]
    weighted = answers * torch.tensor(weights)[..., None]
    return torch.zeros(len(rows), *answers.shape[1:]).index_add(0, torch.tensor(owners), weighted)


def label_rows(
    teacher: Teacher, meanings: Sequence[str], rows: Sequence[tuple[str, str]]
) -> Iterator[dict[str, Any]]:
    """For each (text, topic), an overall row and, if the teacher can tell, one for the topic."""
    classes = [name for name in dict.fromkeys(meanings) if name != SKIP]
    merge = torch.tensor([[float(meaning == name) for name in classes] for meaning in meanings])
    answers = torch.nn.functional.normalize(_evidence(teacher, rows) @ merge, p=1, dim=-1)
    for (text, topic), both in zip(rows, answers.tolist(), strict=True):
        asked = ["", topic] if topic and teacher.knows_topics else [""]
        for about, probabilities in zip(asked, both, strict=False):
            by_class = zip(classes, probabilities, strict=True)
            yield {"text": text, "topic": about} | {name: round(p, 4) for name, p in by_class}


def label(
    source: str,
    rows: Iterable[tuple[str, str]],
    output: Path,
    labels: str | Mapping[str, str] | None = None,
) -> None:
    """Writes gzipped JSONL. A rerun skips the parts that this teacher has already labelled.

    `labels` says what the classes of a ready-made classifier mean.
    """
    teacher = Teacher(source).eval().to(torch.bfloat16 if HAS_BFLOAT16 else torch.float32)
    meanings = teacher.classes
    if not teacher.knows_topics:  # so it was not fine-tuned here
        meanings = class_names.meanings(source, teacher.classes, labels)
        pairs = map("{} as {}".format, teacher.classes, meanings)
        _log.info("Reading the teacher's %s.", ", ".join(pairs))
    weights = hashlib.sha256(ascii([meanings, teacher.most_pieces]).encode())
    for weight in teacher.classifier.parameters():
        weights.update(repr(weight.flatten()[:64].tolist()).encode())
    folder = output.with_name(output.name + ".parts")
    parts = []
    remaining = iter(tqdm.tqdm(rows, desc="Labelling", unit=" texts", mininterval=5, disable=None))
    while chunk := list(itertools.islice(remaining, _ROWS_PER_PART)):
        parts.append(folder / f"{digest(chunk, weights.digest())}.jsonl.gz")
        if not parts[-1].exists():
            lines = "".join(json.dumps(row) + "\n" for row in label_rows(teacher, meanings, chunk))
            with atomic_output(parts[-1]) as unfinished:
                unfinished.write_bytes(gzip.compress(lines.encode(), mtime=0))
    with atomic_output(output) as unfinished, unfinished.open("wb") as joined:
        for part in parts:
            with part.open("rb") as file:
                shutil.copyfileobj(file, joined)
