"""The class mix that a teacher should assume for a source.

How many of a source's opinions are negative depends on when and how it was collected, so the
classes are evened out. How many texts hold no opinion depends on their kind, so neutral keeps
its share.
"""

import math
from collections.abc import Mapping, Sequence

_RULED_OUT = -30.0


def evened(counts: Mapping[str, int]) -> dict[str, float]:
    """The same number of rows, with as many in each class but neutral."""
    opinions = [count for label, count in counts.items() if label != "neutral"]
    return {
        label: count if label == "neutral" else sum(opinions) / len(opinions)
        for label, count in counts.items()
    }


def log_excess(counts: Mapping[str, int], classes: Sequence[str]) -> list[float]:
    """How much commoner each class is than it should be.

    A source that lacks a class says nothing against it: its rows only compare the others.
    """
    wanted = evened(counts)
    return [math.log(counts[c] / wanted[c]) if c in counts else _RULED_OUT for c in classes]
