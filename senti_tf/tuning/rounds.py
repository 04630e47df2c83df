"""Trains one network several times from the same start, so that it is traced only once."""

import dataclasses
import logging
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import tqdm
from numpy.typing import NDArray

from senti_tf.models import weights
from senti_tf.training import checkpoints
from senti_tf.training.board import Board
from senti_tf.training.fitting import require_finite
from senti_tf.training.learner import Batch, Learner

_log = logging.getLogger(__name__)
_STEPS_BETWEEN_REPORTS = 50


@dataclasses.dataclass(frozen=True)
class Round:
    name: str
    steps: int
    batches: Callable[[int], Iterator[Batch]]  # all its steps, less that many batches
    held_out: Sequence[Batch]  # answered at the end; the round on all rows has none


def run_rounds(
    title: str, learner: Learner, rounds: Sequence[Round], checkpoint: Path, board: Board
) -> list[NDArray[Any]]:
    """Gives the logits of each held-out batch. The learner is left as the last round ends."""
    start = [variable.numpy() for variable in learner.state]
    done, answers = 0, []
    if checkpoint.exists():
        saved = checkpoints.restore(checkpoint, learner)
        done, answers = int(saved.pop("steps")), list(saved.values())
        _log.info("%s: resuming after step %d", title, done)
    saved_at, end = time.monotonic(), 0

    total = sum(current.steps for current in rounds)
    with tqdm.tqdm(desc=title, total=total, initial=done, disable=None) as bar:
        for current in rounds:
            first, end = end, end + current.steps
            if done == first > 0:
                for variable, value in zip(learner.state, start, strict=True):
                    variable.assign(value)
            learner.total_steps.assign(current.steps)
            for batch in current.batches(done - first):
                loss = float(learner.step(batch))
                require_finite(loss, title, current.name)
                done += 1
                bar.update()
                if done == end:
                    answers += [learner.logits(rows).numpy() for rows in current.held_out]
                if not done % _STEPS_BETWEEN_REPORTS:
                    board.scalars("train", {"loss": loss}, done)
                    if checkpoints.is_due(learner, saved_at):
                        checkpoints.save(checkpoint, learner, _progress(done, answers))
                        saved_at = time.monotonic()
    return answers


def _progress(steps: int, answers: Sequence[NDArray[Any]]) -> weights.Weights:
    return {"steps": np.array(steps)} | {f"answers {n}": part for n, part in enumerate(answers)}
