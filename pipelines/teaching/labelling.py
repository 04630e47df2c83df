"""Has a teacher label texts, in parts that survive an interruption."""

from __future__ import annotations

import itertools
import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
import tqdm

from pipelines.teaching import class_names, hardware, rows
from pipelines.teaching.network import Teacher, readable
from pipelines.teaching.rows import Question
from pipelines.teaching.spans import is_mentioned
from senti_tf.tables.labels import SKIP

_ROWS_PER_PART = 65_536 if hardware.HAS_GPU else 4_096
_WITHOUT_MENTION = 1e-6  # a weight that matters only where no passage has the mention
_log = logging.getLogger(__name__)


@torch.inference_mode()
def _evidence(teacher: Teacher, questions: Sequence[Question]) -> Any:
    """float32 [questions, classes], in proportion to the probabilities.

    A long text adds up its passages, by their length. Toward its topic, only those count
    that mention it.
    """
    asked, owners, weights = [], [], []
    for row, (text, topic) in enumerate(questions):
        passages = teacher.passages(readable(text))
        for passage in passages:
            is_aside = len(passages) > 1 and topic and not is_mentioned(passage, topic)
            asked.append(Question(passage, topic))
            owners.append(row)
            weights.append((1 + len(passage)) * (_WITHOUT_MENTION if is_aside else 1))
    batches = list(hardware.batches(teacher.count_pieces(asked), hardware.PIECES_PER_BATCH))
    logits = torch.cat([teacher.logits([asked[at] for at in batch]) for batch in batches])
    order = list(itertools.chain(*batches))
    weighted = logits.softmax(-1).cpu() * torch.tensor(weights)[order, None]
    totals = torch.zeros(len(questions), len(teacher.classes))
    return totals.index_add(0, torch.tensor(owners)[order], weighted)


def answer(
    teacher: Teacher, meanings: Sequence[str], questions: Sequence[Question]
) -> Iterator[dict[str, Any]]:
    classes = [name for name in dict.fromkeys(meanings) if name != SKIP]
    merge = torch.tensor([[float(meaning == name) for name in classes] for meaning in meanings])
    answers = torch.nn.functional.normalize(_evidence(teacher, questions) @ merge, p=1, dim=-1)
    for question, probabilities in zip(questions, answers.tolist(), strict=True):
        by_class = zip(classes, probabilities, strict=True)
        yield question._asdict() | {name: round(p, 3) for name, p in by_class}


def label(
    source: str,
    questions: Iterable[Question],
    output: Path,
    labels: str | Mapping[str, str] | None = None,
) -> None:
    """Writes gzipped JSONL. A rerun skips the parts that this teacher has already labelled.

    `labels` says what the classes of a ready-made classifier mean.
    """
    teacher = Teacher(source)
    teacher.classifier.eval().to(hardware.INFERENCE_TYPE)
    meanings = teacher.classes
    if not teacher.knows_topics:  # so it was not fine-tuned here
        meanings = class_names.meanings(source, teacher.classes, labels)
        pairs = map("{} as {}".format, teacher.classes, meanings)
        _log.info("Reading the teacher's %s.", ", ".join(pairs))
    weights = [weight.flatten()[:64].tolist() for weight in teacher.classifier.parameters()]
    whose = rows.digest([meanings, teacher.most_pieces, weights])
    parts = []
    remaining = iter(tqdm.tqdm(questions, "Labelling", unit=" texts", mininterval=5, disable=None))
    while chunk := list(itertools.islice(remaining, _ROWS_PER_PART)):
        parts.append(rows.parts_folder(output) / f"{rows.digest([whose, chunk])}.jsonl.gz")
        if not parts[-1].exists():
            rows.write_records(parts[-1], answer(teacher, meanings, chunk))
    rows.join(parts, output)
