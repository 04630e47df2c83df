"""Makes a teacher of an encoder, from gold rows of one source or many."""

from __future__ import annotations

import collections
import logging
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch

from pipelines.teaching import hardware, priors
from pipelines.teaching.network import Teacher, readable
from pipelines.teaching.optimising import Schedule, train_and_save
from pipelines.teaching.rows import Lesson, Question

_MOST_PIECES = 256  # A batch of longer texts would need gigabytes for its gradients.
# Leaving the lowest four layers alone saves a fifth of the work.
_FROZEN = re.compile(r"embeddings\.|layers?\.[0-3]\.")
_log = logging.getLogger(__name__)


def fine_tune(
    encoder: str,
    lessons: Sequence[Lesson],
    classes: Sequence[str],
    folder: Path,
    seed: int,
    passes: int = 1,
    pieces_per_batch: int = 1_024,
) -> None:
    torch.manual_seed(seed)
    teacher = Teacher(encoder, classes)
    model = teacher.classifier
    model.train(passes > 1)  # Dropout is slow on a CPU, and a single pass sees no text twice.
    for name, weight in model.named_parameters():
        weight.requires_grad_(not _FROZEN.search(name))

    teacher.most_pieces = min(teacher.most_pieces, _MOST_PIECES)
    questions = [Question(readable(row.text), row.topic) for row in lessons]
    lengths = teacher.count_pieces(questions)
    if long := lengths.count(teacher.most_pieces):
        _log.warning(
            "The teacher learns from only the first %d word pieces of %s long text(s).",
            teacher.most_pieces,
            f"{long:,}",
        )
    gold = torch.tensor([classes.index(row.label) for row in lessons], device=hardware.DEVICE)
    offsets = torch.tensor(_offsets(lessons, classes), device=hardware.DEVICE)
    usual_rows = pieces_per_batch * len(lengths) / sum(lengths)

    def loss_of(rows: list[int]) -> torch.Tensor:
        logits = teacher.logits([questions[row] for row in rows]) + offsets[rows]
        return torch.nn.functional.cross_entropy(logits, gold[rows], reduction="sum") / usual_rows

    # A large encoder diverges at the rate that suits a base one.
    rate = 1.5e-5 if model.config.hidden_size > 768 else 4e-5
    schedule = Schedule(passes, pieces_per_batch, rate, seed)
    train_and_save(model, teacher.tokenizer, lengths, loss_of, schedule, folder)


def _offsets(lessons: Sequence[Lesson], classes: Sequence[str]) -> list[list[float]]:
    """Added to the logits in the loss, these take each source's class mix off the teacher."""
    counts: Mapping[tuple[str, bool], collections.Counter[str]]
    counts = collections.defaultdict(collections.Counter)
    for row in lessons:
        counts[row.source, bool(row.topic)][row.label] += 1
    by_source = {source: priors.log_excess(own, classes) for source, own in counts.items()}
    return [by_source[row.source, bool(row.topic)] for row in lessons]
