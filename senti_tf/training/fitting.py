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

from senti_tf.errors import ModelRejectedError
from senti_tf.evaluation.grading import grade
from senti_tf.models import weights
from senti_tf.training import checkpoints
from senti_tf.training.board import Board
from senti_tf.training.learner import Batch, Learner

_log = logging.getLogger(__name__)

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
        summary = {"summary": np.array(json.dumps([self.history, self.best_epoch]))}
        checkpoints.save(path, learner, summary | self.best_weights)

    @classmethod
    def restore(cls, path: Path, learner: Learner) -> "Progress":
        saved = checkpoints.restore(path, learner)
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
    saved_at = time.monotonic()

    total = plan.epochs * plan.steps_per_epoch
    with tqdm.tqdm(desc=plan.title, total=total, initial=steps_done, disable=None) as bar:
        for epoch in range(len(progress.history), plan.epochs + 1):
            loss = 0.0
            for _ in range(plan.steps_per_epoch):
                loss += float(learner.step(next(batches))) / plan.steps_per_epoch
                require_finite(loss, plan.title, f"epoch {epoch}")
                bar.update()
            learner.averaged.add_epoch(epoch)
            scores = _validate(learner, plan)
            require_finite(scores["loss"], plan.title, f"epoch {epoch}")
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
            if checkpoints.is_due(learner, saved_at):
                progress.save(checkpoint, learner)
                saved_at = time.monotonic()
    return progress


def _rank(scores: dict[str, float], plan: FitPlan) -> tuple[float, float]:
    """A small validation set gives many ties; the lower loss wins them."""
    return scores[plan.metric], -scores["loss"]


def require_finite(loss: float, title: str, when: str) -> None:
    if not math.isfinite(loss):
        raise ModelRejectedError(
            f"{title}: the loss became NaN or infinite in {when}, so nothing was "
            "pushed. Lower the learning rate."
        )
