"""Puts the cases to a model."""

from __future__ import annotations

import itertools
import statistics
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from pipelines.behaviour.cases import Case, load_cases
from senti_tf.errors import UserError

if TYPE_CHECKING:
    from senti_tf.inference.predictor import Predictor


class Outcome(NamedTuple):
    case: Case
    labels: list[str | None]  # one per probe

    @property
    def passed(self) -> bool:
        return self.case.passes(self.labels)


def run_cases(predictor: Predictor, cases: list[Case]) -> list[Outcome]:
    """A model without topics gives its overall label for both targets, and so fails them."""
    if sorted(predictor.classes) != ["negative", "neutral", "positive"]:
        raise UserError(
            f"The model's classes are {', '.join(predictor.classes)}. "
            "The behaviour suite needs a model of negative, neutral and positive."
        )
    probes = [probe for case in cases for probe in case.probes]
    topics = [probe.topic for probe in probes] if predictor.follows_topics else None
    return outcomes_of(cases, predictor.predict([probe.text for probe in probes], topics).labels)


def outcomes_of(cases: list[Case], labels: Iterable[str | None]) -> list[Outcome]:
    """`labels` has one for each probe of each case."""
    labels = iter(labels)
    return [Outcome(case, list(itertools.islice(labels, len(case.probes)))) for case in cases]


def tally(outcomes: list[Outcome]) -> dict[str, tuple[int, int]]:
    rates: dict[str, tuple[int, int]] = {}
    for outcome in outcomes:
        passed, total = rates.get(outcome.case.group, (0, 0))
        rates[outcome.case.group] = passed + outcome.passed, total + 1
    return rates


def mean_rate(rates: dict[str, tuple[int, int]]) -> float:
    """Each group counts the same, whatever its size."""
    return statistics.fmean(passed / total for passed, total in rates.values())


def pass_rates(predictor: Predictor) -> dict[str, tuple[int, int]]:
    """(passed, total) for each group of cases."""
    return tally(run_cases(predictor, load_cases()))
