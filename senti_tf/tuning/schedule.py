"""How hard to train. The fewer the rows, the more a network is held to what it knew."""

import dataclasses
import math

from senti_tf.config import Config

_FEW_ROWS = 200
_FEWEST_STEPS_IN_A_PASS = 5
_REHEARSED_ROWS_PER_WEIGHT = 0.5
_LEAST_REHEARSAL = 0.4
_WORD_RATE_SCALES = (0.4, 20)
_AFRESH_RATE_SCALE, _AFRESH_WORD_RATE_SCALE = 2.0, 3.0
_PRIOR_SHARE = 0.45
_DROPOUTS = ("embedding_dropout", "cnn_dropout", "lstm_dropout")


@dataclasses.dataclass(frozen=True)
class Schedule:
    config: Config
    rows: int
    is_afresh: bool = False  # for unrelated classes, which leave nothing to hold the network to

    @property
    def caution(self) -> float:
        """1 for few rows, and falling to 0 with the square root of their number."""
        return min(1.0, math.sqrt(_FEW_ROWS / self.rows))

    def steps(self, rows: int) -> int:
        """For a round that learns from so many of the rows."""
        in_a_pass = math.ceil((self.config.epoch_size or rows) / self.config.batch_size)
        return self.config.epochs * max(in_a_pass, _FEWEST_STEPS_IN_A_PASS)

    @property
    def rehearsal_weight(self) -> float:
        """Of the rehearsed rows' mean loss, where that of the user's rows has 1."""
        if self.is_afresh:
            return 0.0
        return self.config.rehearsal * max(self.caution, _LEAST_REHEARSAL)

    @property
    def rehearsed_per_step(self) -> int:
        per_row = _REHEARSED_ROWS_PER_WEIGHT * self.rehearsal_weight
        return math.ceil(self.config.batch_size * per_row)

    @property
    def rate_scale(self) -> float:
        scale = _AFRESH_RATE_SCALE if self.is_afresh else 1 - 0.8 * self.caution
        return self.config.warm_rate_scale * scale

    @property
    def word_rate_scale(self) -> float:
        """A word's vector affects only the texts that hold it, so it is the safe place to learn.

        But over a long run, fast vectors learn the rows by heart.
        """
        least, most = _WORD_RATE_SCALES
        return _AFRESH_WORD_RATE_SCALE if self.is_afresh else max(least, most * self.caution**3)

    @property
    def prior_share(self) -> float:
        """How much of the log class prior is added to the logits in the loss (Menon et al. 2021).

        A network soon fits a rare class's few rows, and then their weight no longer helps it.
        """
        return _PRIOR_SHARE * self.caution

    @property
    def dropouts(self) -> dict[str, float]:
        """Dropout inflates a maximum over words, and a short run has no time to allow for that."""
        settings = vars(self.config)
        return {name: settings[name] * (1 - self.caution) for name in _DROPOUTS if name in settings}
