"""From what was counted to each class's true share, with an interval."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from senti_tf.evaluation import metrics
from senti_tf.evaluation.metrics import Z_95
from senti_tf.inference.manifest import EXTRAS, damaged

Floats = NDArray[np.floating]
ERROR_FILE = Path(EXTRAS, "share_error.json")
_SHARPENING = 1.2


class Groups(NamedTuple):
    keys: list[tuple[str, ...]]  # in order, so that groups with a common beginning lie together
    of_cell: NDArray[np.int64]  # the group that each cell of the tally went into
    counts: metrics.Counts  # [groups, classes]: the rows given each label
    expected: Floats  # [groups, classes]: their probabilities, summed

    @property
    def rows(self) -> metrics.Counts:
        """[groups, 1]"""
        return self.counts.sum(1, keepdims=True)


class Estimate(NamedTuple):
    """Each [groups, classes]."""

    share: Floats
    low: Floats
    high: Floats


Estimator = Callable[[Groups], Estimate]


def from_labels(groups: Groups) -> Estimate:
    """For labels that are the truth, where only the number of rows leaves doubt."""
    interval = metrics.share_interval(groups.counts, groups.rows)
    return Estimate(groups.counts / groups.rows, *interval)


def angle(share: Floats) -> Floats:
    """A scale on which a share's error is about the same size, be it near 0, a half or 1."""
    return np.arcsin(np.sqrt(np.clip(share, 0, 1)))


def likely_angle(expected: Floats) -> Floats:
    """From summed probabilities [..., classes], which lie nearer to even than true shares do."""
    sharpened = expected**_SHARPENING
    return angle(sharpened / sharpened.sum(-1, keepdims=True))


@dataclasses.dataclass(frozen=True)
class ModelError:
    """An Estimator for a model's labels, on text that nobody has checked it on."""

    # How far the angle of a true share may lie from `likely_angle`.
    # For a model that was never measured, it is over twice as wide as the bundled ones'.
    margin: float = 0.3
    sources: tuple[str, ...] = ()  # that it was measured on

    @classmethod
    def of(cls, folder: Path) -> ModelError:
        if not (folder / ERROR_FILE).is_file():
            return cls()
        try:
            fields = json.loads((folder / ERROR_FILE).read_bytes())
            return cls(float(fields["margin"]), tuple(fields["sources"]))
        except (ValueError, KeyError, TypeError) as error:
            raise damaged(folder, f"{ERROR_FILE} cannot be read") from error

    def save(self, folder: Path) -> None:
        (folder / ERROR_FILE).write_text(json.dumps(dataclasses.asdict(self), indent=1) + "\n")

    def __call__(self, groups: Groups) -> Estimate:
        counted = from_labels(groups)
        centre = likely_angle(groups.expected)
        reach = np.sqrt(self.margin**2 + Z_95**2 / (4 * groups.rows))
        low, high = np.sin(np.clip([centre - reach, centre + reach], 0, np.pi / 2)) ** 2
        return Estimate(counted.share, np.minimum(low, counted.low), np.maximum(high, counted.high))
