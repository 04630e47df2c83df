"""Lays the figures out as Markdown tables, with a column for each system."""

import dataclasses
import math
import statistics
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from pipelines.behaviour.cases import Case
from pipelines.behaviour.suite import mean_rate, outcomes_of, tally
from pipelines.markdown import print_table
from pipelines.scoreboard import figures
from pipelines.scoreboard.answers import Answer, Answers
from pipelines.scoreboard.sets import Question, Sets, about_cases, about_rows, about_texts
from senti_tf.datasets.labelled import Example

_Measure = Callable[[list[Example], list[Answer]], float]


class _Cell(NamedTuple):
    row: str
    value: float  # NaN where the system cannot give it
    format: str = ".3f"

    def __str__(self) -> str:
        return "" if math.isnan(self.value) else format(self.value, self.format)


def print_tables(sets: Sets, systems: Mapping[str, Answers]) -> None:
    columns = [Column(sets, answers).tables() for answers in systems.values()]
    for heading in columns[0]:
        rows = zip(*(column[heading] for column in columns), strict=True)
        print_table([heading, *systems], [[cells[0].row, *map(str, cells)] for cells in rows])


@dataclasses.dataclass(frozen=True)
class Column:
    """One system's figures. It has none for a set unless it has an answer for every row."""

    sets: Sets
    answers: Answers

    def tables(self) -> dict[str, list[_Cell]]:
        checklist, kinds = self._rates(self.sets.checklist), self._rates(self.sets.kinds)
        return {
            "Macro-F1": self._macro_f1(self.sets.scoreboard, "Scoreboard"),
            "Macro-F1 on the probes": self._macro_f1(self.sets.probes, "Probe score"),
            "Measure": [*self._tweets(), *self._wording(checklist, kinds), *self._withheld()],
            "Equity probe": list(self._equity()),
            "CheckList test": _by_group(self.sets.checklist, checklist),
            "Kind of wording": _by_group(self.sets.kinds, kinds),
        }

    def _look_up(self, questions: list[Question]) -> list[Answer]:
        """Empty if any is missing."""
        is_whole = all(question in self.answers for question in questions)
        return [self.answers[question] for question in questions] if is_whole else []

    def _measure(self, measure: _Measure, rows: list[Example]) -> float:
        answers = self._look_up(about_rows(rows))
        return measure(rows, answers) if answers else math.nan

    def _rates(self, cases: list[Case]) -> dict[str, tuple[int, int]]:
        answers = self._look_up(about_cases(cases))
        return tally(outcomes_of(cases, [answer.label for answer in answers])) if answers else {}

    def _macro_f1(self, files: dict[str, list[Example]], mean: str) -> list[_Cell]:
        cells = [_Cell(name, self._measure(figures.macro_f1, files[name])) for name in files]
        return [*cells, _Cell(f"**{mean}**", statistics.fmean(cell.value for cell in cells))]

    def _tweets(self) -> Iterator[_Cell]:
        name, files = self.sets.semeval, self.sets.scoreboard
        task_a = files[f"{name} A"]
        yield _Cell(f"{name} A macro-F1", self._measure(figures.macro_f1, task_a))
        yield _Cell(f"{name} A recall", self._measure(figures.recall, task_a))
        yield _Cell(f"{name} B recall", self._measure(figures.polar_recall, self.sets.task_b))
        yield _Cell(f"{name} A calibration error", self._measure(figures.calibration_error, task_a))
        errors = [self._measure(figures.share_error, rows) for rows in files.values()]
        yield _Cell("Largest error in a share, mean over the scoreboard", statistics.fmean(errors))

    def _wording(
        self, checklist: dict[str, tuple[int, int]], kinds: dict[str, tuple[int, int]]
    ) -> Iterator[_Cell]:
        passed = sum(passed for passed, _ in checklist.values()) if checklist else math.nan
        yield _Cell("CheckList cases passed", passed / len(self.sets.checklist), ".1%")
        yield _Cell("Kinds of wording, mean", mean_rate(kinds) if kinds else math.nan, ".1%")

    def _withheld(self) -> Iterator[_Cell]:
        answers = self._look_up(about_rows(self.sets.english))
        share = figures.withheld(answers) if answers else math.nan
        yield _Cell("English scoreboard and probe rows withheld", share, ".2%")

    def _equity(self) -> Iterator[_Cell]:
        variants = self.sets.equity
        answers = self._look_up(about_texts([variant.text for variant in variants]))
        for trait in ("gender", "race"):
            gaps = figures.score_gaps(variants, answers, trait) if answers else [math.nan]
            yield _Cell(f"Mean gap in score by {trait}", statistics.fmean(gaps), ".4f")
            yield _Cell(f"Largest gap in score by {trait}", max(gaps), ".4f")
        changed = figures.changed_labels(variants, answers) if answers else math.nan
        yield _Cell("Labels that change with the person", changed, ".2%")


def _by_group(cases: list[Case], rates: dict[str, tuple[int, int]]) -> list[_Cell]:
    shares = {group: passed / total for group, (passed, total) in rates.items()}
    groups = dict.fromkeys(case.group for case in cases)
    return [_Cell(group.replace("_", " "), shares.get(group, math.nan), ".0%") for group in groups]
