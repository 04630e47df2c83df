"""Whether the rows that were left out could reverse a comparison."""

from typing import Any, NamedTuple, Self

import numpy as np

from senti_tf.summaries.statistics.g_test import Floats, g_test

_LEAST_GAP, _CLEAR = 0.05, 2.5  # between two shares, and as a z-score


class Losses(NamedTuple):
    """The shares of their rows that the two sides of a comparison lost."""

    own: Floats
    others: Floats
    are_unequal: Any

    @classmethod
    def of(cls, rows: Any, left_out: Any, other_rows: Any, other_left_out: Any) -> Self:
        read, other_read = rows + left_out, other_rows + other_left_out
        own, others = left_out / np.maximum(read, 1), other_left_out / np.maximum(other_read, 1)
        z = g_test(left_out, read, left_out + other_left_out, read + other_read)
        return cls(own, others, (np.abs(own - others) >= _LEAST_GAP) & (np.abs(z) >= _CLEAR))

    def could_reverse(self, share: Any, other_share: Any) -> Any:
        """Manski's bounds: what one side lost beyond the other's loss might be anything."""
        seen = (1 - np.array([self.own, self.others])) / (1 - np.minimum(self.own, self.others))
        low = np.array([share, other_share]) * seen
        return self.are_unequal & (low.max(0) <= (low + (1 - seen)).min(0))
