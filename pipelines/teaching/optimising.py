"""The teacher's training loop."""

import dataclasses
import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
import tqdm
import transformers

from pipelines.teaching import hardware
from senti_tf.atomic import atomic_output

_SECONDS_BETWEEN_CHECKPOINTS = 600


@dataclasses.dataclass(frozen=True)
class Schedule:
    passes: int
    pieces_per_batch: int
    learning_rate: float
    seed: int

    def batches(self, lengths: Sequence[int]) -> list[list[int]]:
        """Row numbers for every step of every pass."""
        chance, steps = random.Random(self.seed), []
        for _ in range(self.passes):
            order = chance.sample(range(len(lengths)), len(lengths))
            drawn = list(hardware.batches([lengths[row] for row in order], self.pieces_per_batch))
            chance.shuffle(drawn)
            steps += [[order[at] for at in batch] for batch in drawn]
        return steps


def train_and_save(
    model: Any,
    tokenizer: Any,
    lengths: Sequence[int],
    loss_of: Callable[[list[int]], Any],
    schedule: Schedule,
    folder: Path,
) -> None:
    """`loss_of` takes row numbers. An interrupted run carries on from its last checkpoint."""
    steps = schedule.batches(lengths)
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(weights, schedule.learning_rate, (0.9, 0.98), 1e-6, fused=True)
    rates = transformers.get_linear_schedule_with_warmup(optimizer, len(steps) // 16, len(steps))
    state, checkpoint = [model, optimizer, rates], folder.with_name(folder.name + ".checkpoint")
    if checkpoint.exists():
        for part, saved in zip(state, torch.load(checkpoint, hardware.DEVICE), strict=True):
            part.load_state_dict(saved)

    done, saved_at = rates.last_epoch, time.monotonic()
    for rows in tqdm.tqdm(steps[done:], folder.name, len(steps), initial=done, mininterval=5):
        with torch.autocast(hardware.DEVICE, torch.bfloat16, enabled=hardware.HAS_BFLOAT16):
            loss = loss_of(rows)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0, foreach=True)
        optimizer.step()
        rates.step()
        optimizer.zero_grad()
        if time.monotonic() - saved_at > _SECONDS_BETWEEN_CHECKPOINTS:
            with atomic_output(checkpoint) as unfinished:
                torch.save([part.state_dict() for part in state], unfinished)
            saved_at = time.monotonic()

    unfinished = folder.with_name(folder.name + ".part")
    model.save_pretrained(unfinished)
    tokenizer.save_pretrained(unfinished)
    unfinished.rename(folder)
    checkpoint.unlink(missing_ok=True)
