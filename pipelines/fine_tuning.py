"""Measures what fine-tuning gains and what it forgets, for docs/fine_tuning.md.

Usage: python -m pipelines.fine_tuning --data=DIR --work_dir=DIR

Each run is that of `senti-tf train --init_from=MODEL --train=ROWS`, less the statistics and the
serving check, which change no weight. Its scores are kept in --work_dir, so a rerun goes on where
it stopped. The tuned models are deleted.
"""

import functools
import itertools
import json
import random
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from absl import flags as absl_flags

import senti_tf
from pipelines import protocol
from pipelines.markdown import print_table
from senti_tf.atomic import atomic_output
from senti_tf.cli.main import run_command
from senti_tf.datasets.labelled import Example, open_labelled
from senti_tf.evaluation.grading import Graded, grade
from senti_tf.inference.manifest import find_model
from senti_tf.inference.predictor import Predictor
from senti_tf.stages.outputs import Examples, Export, Transformed
from senti_tf.stages.request import Request, choose_config
from senti_tf.stages.wiring import Pipeline
from senti_tf.tables.options import ReadOptions
from senti_tf.text.sameness import repeat_key

ROWS = 200
SOURCES = {
    "finance": "user_files/financial_train.csv",
    "dialogue": "probes/dialogue.jsonl.gz",
    "courses": "probes/course_aspects.jsonl.gz",
}
OTHER_SKILLS = {
    "2017 A": "semeval/SemEval2017-task4-test.subtask-A.english.txt",
    "2017 C": "semeval/SemEval2017-task4-test.subtask-CE.english.txt",
    "MAMS": "domains/mams.test.jsonl.gz",
}
FINANCE_TEST = "user_files/financial_valid.csv"
_FINANCE_LABELS = "0:negative,1:positive,2:neutral"
_TWO_TARGETS = ["The app is great but delivery is awful"] * 2, ["app", "delivery"]

Result = dict[str, Any]


class _WithoutChecks(Pipeline):
    def statistics_gen(self, examples: Examples, data: Transformed) -> Path:
        return Path()

    def infra_validator(self, export: Export) -> Export:
        return export


def define_flags(flags: absl_flags.FlagValues) -> None:
    for name, about in {"data": "The corpora.", "work_dir": "Where scores are kept."}.items():
        absl_flags.DEFINE_string(name, None, about, required=True, flag_values=flags)
    absl_flags.DEFINE_list("models", ["fast", "default"], "Which to tune.", flag_values=flags)
    absl_flags.DEFINE_integer("draws", 5, f"Draws of {ROWS} rows a source.", flag_values=flags)
    about = "Also tune on all of the finance rows."
    absl_flags.DEFINE_boolean("whole", True, about, flag_values=flags)


@functools.cache
def _read(path: Path) -> list[Example]:
    labels = _FINANCE_LABELS if path.name.startswith("financial") else None
    return list(open_labelled(path, ReadOptions(labels=labels)))


def _graded(model: Predictor, path: Path) -> Graded:
    rows = _read(path)
    texts, topics = [row.text for row in rows], [row.topic for row in rows]
    answers = model.predict(texts, topics, any_language=True)
    gold = np.array([model.classes.index(row.label) for row in rows])
    return grade(gold, answers.probabilities, model.classes)


@functools.cache
def _graded_untuned(name: str, path: Path) -> Graded:
    return _graded(senti_tf.load(name), path)


def _macro_f1s(name: str, tuned: Predictor, path: Path, kept: Any = slice(None)) -> list[float]:
    """Before and after, on the rows that `kept` picks."""
    return [
        Graded(classes, gold[kept], probabilities[kept]).scores["macro_f1"]
        for classes, gold, probabilities in (_graded_untuned(name, path), _graded(tuned, path))
    ]


def _tune(name: str, train: Sequence[Example], test: Path, kept: Any, data: Path) -> Result:
    """A model that was not pushed is scored too."""
    with tempfile.TemporaryDirectory() as run_dir:
        base, file = find_model(name), protocol.write_gold(Path(run_dir, "rows.jsonl"), train)
        request = Request(choose_config(None, base, {}), [str(file)], base=base)
        started = time.process_time()
        candidate = _WithoutChecks(request, Path(run_dir)).run()
        seconds, tuned = time.process_time() - started, senti_tf.load(candidate.model)
        pushed = (candidate.evaluation / "BLESSED").exists()
    return {
        "pushed": pushed,
        "cpu_seconds": seconds,
        "two_targets": tuned.predict(*_TWO_TARGETS).labels == ["positive", "negative"],
        "own": _macro_f1s(name, tuned, test, kept),
    } | {skill: _macro_f1s(name, tuned, data / path) for skill, path in OTHER_SKILLS.items()}


def _tune_on_draw(name: str, source: str, draw: int, data: Path) -> Result:
    rows = _read(data / SOURCES[source])
    drawn = random.Random(draw).sample(rows, ROWS)
    seen = {repeat_key(row.text) for row in drawn}
    is_unseen = [repeat_key(row.text) not in seen for row in rows]
    return _tune(name, drawn, data / SOURCES[source], is_unseen, data)


def _kept(path: Path, measure: Callable[..., Result], *arguments: Any) -> Result:
    if not path.exists():
        result = measure(*arguments)
        with atomic_output(path) as unfinished:
            unfinished.write_text(json.dumps(result))
    return json.loads(path.read_text())


def _summary(results: Sequence[Result]) -> list[str]:
    """Whoever is refused a tuned model keeps the old one, and gains nothing."""
    before, after = np.array([result["own"] for result in results]).T
    pushed = np.array([result["pushed"] for result in results])
    worst = (
        min(result[skill][1] - result[skill][0] for result in results) for skill in OTHER_SKILLS
    )
    return [
        f"{before.mean():.3f}",
        f"{after.mean():.3f}",
        f"{pushed.sum()} of {len(results)}",
        f"{((after - before) * pushed).mean():+.3f}",
        *(f"{change:+.3f}" for change in worst),
        f"{sum(result['two_targets'] for result in results)} of {len(results)}",
    ]


def run(flags: absl_flags.FlagValues, arguments: list[str]) -> None:
    data, work = Path(flags.data), Path(flags.work_dir)
    results: dict[tuple[str, str], list[Result]] = {}
    for draw, name, source in itertools.product(range(flags.draws), flags.models, SOURCES):
        result = _kept(
            work / f"{name}-{source}-{draw}.json", _tune_on_draw, name, source, draw, data
        )
        results.setdefault((name, f"{source}, {ROWS}"), []).append(result)
    for name in flags.models if flags.whole else ():
        train, test = _read(data / SOURCES["finance"]), data / FINANCE_TEST
        result = _kept(work / f"{name}-whole.json", _tune, name, train, test, slice(None), data)
        results[name, f"finance, {len(train):,}"] = [result]
    header = ["Model", "Rows", "Before", "After", "Pushed", "Gain", *OTHER_SKILLS, "Two targets"]
    print_table(
        header, [[f"`{name}`", rows, *_summary(own)] for (name, rows), own in results.items()]
    )


if __name__ == "__main__":
    run_command(sys.modules[__name__], sys.argv[1:])
