"""The files on which other languages are scored, and the figures that come from them."""

import dataclasses
import math
import statistics
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from pipelines.languages import corpora
from pipelines.languages.corpora import Row
from pipelines.scoreboard import figures
from pipelines.scoreboard.answers import Answer, Answers
from pipelines.teaching.rows import Question

_POLES = ("negative", "positive")
_NO_ANSWER = Answer(None, math.nan, None)


@dataclasses.dataclass(frozen=True)
class Files:
    probes: dict[str, list[Row]]
    umsab: dict[str, list[Row]]
    topic_probes: dict[str, list[Row]]
    others: dict[str, list[Row]]  # the other gold corpora's held-out rows

    @classmethod
    def load(cls, data: Path, split: str) -> "Files":
        probes, gold = corpora.others(data, "probes"), corpora.gold(data, split)
        return cls(
            {name: probes[name] for name in corpora.PROBES},
            {name: gold[name] for name in corpora.UMSAB},
            {name: probes[name] for name in corpora.TOPIC_PROBES},
            # M-ABSA is translated by machine, and says little of real text.
            {n: own for n, own in gold.items() if not n.startswith(("umsab", "mabsa"))},
        )

    def questions(self, is_wanted: Callable[[str], bool] = bool) -> list[Question]:
        """Of the files whose language is wanted."""
        files = self.probes | self.umsab | self.topic_probes | self.others
        return _questions({name: own for name, own in files.items() if is_wanted(own[0].lang)})

    def by_language(self) -> dict[str, list[list[Row]]]:
        """The files that have no topics."""
        files: dict[str, list[list[Row]]] = {}
        for own in (self.probes | self.umsab | self.others).values():
            if not own[0].topic:
                files.setdefault(own[0].lang, []).append(own)
        return dict(sorted(files.items()))


def _questions(files: dict[str, list[Row]]) -> list[Question]:
    return list(dict.fromkeys(Question(r.text, r.topic) for own in files.values() for r in own))


def peer_questions(data: Path) -> list[Question]:
    """As many as a transformer is asked: the probes, and UMSAB's test files."""
    files = Files.load(data, "test")
    return _questions(files.probes | files.umsab)


def _chosen(rows: Sequence[Row], answers: Answers, classes: set[str]) -> Iterator[Answer]:
    """Each answer with the likeliest of `classes` for its label, unless it is withheld."""
    for row in rows:
        answer = answers.get(Question(row.text, row.topic), _NO_ANSWER)
        if answer.label and "neutral" not in classes:
            answer = answer._replace(label=_POLES[answer.score > 0])
        yield answer


def _was_asked(rows: Sequence[Row], answers: Answers) -> bool:
    """A reader may have skipped the odd text, such as "null". That counts as wrong."""
    return statistics.fmean(Question(row.text, row.topic) in answers for row in rows) > 0.99


def macro_f1(rows: Sequence[Row], answers: Answers) -> float:
    """Among the classes that the file has. NaN if the system was not asked."""
    if not _was_asked(rows, answers):
        return math.nan
    return figures.macro_f1(rows, list(_chosen(rows, answers, {row.label for row in rows})))


def polar_accuracy(rows: Sequence[Row], answers: Answers) -> float:
    """Of the positive and negative rows, the share that is on the right side."""
    if not _was_asked(polar := [row for row in rows if row.label in _POLES], answers):
        return math.nan
    given = _chosen(polar, answers, set(_POLES))
    return statistics.fmean(a.label == row.label for a, row in zip(given, polar, strict=True))
