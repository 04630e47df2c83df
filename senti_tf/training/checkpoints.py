"""All of a learner's state in one file, beside any arrays that tell how far it has come."""

import math
import time
from pathlib import Path

import numpy as np

from senti_tf.atomic import atomic_output
from senti_tf.models import weights
from senti_tf.training.learner import Learner

# Short epochs on a large model would spend most of their time saving. A checkpoint waits until
# there has been a second of training for every so many of its bytes.
_BYTES_PER_SECOND = 30e6


def is_due(learner: Learner, saved_at: float) -> bool:
    """`saved_at` is from `time.monotonic`."""
    state_bytes = 4 * sum(math.prod(variable.shape) for variable in learner.state)
    return time.monotonic() - saved_at > state_bytes / _BYTES_PER_SECOND


def save(path: Path, learner: Learner, progress: weights.Weights) -> None:
    state = {f"state {index}": value.numpy() for index, value in enumerate(learner.state)}
    with atomic_output(path) as unfinished, unfinished.open("wb") as file:
        np.savez(file, allow_pickle=False, **state, **progress)


def restore(path: Path, learner: Learner) -> weights.Weights:
    """Returns the progress that was saved."""
    saved = weights.load(path)
    for index, variable in enumerate(learner.state):
        variable.assign(saved.pop(f"state {index}"))
    return saved
