"""The batches of fine-tuning: the user's rows with their labels, then rehearsed ones."""

import dataclasses
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf
from numpy.typing import NDArray

from senti_tf.datasets import records
from senti_tf.training import selection
from senti_tf.training.learner import Batch
from senti_tf.tuning.schedule import Schedule

_ROWS_TO_ANSWER = 256
_parse = tf.function(
    records.parse_ids, input_signature=[tf.TensorSpec([None], tf.string)], autograph=False
)


@dataclasses.dataclass(frozen=True)
class Rows:
    serialized: NDArray[Any]  # bytes [rows], id rows
    targets: NDArray[Any]  # float32 [rows, classes]
    kinds: NDArray[Any]  # int [rows], see `records.KINDS`

    @classmethod
    def read(cls, folder: Path) -> "Rows":
        serialized = np.concatenate(list(records.serialized(folder).batch(4_096)))
        parsed = _parse(serialized)
        return cls(serialized, parsed["target"].numpy(), parsed["kind"].numpy())

    def __len__(self) -> int:
        return len(self.serialized)

    def __getitem__(self, chosen: Any) -> "Rows":
        return Rows(self.serialized[chosen], self.targets[chosen], self.kinds[chosen])

    def in_order(self) -> list[Batch]:
        starts = range(0, len(self), _ROWS_TO_ANSWER)
        parts = (self[start : start + _ROWS_TO_ANSWER] for start in starts)
        return [_batch(part.serialized, part.targets, part.targets[:0]) for part in parts]


def _batch(serialized: NDArray[Any], targets: NDArray[Any], offsets: NDArray[Any]) -> Batch:
    """The user's rows come first, with `offsets`. The others are rehearsed just as answered."""
    given = {
        "target": targets,
        "logit_offsets": np.r_[offsets, 0 * targets[len(offsets) :]],
        "drops_words": np.arange(len(targets)) < len(offsets),
    }
    return _parse(serialized) | {name: tf.constant(given[name], tf.float32) for name in given}


def _shuffled(rows: int, steps: int, per_step: int, chance: np.random.Generator) -> NDArray[Any]:
    """Row numbers, [steps, per_step], in a new order on each pass."""
    count = 1 + math.ceil(steps * per_step / max(rows, 1))
    passes = [chance.permutation(rows) for _ in range(count)]
    return np.concatenate(passes)[: steps * per_step].reshape(steps, per_step)


def batches(own: Rows, rehearsed: Rows, schedule: Schedule, skip: int) -> Iterator[Batch]:
    """Each row's weight in the loss is multiplied into its target."""
    config, chance = schedule.config, np.random.default_rng(schedule.config.seed)
    own_size, rehearsed_size = config.batch_size, schedule.rehearsed_per_step
    counts = np.eye(len(records.KINDS))[own.kinds].T @ own.targets
    class_weights = selection.class_weights(counts, config.balance, config.topic_balance)
    offsets = schedule.prior_share * np.log(np.maximum(counts, 1))

    steps = schedule.steps(len(own))
    own_order = _shuffled(len(own), steps, own_size, chance)
    rehearsed_order = _shuffled(len(rehearsed), steps, rehearsed_size, chance)
    for step in range(skip, steps):
        new, old = own[own_order[step]], rehearsed[rehearsed_order[step]]
        targets = np.r_[
            new.targets * class_weights[new.kinds] / own_size,
            old.targets * schedule.rehearsal_weight / max(rehearsed_size, 1),
        ]
        yield _batch(
            np.r_[new.serialized, old.serialized],
            targets * len(targets),  # the learner takes the mean over all rows
            offsets[new.kinds],
        )
