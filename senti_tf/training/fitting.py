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
from senti_tf.models import weights
from senti_tf.training import selection
from senti_tf.training.board import Board
from senti_tf.training.learner import Batch, Learner

_log = logging.getLogger(__name__)

# Short epochs on a large model would spend most of their time saving. A checkpoint waits until
# there has been a second of training for every so many of its bytes.
_CHECKPOINT_BYTES_PER_SECOND = 30e6
_HISTOGRAMS = 5


@dataclasses.dataclass(frozen=True)
class Course:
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


def _validate(learner: Learner, course: Course) -> dict[str, float]:
    logits = tf.concat([learner.logits(batch) for batch in course.validation], 0)
    targets = tf.concat([batch["target"] for batch in course.validation], 0)
    loss = tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits(targets, logits))
    scores = selection.score(targets.numpy().argmax(axis=1), logits.numpy(), course.classes)
    return scores | {"loss": float(loss)}


def fit(learner: Learner, course: Course, checkpoint: Path, board: Board) -> Progress:
    if checkpoint.exists():
        progress = Progress.restore(checkpoint, learner)
        _log.info("%s: resuming after epoch %d", course.title, len(progress.history) - 1)
    else:
        # The starting weights compete too, so a stage that only does harm changes nothing.
        progress = Progress([_validate(learner, course)], 0, weights.extract(learner.model))
        board.scalars("validation", progress.history[0], 0)
    steps_done = (len(progress.history) - 1) * course.steps_per_epoch
    batches = iter(course.batches_from(steps_done))
    state_bytes = 4 * sum(math.prod(variable.shape) for variable in learner.state)
    saved_at = time.monotonic()

    total = course.epochs * course.steps_per_epoch
    with tqdm.tqdm(desc=course.title, total=total, initial=steps_done, disable=None) as bar:
        for epoch in range(len(progress.history), course.epochs + 1):
            loss = 0.0
            for _ in range(course.steps_per_epoch):
                loss += float(learner.step(next(batches))) / course.steps_per_epoch
                _require_finite(loss, course, epoch)
                bar.update()
            scores = _validate(learner, course)
            _require_finite(scores["loss"], course, epoch)
            progress.history.append(scores)
            is_better = _rank(scores, course) > _rank(progress.history[progress.best_epoch], course)
            # A student gains until its rate reaches zero, so an earlier epoch leads only by luck.
            if is_better and (epoch == course.epochs or not learner.anneals):
                progress.best_epoch, progress.best_weights = epoch, weights.extract(learner.model)

            bar.set_postfix({"loss": loss, course.metric: scores[course.metric]})
            board.scalars("train", {"loss": loss}, epoch)
            board.scalars("validation", scores, epoch)
            if epoch % math.ceil(course.epochs / _HISTOGRAMS) == 0:
                board.histograms(learner.model, epoch)
            if time.monotonic() - saved_at > state_bytes / _CHECKPOINT_BYTES_PER_SECOND:
                progress.save(checkpoint, learner)
                saved_at = time.monotonic()
    return progress


def _rank(scores: dict[str, float], course: Course) -> tuple[float, float]:
    """A small validation set gives many ties; the lower loss wins them."""
    return scores[course.metric], -scores["loss"]


def _require_finite(loss: float, course: Course, epoch: int) -> None:
    if not math.isfinite(loss):
        raise ModelRejectedError(
            f"{course.title}: the loss became NaN or infinite in epoch {epoch}, so nothing was "
            "pushed. Lower the learning rate."
        )
