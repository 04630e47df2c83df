"""The labelled rows that the bundled models learn from, and the texts that they must not see."""

import dataclasses
import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pipelines import corpora, protocol
from pipelines.behaviour.cases import load_cases
from pipelines.languages import corpora as languages
from pipelines.scoreboard.sets import questions
from senti_tf.datasets.labelled import Example, open_labelled
from senti_tf.text.sameness import repeat_key
from senti_tf.tuning.comparison import skill_rows

WRITTEN = Path(__file__).parents[1] / "teaching" / "written"


@dataclasses.dataclass(frozen=True)
class Gold:
    english: dict[str, list[Example]]  # training rows by corpus, SemEval among them
    english_written: dict[str, list[Example]]  # model-written rows by kind
    native: dict[str, list[languages.Row]]  # training rows in other languages, by corpus
    native_written: dict[str, list[Example]]  # model-written rows by language
    semeval_validation: list[Example]
    held_out: set[str]  # the repeat keys of every validation, test and probe text

    @classmethod
    def read(cls, data: Path) -> "Gold":
        semeval, validation, held_out = protocol.split_2017(data / "semeval")
        held_out |= _held_out(data)

        def kept(sources: Mapping[str, Sequence[Any]]) -> dict[str, list[Any]]:
            return {
                name: [row for row in own if repeat_key(row.text) not in held_out]
                for name, own in sources.items()
            }

        english = {name: corpora.domain(data, name, "train") for name in corpora.DOMAINS}
        return cls(
            kept({"semeval": semeval} | english),
            kept(_written(WRITTEN)),
            kept(languages.gold(data, "train")),
            kept(_written(WRITTEN / "languages")),
            validation,
            held_out,
        )


def _written(folder: Path) -> dict[str, list[Example]]:
    return {path.stem: list(open_labelled(path)) for path in sorted(folder.glob("*.tsv"))}


def _held_out(data: Path) -> set[str]:
    checks = [probe for case in load_cases() for probe in case.probes if " " in probe.text]
    has_dev = (name for name in corpora.DOMAINS if corpora.domain_file(data, name, "dev").exists())
    files: list[Sequence[Any]] = [checks, questions(data), skill_rows()]
    files += [corpora.domain(data, name, "dev") for name in has_dev]
    files += [*languages.gold(data, "dev").values(), *languages.gold(data, "test").values()]
    files += languages.others(data, "probes").values()
    return {repeat_key(row.text) for row in itertools.chain(*files)}
