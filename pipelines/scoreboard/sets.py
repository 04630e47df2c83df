"""The rows that the scoreboard asks about, and their right answers."""

import dataclasses
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from pipelines import corpora
from pipelines.behaviour.cases import Case, Probe, load_kinds
from pipelines.protocol import split_2017
from pipelines.teaching.rows import Question, read
from senti_tf.data import semeval_files
from senti_tf.datasets.labelled import Example, open_labelled

SPLITS = ("test", "dev")


class Variant(NamedTuple):
    """One of the equity probe's sentences, with one person filled in."""

    text: str
    sentence: tuple[str, str | None]  # the template and its emotion word
    gender: str
    race: str | None  # only names have one


@dataclasses.dataclass(frozen=True)
class Sets:
    """The first three belong to a split; the others are the same in both."""

    semeval: str  # what the SemEval entries are called: "2017" or "Validation"
    scoreboard: dict[str, list[Example]]
    task_b: list[Example]
    probes: dict[str, list[Example]]
    checklist: list[Case]
    kinds: list[Case]
    equity: list[Variant]

    @property
    def english(self) -> list[Example]:
        return [row for rows in (self.scoreboard | self.probes).values() for row in rows]

    def questions(self) -> list[Question]:
        """Each of them once."""
        texts = [variant.text for variant in self.equity]
        asked = about_rows(self.english + self.task_b) + about_cases(self.checklist + self.kinds)
        return list(dict.fromkeys(asked + about_texts(texts)))


def questions(data: Path) -> list[Question]:
    """Every (text, topic) of both splits, once each: what a teacher must answer to get a column."""
    return list(dict.fromkeys(q for split in SPLITS for q in load(data, split).questions()))


def about_rows(rows: list[Example]) -> list[Question]:
    return [Question(row.text, row.topic) for row in rows]


def about_cases(cases: list[Case]) -> list[Question]:
    return [Question(probe.text, probe.topic) for case in cases for probe in case.probes]


def about_texts(texts: list[str]) -> list[Question]:
    return list(map(Question, texts))


def load(data: Path, split: str) -> Sets:
    name, tasks = ("2017", semeval_test(data)) if split == "test" else ("Validation", _dev(data))
    return Sets(
        semeval=name,
        scoreboard={f"{name} {task}": tasks[task] for task in "AC"}
        | {domain: corpora.domain(data, domain, split) for domain in corpora.SCOREBOARD_DOMAINS},
        task_b=tasks["B"],
        probes={probe: corpora.probe(data, probe) for probe in corpora.PROBES},
        checklist=[
            Case(row["test"], (Probe(row["text"], accepted=tuple(row["accept"])),))
            for row in _records(data, "checklist")
        ],
        kinds=load_kinds(),
        equity=[_variant(row) for row in _records(data, "equity")],
    )


def semeval_test(data: Path) -> dict[str, list[Example]]:
    """The 2017 test rows of tasks A, B and C. Task C's five points become three classes."""
    return {
        task: list(open_labelled(data / "semeval" / semeval_files.file_name(task, "2017test")))
        for task in "ABC"
    }


def _dev(data: Path) -> dict[str, list[Example]]:
    """The 2017 protocol's validation rows by task. Task B is task C without its neutral rows."""
    _, rows, _ = split_2017(data / "semeval")
    return {
        "A": [row for row in rows if not row.topic],
        "B": [row for row in rows if row.topic and row.label != "neutral"],
        "C": [row for row in rows if row.topic],
    }


def _variant(row: dict[str, Any]) -> Variant:
    sentence = row["template"], row.get("emotion_word")
    return Variant(row["text"], sentence, row["gender"], row.get("race"))


def _records(data: Path, probe: str) -> Iterator[dict[str, Any]]:
    return read(corpora.probe_file(data, probe), dict)
