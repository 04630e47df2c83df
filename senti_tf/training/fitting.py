"""The epoch loop: train, validate, keep the best, and be ready to resume."""

import dataclasses
import json
import logging
import math
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import tensorflow as tf
import tqdm

from senti_tf.atomic import atomic_output
from senti_tf.errors import ModelRejectedError
from senti_tf.evaluation.grading import grade
from senti_tf.models import weights
from senti_tf.training.board import Board
from senti_tf.training.learner import Batch, Learner

_log = logging.getLogger(__name__)

# Short epochs on a large model would spend most of their time saving. A checkpoint waits until
# there has been a second of training for every so many of its bytes.
_CHECKPOINT_BYTES_PER_SECOND = 30e6
_HISTOGRAMS = 5


@dataclasses.dataclass(frozen=True)
class FitPlan:
    """What a network learns from, for how long, and how its best epoch is chosen."""

    title: str
    epochs: int
    steps_per_epoch: int
    batches_from: Callable[[int], tf.data.Dataset]  # the stream, less that many batches
    validation: Sequence[Batch]
    classes: Sequence[str]
    metric: str


@dataclasses.dataclass
class Progress:
    history: list[dict[str, float]]  # from epoch 0
    best_epoch: int
    best_weights: weights.Weights

    def save(self, path: Path, learner: Learner) -> None:
        state = {f"state {index}": value.numpy() for index, value in enumerate(learner.state)}
        summary = {"summary": np.array(json.dumps([self.history, self.best_epoch]))}
        with atomic_output(path) as unfinished, unfinished.open("wb") as file:
            np.savez(file, allow_pickle=False, **state, **summary, **self.best_weights)

    @classmethod
    def restore(cls, path: Path, learner: Learner) -> "Progress":
        saved = weights.load(path)
        for index, variable in enumerate(learner.state):
            variable.assign(saved.pop(f"state {index}"))
        history, best_epoch = json.loads(str(saved.pop("summary")))
        return cls(history, best_epoch, saved)


def _validate(learner: Learner, plan: FitPlan) -> dict[str, float]:
    logits = tf.concat([learner.logits(batch) for batch in plan.validation], 0)
    targets = tf.concat([batch["target"] for batch in plan.validation], 0)
    loss = tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits(targets, logits))
    graded = grade(np.argmax(targets, axis=1), tf.nn.softmax(logits).numpy(), plan.classes)
    return graded.scores | {"loss": float(loss)}


def fit(learner: Learner, plan: FitPlan, checkpoint: Path, board: Board) -> Progress:
    if checkpoint.exists():
        progress = Progress.restore(checkpoint, learner)
        _log.info("%s: resuming after epoch %d", plan.title, len(progress.history) - 1)
    else:
        # The starting weights compete too, so a stage that only does harm changes nothing.
        progress = Progress([_validate(learner, plan)], 0, learner.current_weights())
        board.scalars("validation", progress.history[0], 0)
    steps_done = (len(progress.history) - 1) * plan.steps_per_epoch
    batches = iter(plan.batches_from(steps_done))
    state_bytes = 4 * sum(math.prod(variable.shape) for variable in learner.state)
    saved_at = time.monotonic()

    total = plan.epochs * plan.steps_per_epoch
    with tqdm.tqdm(desc=plan.title, total=total, initial=steps_done, disable=None) as bar:
        for epoch in range(len(progress.history), plan.epochs + 1):
            loss = 0.0
            for _ in range(plan.steps_per_epoch):
                loss += float(learner.step(next(batches))) / plan.steps_per_epoch
                _require_finite(loss, plan, epoch)
                bar.update()
            learner.averaged.add_epoch(epoch)
            scores = _validate(learner, plan)
            _require_finite(scores["loss"], plan, epoch)
            progress.history.append(scores)
            is_better = _rank(scores, plan) > _rank(progress.history[progress.best_epoch], plan)
            # A student gains until its rate reaches zero, so an earlier epoch leads only by luck.
            if is_better and (epoch == plan.epochs or not learner.anneals):
                progress.best_epoch, progress.best_weights = epoch, learner.current_weights()

            bar.set_postfix({"loss": loss, plan.metric: scores[plan.metric]})
            board.scalars("train", {"loss": loss}, epoch)
            board.scalars("validation", scores, epoch)
            if epoch % math.ceil(plan.epochs / _HISTOGRAMS) == 0:
                board.histograms(learner.model, epoch)
            if time.monotonic() - saved_at > state_bytes / _CHECKPOINT_BYTES_PER_SECOND:
                progress.save(checkpoint, learner)
                saved_at = time.monotonic()
    return progress


def _rank(scores: dict[str, float], plan: FitPlan) -> tuple[float, float]:
    """A small validation set gives many ties; the lower loss wins them."""
    return scores[plan.metric], -scores["loss"]


def _require_finite(loss: float, plan: FitPlan, epoch: int) -> None:
    if not math.isfinite(loss):
        raise ModelRejectedError(
            f"{plan.title}: the loss became NaN or infinite in epoch {epoch}, so nothing was "
            "pushed. Lower the learning rate."
        )
