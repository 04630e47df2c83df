"""One pass of an encoder over gold rows, for both of the teacher's heads."""

from __future__ import annotations

import dataclasses
import logging
import random
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import torch
import tqdm
import transformers

from pipelines.teaching.network import HAS_BFLOAT16, Teacher, readable

BATCH_SIZE = 32
LEARNING_RATE = 4e-5
_MOST_PIECES = 256  # A batch of longer texts would need gigabytes for its gradients.
_NO_LABEL = -100
# Leaving the lowest four layers alone saves a fifth of the work.
_FROZEN = re.compile(r"embeddings\.|layer\.[0-3]\.")
_log = logging.getLogger(__name__)


@dataclasses.dataclass
class _Tweet:
    text: str
    overall: int = _NO_LABEL
    topic: str = ""
    toward_topic: int = _NO_LABEL


def _merge(rows: Iterable[tuple[str, str, int]]) -> list[_Tweet]:
    """Joins a text's overall and topic rows, so that one pass learns from both."""
    tweets: dict[str, _Tweet] = {}
    for text, topic, label in rows:
        text = readable(text)
        tweet = tweets.setdefault(text, _Tweet(text))
        if topic:
            tweet.topic, tweet.toward_topic = topic, label
        else:
            tweet.overall = label
    return list(tweets.values())


def _log_prior(labels: Sequence[int], classes: int) -> Any:
    counts = torch.tensor([1.0 + labels.count(index) for index in range(classes)])
    return (counts / counts.sum()).log()


def fine_tune(
    encoder: str,
    rows: Iterable[tuple[str, str, int]],
    classes: Sequence[str],
    folder: Path,
    seed: int,
) -> None:
    """Trains on (text, topic, class index) rows and publishes the teacher at `folder`."""
    torch.manual_seed(seed)
    shuffler = random.Random(seed)
    teacher = Teacher(encoder, classes)
    # Dropout is slow on a CPU, and a single pass sees no text twice.
    teacher.eval()
    for name, weight in teacher.named_parameters():
        weight.requires_grad_(not _FROZEN.search(name))

    tweets = _merge(rows)
    shuffler.shuffle(tweets)
    lengths = teacher.count_pieces([tweet.text for tweet in tweets])
    teacher.most_pieces = min(teacher.most_pieces, _MOST_PIECES)
    if long := sum(length > teacher.most_pieces for length in lengths):
        _log.warning(
            "The teacher learns from only the first %d word pieces of %s long text(s).",
            teacher.most_pieces,
            f"{long:,}",
        )
    tweets = [tweets[row] for row in sorted(range(len(tweets)), key=lengths.__getitem__)]
    batches = [tweets[start : start + BATCH_SIZE] for start in range(0, len(tweets), BATCH_SIZE)]
    shuffler.shuffle(batches)

    # Adding the log prior in the loss leaves logits that favour no class.
    overall_prior = _log_prior([tweet.overall for tweet in tweets], len(classes))
    topic_prior = _log_prior([tweet.toward_topic for tweet in tweets], len(classes))
    weights = [weight for weight in teacher.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(weights, lr=LEARNING_RATE, fused=True)
    schedule = transformers.get_linear_schedule_with_warmup(
        optimizer, len(batches) // 16, len(batches)
    )
    for batch in tqdm.tqdm(batches, desc="Fine-tuning the teacher", mininterval=5):
        with torch.autocast("cpu", torch.bfloat16, enabled=HAS_BFLOAT16):
            overall, toward = teacher([row.text for row in batch], [row.topic for row in batch])
        loss = torch.nn.functional.cross_entropy(
            torch.cat([overall + overall_prior, toward + topic_prior]),
            torch.tensor([row.overall for row in batch] + [row.toward_topic for row in batch]),
            ignore_index=_NO_LABEL,
        )
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0, foreach=True)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()

    unfinished = folder.with_name(folder.name + ".part")
    teacher.save(unfinished)
    unfinished.rename(folder)
