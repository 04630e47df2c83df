"""How often the intervals hold the truth, and how wide they are."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import scipy.stats

from pipelines.shares.corpora import Corpus, Indices, sums
from senti_tf.evaluation import metrics
from senti_tf.summaries.answers.model_error import Margin
from senti_tf.summaries.statistics.correction import corrected_shares
from senti_tf.summaries.statistics.g_test import Floats
from senti_tf.summaries.statistics.intervals import SHARPENING, Estimate, angle, likely_angle
from senti_tf.summaries.statistics.recalibration import recalibration


class Outcome(NamedTuple):
    """Each is a mean over the groups and classes."""

    coverage: float
    half_width: float
    error: float

    @classmethod
    def of(cls, estimate: Estimate, truth: Floats) -> "Outcome":
        share, low, high = estimate
        is_covered = (low <= truth + 1e-9) & (truth - 1e-9 <= high)
        return cls(is_covered.mean(), (high - low).mean() / 2, np.abs(share - truth).mean())


def measure_margin(corpora: Mapping[str, Corpus], sharpening: float = SHARPENING) -> float:
    """A 95% prediction interval for a new source. Student's t widens it where corpora are few."""
    errors = [
        angle(corpus.truth(corpus.whole)[0])
        - likely_angle(corpus.probabilities.mean(0), sharpening)
        for corpus in corpora.values()
    ]
    margin = scipy.stats.t.ppf(0.975, len(corpora)) * np.sqrt(np.mean(np.square(errors)))
    return round(float(margin), 4)


def margin_without(name: str, corpora: Mapping[str, Corpus]) -> float:
    return measure_margin({other: corpus for other, corpus in corpora.items() if other != name})


def measure_error(corpora: Mapping[str, Corpus]) -> Margin:
    """With how often it holds, each corpus being left out of the margin that it is judged by."""
    if len(corpora) < 2:
        return Margin()
    coverages = [
        [without_labels(c, g, margin_without(name, corpora)).coverage for g in (c.whole, c.group)]
        for name, c in corpora.items()
    ]
    return Margin(measure_margin(corpora), tuple(corpora), *np.mean(coverages, 0).round(3).tolist())


def without_labels(corpus: Corpus, group: Indices, margin: float) -> Outcome:
    return Outcome.of(corpus.tally(group, margin).estimate, corpus.truth(group))


def corrected(corpus: Corpus, groupings: Sequence[Indices], drawn: Indices) -> Iterator[Estimate]:
    """As `summarize --labelled` would give, had the rows `drawn` been labelled."""
    probabilities = recalibration(corpus.probabilities[drawn], corpus.gold[drawn])(
        corpus.probabilities
    )
    residuals = np.eye(probabilities.shape[1])[corpus.gold[drawn]] - probabilities[drawn]
    for group in groupings:
        keys: list[tuple[str, ...]] = [(str(n),) for n in np.unique(group)] if group.any() else [()]
        members = np.arange(len(drawn)), group[drawn]
        yield corrected_shares(keys, sums(group, probabilities), residuals, members)


def labels_alone(corpus: Corpus, drawn: Indices) -> Estimate:
    """Wilson's interval, narrowed for the share of the file that is labelled, as ours is."""
    counts = np.bincount(corpus.gold[drawn], minlength=corpus.probabilities.shape[1])[None]
    scale = 1 / (1 - len(drawn) / len(corpus.gold))
    return Estimate(
        counts / len(drawn), *metrics.share_interval(counts * scale, len(drawn) * scale)
    )


def with_labels(corpus: Corpus, groupings: Sequence[Indices], labels: int, draws: int) -> Floats:
    """The mean Outcome for the labels alone, and then for each of `groupings`."""
    random = np.random.default_rng(0)
    truths = [corpus.truth(group) for group in (corpus.whole, *groupings)]
    outcomes = []
    for _ in range(draws):
        drawn = random.choice(len(corpus.gold), labels, replace=False)
        estimates = [labels_alone(corpus, drawn), *corrected(corpus, groupings, drawn)]
        outcomes.append(list(map(Outcome.of, estimates, truths)))
    return np.mean(outcomes, 0)


def divergence(truth: Floats, shares: Floats, rows: Indices) -> float:
    """Subtask D's score: the Kullback-Leibler divergence of smoothed shares, over topics."""
    smoothing = 1 / (2 * rows)
    p, q = ((x + smoothing) / (1 + smoothing * truth.shape[1]) for x in (truth, shares))
    return float((p * np.log(p / q)).sum(1).mean())
