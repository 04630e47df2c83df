"""Signs that a sample's labels are broken, or that its rows were not drawn at random."""

from collections.abc import Sequence

import numpy as np

from senti_tf.inference.class_scores import class_scores
from senti_tf.summaries.statistics.g_test import Floats, Indices, g_test, p_value

_LEVEL = 0.002  # for each test, so that under one honest sample in a hundred is stopped
_CLEAR, _CLEAR_ANYWHERE = 2.9, 4.4  # z-scores: of one test, and of the best of many
_ABOVE_CHANCE, _ABOVE_IF_SORTED = 2.3, 1.5  # z-scores. Labels in sorted order need less proof.
_SLIPS = (1, -1, 2, -2, 3, -3)
# A weak model gives a row's true class this much more probability than it gives that class on other
# rows, or this share of what its own confidence promises.
_WEAK_GAP, _WEAK_SHARE = 0.17, 0.45


def fault(labels: Indices, probabilities: Floats, classes: list[str], lines: Sequence[int]) -> str:
    """What looks wrong with the labels, in the sample's order, and the remedy. Else ""."""
    gold = np.eye(len(classes))[labels]
    gold, said = gold - gold.mean(0), probabilities - probabilities.mean(0)

    def gains(other: Floats) -> Floats:
        """By how much each label fits `other` better."""
        return (gold * (other - said)).sum(1)

    if scores := class_scores(classes) or [-1.0, 1.0] * (len(classes) == 2):
        opposites = np.abs(np.add.outer(scores, scores)).argmin(1)
        mirror = np.where(scores, opposites, np.arange(len(scores)))
        if _z(gains(said[:, mirror])) > _CLEAR:
            low, high = classes[np.argmin(scores)], classes[np.argmax(scores)]
            return f"{low} and {high} seem to be swapped. Check the labels, and any --labels."

    is_chance = _is_chance(labels, gold, probabilities)
    z, start, slip = max((*_best_run(gains(np.roll(said, n, 0))), n) for n in _SLIPS)
    if z > _CLEAR_ANYWHERE - is_chance:
        return (
            f"from about line {lines[start]}, each label fits the text {abs(slip)} row(s) "
            f"{'above' if slip > 0 else 'below'} it better than its own. Move the labels back."
        )
    if is_chance:
        return (
            "its labels agree with the model no better than chance. Check that they were not "
            "sorted apart from their texts, and that the model can read these texts."
        )
    return ""


def _is_chance(labels: Indices, gold: Floats, probabilities: Floats) -> bool:
    """Whether the agreement is not clearly above chance, and is clearly below a weak model's."""
    shares, spread = probabilities.mean(0), (gold**2).sum() + 1e-9
    said = probabilities - shares
    # Tjur's coefficient of discrimination, with its standard error were the labels shuffled.
    gap = (gold * said).sum() / spread
    error = np.sqrt(np.trace(gold.T @ gold @ said.T @ said) / len(gold)) / spread
    promised = said.var(0).sum() / (shares @ (1 - shares) + 1e-9)
    weak = min(_WEAK_GAP, _WEAK_SHARE * promised)
    bar = min(_ABOVE_CHANCE * error, weak - _CLEAR * error)
    if np.count_nonzero(np.diff(labels)) < len(shares) and 2 * error < weak:
        bar = max(bar, _ABOVE_IF_SORTED * error)
    return bool(gap < bar)


def _z(gains: Floats) -> float:
    return float(gains.sum() / np.sqrt((gains**2).sum() + 1e-9))


def _best_run(gains: Floats) -> tuple[float, int]:
    """The z-score and the start of the run of rows with the largest sum."""
    sums = np.r_[0, gains.cumsum()]
    stop = int((sums - np.minimum.accumulate(sums)).argmax())
    start = int(sums[: stop + 1].argmin())
    return _z(gains[start:stop]), start


def uneven_part(sampled: Indices, everyone: Indices) -> tuple[int, float, float] | None:
    """The value that a sample holds too much or too little of, with its share there and in all."""
    totals = np.bincount(everyone)
    counts = np.bincount(sampled, minlength=len(totals))
    z = g_test(counts, len(sampled), totals, len(everyone))
    if p_value(np.abs(z).max(), 2 * len(z)) >= _LEVEL:
        return None
    odd = int((np.abs(z) * np.where(z > 0, 1.1, 1)).argmax())
    return odd, counts[odd] / len(sampled), totals[odd] / len(everyone)


def are_bunched(positions: Floats) -> bool:
    """Kolmogorov's distance from an even spread, with the Dvoretzky-Kiefer-Wolfowitz bound."""
    size = len(positions)
    distance = np.abs(np.sort(positions) - (np.arange(size) + 0.5) / size).max()
    return bool(2 * np.exp(-2 * size * distance**2) < _LEVEL)
